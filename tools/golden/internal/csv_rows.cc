#include "clrig/tools/golden/internal/csv_rows.h"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "clrig/tools/golden/internal/case_error.h"
#include "clrig/tools/golden/internal/size_limits.h"

namespace clrig::internal::golden {
namespace {

constexpr size_t kMaxRowBytes = 64 * kMebibyte;
constexpr size_t kMaxRowCells = size_t{1} << 20U;

bool IsBlank(int c) { return c == ' ' || c == '\t'; }

std::string_view Trimmed(std::string_view text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {" ", "\t", "\n", "\u00A0"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

// The length of the printable UTF-8 character that `text` begins with, or 0.
size_t CharacterLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead >= ' ' && lead <= '~') return 1;
  const auto length = static_cast<size_t>(std::countl_one(lead));
  if (lead < 0xC2 || lead > 0xF4 || length > text.size()) return 0;
  const auto continues = [](unsigned char c) { return std::countl_one(c) == 1; };
  return std::ranges::all_of(text.substr(1, length - 1), continues) ? length : 0;
}

}  // namespace

CsvRows::CsvRows(std::istream& stream, char delimiter, size_t skipped_lines)
    : input_(stream), delimiter_(delimiter) {
  while (input_.line() <= skipped_lines && input_.Peek() != TextInput::kEnd) input_.Take();
}

const CsvRow* CsvRows::Next() {
  while (input_.Peek() != TextInput::kEnd) {
    const bool is_quoted = input_.Peek() == '"';
    ReadRow();
    if (!std::ranges::all_of(row_.cells, &std::string_view::empty)) return &row_;
    // How CSV writers tell a missing value from an empty row, where there is one column.
    if (is_quoted && row_.cells.size() == 1) {
      throw CaseError(fmt::format("line {}, column 1 is empty", row_.line));
    }
  }
  return nullptr;
}

void CsvRows::ReadRow() {
  text_.clear();
  cell_ends_.clear();
  row_.line = input_.line();
  row_.comment = false;
  if (input_.Peek() == '#') {  // Alone it may be a column's name, or begin "#DIV/0!".
    input_.Take();
    const int next = input_.Peek();
    row_.comment = next == ' ' || next == '\n' || next == TextInput::kEnd;
    if (!row_.comment) Append('#');
  }
  for (int end = 0; end != '\n' && end != TextInput::kEnd; end = input_.Take()) {
    if (cell_ends_.size() == kMaxRowCells) {
      throw CaseError(
          fmt::format("line {} is past the limit of {} cells in a row", row_.line, kMaxRowCells));
    }
    ReadCell();
    cell_ends_.push_back(text_.size());
  }

  row_.cells.clear();
  size_t start = 0;
  for (const size_t end : cell_ends_) {
    row_.cells.push_back(Trimmed(std::string_view(text_).substr(start, end - start)));
    start = end;
  }
}

void CsvRows::ReadCell() {
  if (text_ != "#" || !cell_ends_.empty()) SkipBlanks();
  if (input_.Peek() == '"' && !row_.comment) ReadQuoted();
  while (!EndsCell(input_.Peek())) Append(input_.Take());
}

void CsvRows::ReadQuoted() {
  const size_t line = input_.line();
  input_.Take();
  for (int c = input_.Take(); c != TextInput::kEnd; c = input_.Take()) {
    if (c == '"' && input_.Peek() != '"') return;
    Append(c == '"' ? input_.Take() : c);
  }
  throw CaseError(fmt::format("the quote that opens on line {} is never closed", line));
}

void CsvRows::SkipBlanks() {
  while (IsBlank(input_.Peek()) && (delimiter_ == kBlanks || input_.Peek() != delimiter_)) {
    input_.Take();
  }
}

bool CsvRows::EndsCell(int c) const {
  return c == delimiter_ || c == '\n' || c == TextInput::kEnd ||
         (delimiter_ == kBlanks && IsBlank(c));
}

void CsvRows::Append(int c) {
  if (text_.size() == kMaxRowBytes) {
    throw CaseError(fmt::format("line {} is past the limit of {} MiB in a row", row_.line,
                                kMaxRowBytes / kMebibyte));
  }
  text_ += static_cast<char>(c);
}

std::string QuoteCell(std::string_view cell) {
  constexpr size_t kMaxBytes = 40;
  std::string shown;
  while (!cell.empty() && shown.size() < kMaxBytes) {
    const size_t length = CharacterLength(cell);
    shown += length != 0 ? std::string(cell.substr(0, length))
                         : fmt::format("\\x{:02X}", static_cast<unsigned char>(cell.front()));
    cell.remove_prefix(std::max<size_t>(length, 1));
  }
  return fmt::format(R"("{}{}")", shown, cell.empty() ? "" : "...");
}

}  // namespace clrig::internal::golden
