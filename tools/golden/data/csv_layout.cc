#include "clrig/tools/golden/data/csv_layout.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/csv_cell.h"
#include "clrig/tools/golden/data/csv_delimiter.h"
#include "clrig/tools/golden/data/csv_rows.h"

namespace clrig::internal::golden {
namespace {

std::vector<std::string_view> FilledCells(const CsvRow& row) {
  std::vector<std::string_view> cells = row.cells;
  std::erase(cells, std::string_view());
  return cells;
}

// The cells that are `name`, or failing that, are so but for their case.
template <typename Cells>
std::vector<size_t> PositionsOf(std::string_view name, const Cells& cells) {
  std::vector<size_t> exact;
  std::vector<size_t> near;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (EqualsIgnoringCase(cells[i], name)) (cells[i] == name ? exact : near).push_back(i);
  }
  return exact.empty() ? near : exact;
}

// In one column, "about 1.5" is a bad value, though "Run 3" is a fine title.
bool IsRowOfNames(const std::vector<std::string_view>& cells) {
  if (std::ranges::any_of(cells, IsValueCell)) return false;
  const std::string_view last_word = cells.front().substr(cells.front().rfind(' ') + 1);
  return cells.size() > 1 || !IsNumberCell(last_word) ||
         last_word.find_first_of(".,") == std::string_view::npos;
}

// The header is the first row that has this name. Returns the line of the row after it, or 0.
size_t FindHeaderByName(CsvRows& rows, const std::string& name, CsvLayout& layout) {
  const CsvRow* row = rows.Next();
  for (size_t i = 0; row != nullptr && i < kSampleRows; ++i, row = rows.Next()) {
    if (PositionsOf(name, row->cells).empty()) continue;
    layout.names.assign(row->cells.begin(), row->cells.end());
    row = rows.Next();
    return row != nullptr ? row->line : 0;
  }
  return 0;
}

struct Names {
  std::vector<std::string> cells;
  size_t line = 0;
  size_t filled = 0;

  [[noreturn]] void RefuseAsHeader() const {
    throw CaseError(
        fmt::format("line {0} could be the header or a row that lacks its values; give skip_rows = "
                    "{1} if it is the header",
                    line, line - 1));
  }
};

// Finds the last row of words above the values.
class HeaderSearch {
 public:
  // Returns whether the search is over.
  bool Take(const CsvRow& row) {
    const std::vector<std::string_view> cells = FilledCells(row);
    if (!IsRowOfNames(cells)) return TakeValues(row.line, cells);
    Names& names = first_line_ == 0 ? header_ : later_header_;
    names = {{row.cells.begin(), row.cells.end()}, row.line, cells.size()};
    most_names_ = std::max(most_names_, header_.filled);
    return false;
  }

  const std::vector<std::string>& header() const { return header_.cells; }
  size_t first_line() const { return first_line_; }  // of the values, or 0

 private:
  bool TakeValues(size_t line, const std::vector<std::string_view>& cells) {
    const bool has_label = cells.size() == 1 ? !IsNumberCell(cells[0]) : !IsValueCell(cells[0]);
    const bool fits_earlier_names = cells.size() == most_names_;
    // "Date, 2024" is a title, not a labelled value, if a table of another shape follows.
    if (later_header_.line != 0 && (!has_label || cells.size() > widest_)) {
      if (fits_earlier_names && widest_ == most_names_ && labelled_rows_ > 1)
        later_header_.RefuseAsHeader();
      header_ = std::move(later_header_);
      first_line_ = line;
      return true;
    }
    if (first_line_ == 0) {
      if (has_label && fits_earlier_names && header_.filled < most_names_ &&
          !header_.cells.front().empty())
        header_.RefuseAsHeader();
      first_line_ = line;
    }
    ++labelled_rows_;
    widest_ = std::max(widest_, cells.size());
    later_header_ = {};
    return !has_label;
  }

