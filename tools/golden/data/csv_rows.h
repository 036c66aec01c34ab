// Splits delimited text into rows of cells, with the quotes of RFC 4180.

#ifndef CLRIG_TOOLS_GOLDEN_DATA_CSV_ROWS_H_
#define CLRIG_TOOLS_GOLDEN_DATA_CSV_ROWS_H_

#include <cstddef>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/base/text_input.h"
#include "clrig/tools/golden/data/size_limits.h"

namespace clrig::internal::golden {

// Two delimiters have a meaning of their own.
inline constexpr char kBlanks = ' ';  // Any run of spaces and tabs.
inline constexpr char kOneColumn = '\n';

// How much of a row is held at once.
struct CsvRoom {
  size_t cells = size_t{1} << 20U;
  size_t bytes = 64 * kMebibyte;
};

// A row, or a piece of one that has more cells than there is room for.
struct CsvRow {
  // Empty past the end of the row.
  std::string_view cell(size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }

  size_t line = 0;
  bool comment = false;  // It began with "# ", which the cells omit.
  bool continues = false;
  size_t first_column = 0;
  // Without their quotes and the blanks around them.
  std::vector<std::string_view> cells;
};

// Reads `stream` anew from its beginning. It and its reader throw CaseError.
TextInput Rewound(std::istream& stream);

class CsvRows {
 public:
  // Starts after the first `skipped_lines` of `stream`.
  CsvRows(std::istream& stream, char delimiter, size_t skipped_lines, CsvRoom room = {});

  // The first piece of the next row that is not empty, valid until the next call, or null. Throws
  // CaseError.
  const CsvRow* Next();

  // The next piece of the same row, or null.
  const CsvRow* More();

  size_t offset() const { return input_.offset(); }

 private:
  void ReadRow();
  void ReadCells(size_t most);
  void ReadQuoted();

  // They run for each cell.
  inline void ReadCell();
  inline void SkipBlanks();
  inline bool EndsCell(int c) const;
  inline void Append(std::string_view text);

  TextInput input_;
  char delimiter_;
  CsvRoom room_;
  std::string text_;  // The row's cells, end to end.
  std::vector<size_t> cell_ends_;
  CsvRow row_;
};

// A cell in quotes for a message: short, on one line, and UTF-8 whatever the file's encoding.
std::string QuoteCell(std::string_view cell);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_CSV_ROWS_H_
