#include "clrig/tools/golden/data/csv_delimiter.h"

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/csv_cell.h"
#include "clrig/tools/golden/data/csv_rows.h"

namespace clrig::internal::golden {
namespace {

// A wrong delimiter makes one cell of a whole row, which need not be read to its end.
constexpr CsvRoom kSampleRoom = {.cells = 4096, .bytes = kMebibyte};

// Excel's way to state the delimiter, as a first line of "sep=;".
std::optional<char> StatedDelimiter(std::istream& stream) {
  TextInput input = Rewound(stream);
  for (const char c : std::string_view("sep=")) {
    if (input.Take() != c) return std::nullopt;
  }
  const auto delimiter = static_cast<char>(input.Take());
  return input.Take() == '\n' ? std::optional(delimiter) : std::nullopt;
}

// What a delimiter finds in the first rows.
struct Yield {
  size_t side_by_side = 0;  // Numbers in rows that it splits.
  size_t alone = 0;         // Numbers in rows that it does not.
  size_t rows_with_numbers = 0;
  size_t words_beside_numbers = 0;
};

void Count(const CsvRow& row, char delimiter, Yield& yield) {
  const auto numbers = static_cast<size_t>(std::ranges::count_if(row.cells, IsNumberCell));
  if (row.comment || numbers == 0) return;
  const auto empty = static_cast<size_t>(std::ranges::count(row.cells, std::string_view()));
  const bool is_split = row.cells.size() - (delimiter == kBlanks ? empty : 0) > 1;
  (is_split ? yield.side_by_side : yield.alone) += numbers;
  ++yield.rows_with_numbers;
  yield.words_beside_numbers += row.cells.size() - numbers - empty;
}

Yield YieldOf(std::istream& stream, CsvSplit split) {
  Yield yield;
  CsvRows rows(stream, split.delimiter, split.skipped_lines, kSampleRoom);
  const size_t end = rows.offset() + kSampleRoom.bytes;
  try {
    for (size_t i = 0; i < kSampleRows; ++i) {
      const CsvRow* row = rows.Next();
      if (row == nullptr) break;
      Count(*row, split.delimiter, yield);
      if (yield.side_by_side > 0 && (row->continues || rows.offset() > end)) break;
    }
  } catch (const CaseError&) {
    return yield;  // A wrong delimiter can upset quotes. With the right one, the error comes again.
  }
  return yield;
}

// For a file with no other delimiter.
bool BlanksSplit(std::istream& stream, size_t skipped_lines) {
  const Yield split = YieldOf(stream, {kBlanks, skipped_lines});
  if (split.side_by_side <= split.alone) return false;
  if (YieldOf(stream, {kOneColumn, skipped_lines}).alone < split.rows_with_numbers) return true;
  if (split.alone > 0) return false;
  throw CaseError(
      R"(the spaces could part columns or thousands; give delimiter = " " or delimiter = ";")");
}

char LikeliestDelimiter(std::istream& stream, const CsvOptions& options, size_t skipped_lines) {
  char best = kOneColumn;
  Yield most;
  for (const char delimiter : {'\t', ';', '|', ','}) {
    const Yield yield = YieldOf(stream, {delimiter, skipped_lines});
    if (yield.side_by_side <= most.side_by_side) continue;
    best = delimiter;
    most = yield;
  }
  if (best == kOneColumn) return BlanksSplit(stream, skipped_lines) ? kBlanks : kOneColumn;

  // Tabs may be mixed with spaces, and commas may be decimal marks between them.
  if (best != '\t' && (best != ',' || options.decimal != ',')) return best;
  const Yield by_blanks = YieldOf(stream, {kBlanks, skipped_lines});
  const bool leaves_fewer_words = by_blanks.words_beside_numbers < most.words_beside_numbers &&
                                  by_blanks.side_by_side >= most.side_by_side;
  const bool finds_more_rows =
      by_blanks.words_beside_numbers == 0 && by_blanks.rows_with_numbers > most.rows_with_numbers;
  return leaves_fewer_words || finds_more_rows ? kBlanks : best;
}

// A file whose every line of values is one number if the comma is its decimal mark.
struct CommaLines {
  size_t count = 0;
  bool some_lack_a_comma = false;
  bool could_be_thousands = true;
  std::string header;
  std::string example;
};

std::optional<CommaLines> ReadAsDecimalCommas(std::istream& stream, size_t skipped_lines) try {
  CommaLines lines;
  CsvRows rows(stream, kOneColumn, skipped_lines, kSampleRoom);
  while (const CsvRow* row = rows.Next()) {
    const std::string_view line = row->cells.front();
    if (row->comment || line.find_first_not_of(", ") == std::string_view::npos) continue;
    if (!ParseCell(line, ',')) {
      if (lines.count > 0 || (IsValueCell(line) && line.find(',') != std::string_view::npos)) {
        return std::nullopt;
      }
      lines.header = line;
      continue;
    }
    ++lines.count;
    if (!ParseCell(line, '.')) lines.could_be_thousands = false;
    if (line.find(',') == std::string_view::npos) {
      lines.some_lack_a_comma = true;
    } else if (lines.example.empty()) {
      lines.example = line;
    }
  }
  return lines.count > 0 ? std::optional(lines) : std::nullopt;
} catch (const CaseError&) {
  return std::nullopt;  // A long line is no number. Any other error comes again.
}

bool CommaIsDecimal(const CommaLines& lines, const CsvOptions& options, const CsvTarget& target) {
  if (lines.example.empty()) return true;
  if (options.decimal) return options.decimal == ',';
  if (lines.header.find(',') != std::string::npos && !lines.some_lack_a_comma) return false;
  const bool is_floating = IsFloating(target.type.scalar);
  if (!is_floating && (!lines.could_be_thousands || target.type.width > 1)) return false;
  if (options.columns.size() > 1 ||
      (!options.columns.empty() && options.columns[0] == CsvColumn(size_t{1}))) {
    return false;
  }
  if (target.count && options.columns.empty() && !options.rows) {
    const size_t values = *target.count * target.type.width;
    if (values == lines.count && is_floating) return true;
    if (values == 2 * lines.count) return false;
  }
  if (!is_floating) {
    throw CaseError(fmt::format(R"({} could be one number or two; give delimiter = "," for two, )"
                                R"(or delimiter = ";" and decimal = "." for one)",
                                QuoteCell(lines.example)));
  }
  if (!lines.header.empty() && lines.header.find(',') == std::string::npos) return true;
  throw CaseError(fmt::format(
      R"({} could be one number or two; give decimal = "," for one, or delimiter = "," for two)",
      QuoteCell(lines.example)));
}

}  // namespace

CsvSplit FindDelimiter(std::istream& stream, const CsvOptions& options, const CsvTarget& target) {
  const std::optional<char> stated = StatedDelimiter(stream);
  const size_t skipped_lines = std::max<size_t>(options.skip_rows.value_or(0), stated ? 1 : 0);
  if (options.delimiter) return {*options.delimiter, skipped_lines};
  if (stated) return {*stated, skipped_lines};

  const char delimiter = LikeliestDelimiter(stream, options, skipped_lines);
  if (delimiter == ',') {
    const std::optional<CommaLines> lines = ReadAsDecimalCommas(stream, skipped_lines);
    if (lines && CommaIsDecimal(*lines, options, target)) return {kOneColumn, skipped_lines};
  }
  return {delimiter, skipped_lines};
}

}  // namespace clrig::internal::golden
