#include "clrig/tools/golden/data/csv_rows.h"

#include <algorithm>

#include <fmt/core.h>

#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/base/words.h"
#include "clrig/tools/golden/data/case_error.h"

namespace clrig::internal::golden {
namespace {

bool IsBlank(int c) { return c == ' ' || c == '\t'; }

std::string_view Trimmed(std::string_view text) {
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  if (text.empty() || (is_visible(text.front()) && is_visible(text.back()))) return text;
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {" ", "\t", "\n", "\u00A0"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

}  // namespace

TextInput Rewound(std::istream& stream) {
  std::string start(4, '\0');
  stream.clear();
  stream.seekg(0).read(start.data(), std::ssize(start));
  if (start == "PK\x03\x04" || start == "\xD0\xCF\x11\xE0")
    throw CaseError("this is a workbook or an archive; save one sheet as CSV");
  stream.clear();
  return {stream.seekg(0), Throw<CaseError>};
}

CsvRows::CsvRows(std::istream& stream, char delimiter, size_t skipped_lines, CsvRoom room)
    : input_(Rewound(stream)), delimiter_(delimiter), room_(room) {
  while (input_.line() <= skipped_lines && input_.Peek() != TextInput::kEnd) input_.Take();
}

const CsvRow* CsvRows::Next() {
  while (row_.continues) More();
  while (input_.Peek() != TextInput::kEnd) {
    const bool is_quoted = input_.Peek() == '"';
    ReadRow();
    if (!std::ranges::all_of(row_.cells, &std::string_view::empty)) return &row_;
    if (row_.continues)
      throw CaseError(fmt::format("line {} begins with {} empty cells", row_.line, room_.cells));
    // How CSV writers tell a missing value from an empty row, where there is one column.
    if (is_quoted && row_.cells.size() == 1) {
      throw CaseError(fmt::format("line {}, column 1 is empty", row_.line));
    }
  }
  return nullptr;
}

const CsvRow* CsvRows::More() {
  constexpr size_t kCellsThatStayInCache = 4096;
  if (!row_.continues) return nullptr;
  row_.first_column += row_.cells.size();
  text_.clear();
  ReadCells(kCellsThatStayInCache);
  return &row_;
}

void CsvRows::ReadRow() {
  text_.clear();
  row_.line = input_.line();
  row_.comment = false;
  row_.first_column = 0;
  if (input_.Peek() == '#') {  // Alone it may be a column's name, or begin "#DIV/0!".
    input_.Take();
    const int next = input_.Peek();
    row_.comment = next == ' ' || next == '\n' || next == TextInput::kEnd;
    if (!row_.comment) Append("#");
  }
  ReadCells(room_.cells);
}

void CsvRows::ReadCells(size_t most) {
  cell_ends_.clear();
  row_.continues = true;
  while (row_.continues && cell_ends_.size() < most) {
    ReadCell();
    cell_ends_.push_back(text_.size());
    const int end = input_.Take();
    row_.continues = end != '\n' && end != TextInput::kEnd;
  }

  row_.cells.resize(cell_ends_.size());
  for (size_t i = 0, start = 0; i < cell_ends_.size(); start = cell_ends_[i++])
    row_.cells[i] = Trimmed({text_.data() + start, cell_ends_[i] - start});
}

inline void CsvRows::ReadCell() {
  if (!cell_ends_.empty() || text_.empty()) SkipBlanks();
  if (input_.Peek() == '"' && !row_.comment) ReadQuoted();
  while (!EndsCell(input_.Peek())) Append(input_.TakeUntil([this](int c) { return EndsCell(c); }));
}

void CsvRows::ReadQuoted() {
  const size_t line = input_.line();
  input_.Take();
  for (int c = input_.Take(); c != TextInput::kEnd; c = input_.Take()) {
    if (c == '"' && input_.Peek() != '"') return;
    const auto character = static_cast<char>(c == '"' ? input_.Take() : c);
    Append({&character, 1});
  }
  throw CaseError(fmt::format("the quote that opens on line {} is never closed", line));
}

inline void CsvRows::SkipBlanks() {
  while (IsBlank(input_.Peek()) && (delimiter_ == kBlanks || input_.Peek() != delimiter_)) {
    input_.Take();
  }
}

inline bool CsvRows::EndsCell(int c) const {
  return c == delimiter_ || c == '\n' || c == TextInput::kEnd ||
         (delimiter_ == kBlanks && IsBlank(c));
}

inline void CsvRows::Append(std::string_view text) {
  if (text_.size() + text.size() > room_.bytes) {
    throw CaseError(fmt::format("line {} has cells that are too long: {} of them take over {} MiB",
                                row_.line, cell_ends_.size() + 1, room_.bytes / kMebibyte));
  }
  text_ += text;
}

std::string QuoteCell(std::string_view cell) {
  constexpr size_t kMaxBytes = 40;
  return '"' + Printable(Replaced(Shortened(cell, kMaxBytes), "\n", "\\x0a")) + '"';
}

}  // namespace clrig::internal::golden
