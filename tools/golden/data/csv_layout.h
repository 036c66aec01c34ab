// Where the values of a text file are.

#ifndef CLRIG_TOOLS_GOLDEN_DATA_CSV_LAYOUT_H_
#define CLRIG_TOOLS_GOLDEN_DATA_CSV_LAYOUT_H_

#include <cstddef>
#include <istream>
#include <string>
#include <vector>

#include "clrig/tools/golden/data/csv.h"

namespace clrig::internal::golden {

struct CsvLayout {
  char delimiter = ',';
  size_t skipped_lines = 0;        // All before the first row of values.
  std::vector<std::string> names;  // The header's cells, if there is one.
  std::vector<size_t> columns;     // Those to read, in order.
};

// Throws CaseError if there are no values, a chosen column is missing, or the layout is ambiguous.
CsvLayout FindCsvLayout(std::istream& stream, const CsvOptions& options, const CsvTarget& target);

// The header's names, as a message lists them.
std::string ListNames(const CsvLayout& layout);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_CSV_LAYOUT_H_
