// Columns of numbers in text, as spreadsheets and scripts save them. See docs/arrays.md.

#ifndef CLRIG_TOOLS_GOLDEN_DATA_CSV_H_
#define CLRIG_TOOLS_GOLDEN_DATA_CSV_H_

#include <cstddef>
#include <istream>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "clrig/tools/golden/data/array.h"

namespace clrig::internal::golden {

// A name in the header, or a position from 0.
using CsvColumn = std::variant<std::string, size_t>;

// What is not given is worked out from the file.
struct CsvOptions {
  std::vector<CsvColumn> columns{};
  std::optional<char> delimiter{};
  std::optional<char> decimal{};
  std::optional<size_t> skip_rows{};  // Lines of the file, empty ones too.
  std::optional<size_t> rows{};       // Rows of values.
};

// What the values are read for. It settles some files that could be read in two ways.
struct CsvTarget {
  ElementType type;
  std::optional<size_t> count{};
  // Gets a line for each guess that only a count could have confirmed.
  std::vector<std::string>* doubts = nullptr;
};

// The values, row by row. It holds one row at a time, and so reads `stream` more than once. Throws
// CaseError if a value is missing or does not fit, or if the file is ambiguous.
Array ReadCsv(std::istream& stream, const CsvOptions& options, const CsvTarget& target,
              ArrayBudget& budget);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_CSV_H_
