#include "clrig/tools/golden/data/csv.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/csv_cell.h"
#include "clrig/tools/golden/data/csv_doubts.h"
#include "clrig/tools/golden/data/csv_layout.h"
#include "clrig/tools/golden/data/csv_rows.h"

namespace clrig::internal::golden {
namespace {

struct Cell {
  std::string Place() const { return fmt::format("line {}, column {}", line, column + 1); }
  std::string Describe() const { return fmt::format("{} at {}", QuoteCell(text), Place()); }

  std::string_view text;
  size_t line = 0;
  size_t column = 0;
};

[[noreturn]] void ThrowNotANumber(const Cell& cell, const CsvLayout& layout) {
  const bool in_first_row = cell.line == layout.skipped_lines + 1;
  throw CaseError(fmt::format(
      "{} is not a number{}", cell.Describe(),
      in_first_row ? R"(; leave out a label with "column", or a title with "skip_rows")" : ""));
}

// A sum below a column would pass for one more value.
void RefuseSummary(const CsvRow& row, size_t rows_above) {
  constexpr std::array kLabels = {"total", "totals", "grand total", "sum", "average", "mean"};
  std::string_view label = *std::ranges::find_if_not(row.cells, &std::string_view::empty);
  if (label.front() <= '9') return;
  if (label.ends_with(':')) label.remove_suffix(1);
  if (std::ranges::any_of(kLabels, [&](auto word) { return EqualsIgnoringCase(label, word); })) {
    throw CaseError(fmt::format(
        "line {}, {}, looks like a summary; give rows = {} to end above it, or more to include it",
        row.line, QuoteCell(label), rows_above));
  }
}

void RefuseExtraCells(const CsvRow& row, const CsvLayout& layout) {
  if (row.cells.size() == layout.columns.size() && layout.columns.back() < row.cells.size()) return;
  for (size_t column = 0; column < row.cells.size(); ++column) {
    if (row.cells[column].empty() || std::ranges::binary_search(layout.columns, column)) continue;
    throw CaseError(fmt::format("{} has no value above it on line {}",
                                Cell{row.cells[column], row.line, column}.Describe(),
                                layout.skipped_lines + 1));
  }
}

// An unquoted delimiter in a cell moves the cells after it to other columns.
void RefuseLongerThanHeader(const CsvRow& row, const CsvLayout& layout) {
  for (size_t column = layout.names.size(); column < row.cells.size(); ++column) {
    if (row.cells[column].empty()) continue;
    throw CaseError(fmt::format("line {} has more cells than the header, which has {}", row.line,
                                ListNames(layout)));
  }
}

void CheckWidth(const CsvRow& row, const CsvLayout& layout, const CsvOptions& options) {
  const auto is_name = [](const CsvColumn& column) {
    return std::holds_alternative<std::string>(column);
  };
  if (options.columns.empty()) RefuseExtraCells(row, layout);
  if (std::ranges::any_of(options.columns, is_name)) RefuseLongerThanHeader(row, layout);
}

inline Cell FilledCell(const CsvRow& row, size_t column) {
  const Cell cell = {row.cell(column), row.line, column};
  if (cell.text.empty()) throw CaseError(cell.Place() + " is empty");
  return cell;
}

bool LacksChosenColumns(const CsvRow& row, const CsvLayout& layout, const CsvOptions& options) {
  return !options.columns.empty() &&
         std::ranges::all_of(layout.columns, [&](size_t i) { return row.cell(i).empty(); });
}

// Visits the values after the first piece of a long row. Each row must have the `usual` number.
template <typename Visitor>
void VisitRestOfRow(CsvRows& rows, size_t line, const CsvLayout& layout,
                    std::optional<size_t>& usual, const Visitor& visit) {
  size_t count = 0;
  std::optional<Cell> gap;
  while (const CsvRow* piece = rows.More()) {
    for (size_t i = 0; i < piece->cells.size(); ++i) {
      const Cell cell = {piece->cells[i], piece->line, piece->first_column + i};
      if (cell.text.empty()) {
        if (!gap) gap = cell;
        continue;
      }
      if (gap) throw CaseError(gap->Place() + " is empty");
      visit(cell);
      ++count;
    }
  }
  if (!usual) usual = count;
  if (count == *usual) return;
  const size_t start = layout.columns.size();
  throw CaseError(fmt::format("line {} has {} values, but line {} has {}", line, start + count,
                              layout.skipped_lines + 1, start + *usual));
}

// Calls visit(Cell) for each value in turn.
template <typename Visitor>
void ForEachValue(std::istream& stream, const CsvLayout& layout, const CsvOptions& options,
                  const Visitor& visit) {
  CsvRows rows(stream, layout.delimiter, layout.skipped_lines);
  size_t count = 0;
  std::optional<Cell> gap;  // Chosen columns may end before their neighbours do.
  std::optional<size_t> usual_rest;
  while (count != options.rows) {
    const CsvRow* row = rows.Next();
    if (row == nullptr) break;
    if (row->comment) continue;
    if (LacksChosenColumns(*row, layout, options)) {
      if (!gap) gap = Cell{{}, row->line, layout.columns.front()};
      continue;
    }
    if (!options.rows && count > 0) RefuseSummary(*row, count);
    if (gap) throw CaseError(gap->Place() + " is empty");
    CheckWidth(*row, layout, options);
    for (const size_t column : layout.columns) visit(FilledCell(*row, column));
    if (options.columns.empty()) VisitRestOfRow(rows, row->line, layout, usual_rest, visit);
    ++count;
  }
  if (gap && count == 0) throw CaseError(gap->Place() + " is empty");
  if (options.rows && count < *options.rows) {
    throw CaseError(fmt::format("the file has {} rows of values, not {}", count, *options.rows));
  }
}

// Learns the decimal mark from the cells that can be read in only one way.
class DecimalMark {
 public:
  void Observe(const Cell& cell) {
    const bool has_comma = cell.text.find(',') != std::string_view::npos;
    if (!has_comma && (!by_point_.empty() || cell.text.find('.') == std::string_view::npos)) return;
    const bool by_point = ParseCell(cell.text, '.').has_value();
    const bool by_comma = ParseCell(cell.text, ',').has_value();
    std::string& example = !by_comma   ? by_point_
                           : !by_point ? by_comma_
                           : has_comma ? unclear_comma_
                                       : unclear_point_;
    if (example.empty()) example = cell.Describe();
  }