  Names header_;
  Names later_header_;
  size_t most_names_ = 0;  // in a row above the first values
  size_t first_line_ = 0;
  size_t labelled_rows_ = 0;
  size_t widest_ = 0;
};

// Returns the line of the first values, or 0.
size_t FindHeaderByContents(CsvRows& rows, CsvLayout& layout) {
  HeaderSearch search;
  for (size_t i = 0; i < kSampleRows || search.first_line() == 0; ++i) {
    const CsvRow* row = rows.Next();
    if (row == nullptr || (!row->comment && search.Take(*row))) break;
  }
  layout.names = search.header();
  return search.first_line();
}

size_t PositionOf(const CsvColumn& column, const CsvLayout& layout) {
  const std::string* name = std::get_if<std::string>(&column);
  if (name == nullptr) {
    if (std::get<size_t>(column) < CsvRoom().cells) return std::get<size_t>(column);
    throw CaseError(fmt::format("only the first {} columns can be chosen", CsvRoom().cells));
  }
  const std::vector<size_t> matches = PositionsOf(*name, layout.names);
  if (matches.size() > 1) {
    throw CaseError(
        fmt::format("{} columns are called {}; give a number", matches.size(), QuoteCell(*name)));
  }
  if (matches.empty()) {
    throw CaseError(fmt::format(
        "no column is called {}; {}", QuoteCell(*name),
        layout.names.empty() ? "the file has no header" : "the header has " + ListNames(layout)));
  }
  return matches.front();
}

// Columns that are empty throughout are only a margin.
std::vector<size_t> FilledColumns(const CsvRow& first, const CsvLayout& layout) {
  std::vector<size_t> columns;
  // Blanks split a title into words, which are no columns.
  const size_t named = layout.delimiter == kBlanks ? 0 : layout.names.size();
  for (size_t i = 0; i < std::max(first.cells.size(), named); ++i) {
    const bool has_name = i < named && i < first.cells.size() && !layout.names[i].empty();
    if (has_name || !first.cell(i).empty()) columns.push_back(i);
  }
  return columns;
}

// R's write.table numbers the rows, in a column that its header leaves out.
void RefuseRowNumbers(const CsvRow& first, const CsvLayout& layout, CsvRows& rest) {
  if (first.cell(0) != "1" || first.cells.size() != layout.names.size() + 1) return;
  const size_t line = first.line;
  const CsvRow* second = rest.Next();
  if (second == nullptr || second->cell(0) != "2") return;
  throw CaseError(fmt::format(
      R"(the first column could be values or the rows' numbers; give "column" by number, or )"
      "skip_rows = {}",
      line - 1));
}

// pandas names columns 0, 1, 2 and so on unless told otherwise.
void RefuseNumberedHeader(const CsvRow& first, CsvRows& rest) {
  const std::vector<std::string_view> cells = FilledCells(first);
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i)) return;
  }
  const size_t line = first.line;
  const bool has_several = cells.size() > 1;
  const bool has_corner = first.cells.front().empty();
  const CsvRow* second = rest.Next();
  if (second == nullptr) return;
  const bool has_index = has_corner && !second->cells.front().empty();
  const bool has_decimals = second->cells.back().find_first_of(".,") != std::string_view::npos;
  if (!has_index && (!has_several || !has_decimals)) return;
  throw CaseError(fmt::format(
      "line {0} could be values or the columns' numbers; give skip_rows = {1} or skip_rows = {0}",
      line, line - 1));
}

}  // namespace

CsvLayout FindCsvLayout(std::istream& stream, const CsvOptions& options, const CsvTarget& target) {
  const CsvSplit split = FindDelimiter(stream, options, target);
  CsvLayout layout;
  layout.delimiter = split.delimiter;

  size_t first_line = 0;
  for (const CsvColumn& column : options.columns) {
    const std::string* name = std::get_if<std::string>(&column);
    if (name == nullptr) continue;
    CsvRows rows(stream, split.delimiter, split.skipped_lines);
    first_line = FindHeaderByName(rows, *name, layout);
    break;
  }
  if (layout.names.empty()) {
    CsvRows rows(stream, split.delimiter, split.skipped_lines);
    first_line = FindHeaderByContents(rows, layout);
  }
  if (first_line == 0) throw CaseError("the file has no numbers");
  layout.skipped_lines = first_line - 1;

  CsvRows rows(stream, split.delimiter, layout.skipped_lines);
  const CsvRow* first = rows.Next();
  if (first == nullptr) throw CaseError("the file changed while it was read");
  for (const CsvColumn& column : options.columns) {
    layout.columns.push_back(PositionOf(column, layout));
  }
  if (layout.columns.empty()) layout.columns = FilledColumns(*first, layout);
  if (layout.names.empty()) {
    if (!options.skip_rows) RefuseNumberedHeader(*first, rows);
  } else if (layout.delimiter == kBlanks && options.columns.empty()) {
    RefuseRowNumbers(*first, layout, rows);
  }
  return layout;
}

std::string ListNames(const CsvLayout& layout) {
  constexpr size_t kMaxListed = 12;
  std::string list;
  for (size_t i = 0; i < std::min(layout.names.size(), kMaxListed); ++i) {
    list += (i == 0 ? "" : ", ") + QuoteCell(layout.names[i]);
  }
  return layout.names.size() > kMaxListed ? list + " and more" : list;
}

}  // namespace clrig::internal::golden