  char Decide(char delimiter, Scalar scalar) const {
    if (!by_point_.empty() && !by_comma_.empty()) {
      throw CaseError(
          fmt::format("{} has a decimal point, but {} has a decimal comma", by_point_, by_comma_));
    }
    if (!by_point_.empty()) return '.';
    if (!by_comma_.empty()) return ',';
    // Spreadsheets use semicolons where the comma is the decimal mark.
    if (delimiter == ';' && unclear_point_.empty() && IsFloating(scalar)) return ',';
    const bool point_is_usual = delimiter == ',' || (delimiter != ';' && IsFloating(scalar));
    if (unclear_comma_.empty() && (unclear_point_.empty() || point_is_usual)) return '.';
    throw CaseError(
        fmt::format(R"({} could have decimals or thousands; give decimal = "." or decimal = ",")",
                    unclear_comma_.empty() ? unclear_point_ : unclear_comma_));
  }

 private:
  // The first cell of each kind, described.
  std::string by_point_;
  std::string by_comma_;
  std::string unclear_point_;
  std::string unclear_comma_;
};

// Named columns are seldom meant to be interleaved, unless the buffer's shape says so.
void RefuseUnchosenColumns(const CsvLayout& layout, const CsvTarget& target, size_t value_count) {
  const size_t width = layout.columns.size();
  const auto named = std::ranges::count_if(layout.names, [](auto& name) { return !name.empty(); });
  const bool has_index = layout.names.size() == width && layout.names.front().empty();
  if (width == 1 || (std::cmp_not_equal(named, width) && !has_index)) return;
  if (width == target.type.width && !has_index) return;
  if (target.count && *target.count * target.type.width == value_count) return;
  throw CaseError(fmt::format(
      R"(the file has {} columns, {}; choose with "column", or give the buffer a "count" to read them all)",
      width, ListNames(layout)));
}

}  // namespace

Array ReadCsv(std::istream& stream, const CsvOptions& options, const CsvTarget& target,
              ArrayBudget& budget) {
  const CsvLayout layout = FindCsvLayout(stream, options, target);
  const size_t width = layout.columns.size();
  size_t value_count = 0;
  DecimalMark mark;
  CsvDoubts doubts;
  ForEachValue(stream, layout, options, [&](const Cell& cell) {
    if (!IsNumberCell(cell.text)) ThrowNotANumber(cell, layout);
    if (!options.decimal) mark.Observe(cell);
    doubts.Observe(cell.text, cell.line);
    ++value_count;
  });
  if (!target.count && target.doubts != nullptr) doubts.Tell(layout, options, *target.doubts);
  if (options.columns.empty()) RefuseUnchosenColumns(layout, target, value_count);
  const char decimal =
      options.decimal ? *options.decimal : mark.Decide(layout.delimiter, target.type.scalar);

  Array array = budget.AllocateForValues(target.type, value_count, width);
  size_t index = 0;
  ForEachValue(stream, layout, options, [&](const Cell& cell) {
    const std::optional<Number> value = ParseCell(cell.text, decimal);
    if (!value) {
      throw CaseError(
          fmt::format(R"({} is not a number with decimal = "{}")", cell.Describe(), decimal));
    }
    if (index == value_count) throw CaseError("the file changed while it was read");
    try {
      array.Set(index++, *value);
    } catch (const CaseError& error) {
      throw CaseError(fmt::format("at {}, {}", cell.Place(), error.what()));
    }
  });
  if (index != value_count) throw CaseError("the file changed while it was read");
  return array;
}

}  // namespace clrig::internal::golden
