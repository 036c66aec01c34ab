// What separates the cells of a text file.

#ifndef CLRIG_TOOLS_GOLDEN_DATA_CSV_DELIMITER_H_
#define CLRIG_TOOLS_GOLDEN_DATA_CSV_DELIMITER_H_

#include <cstddef>
#include <istream>

#include "clrig/tools/golden/data/csv.h"

namespace clrig::internal::golden {

// How many rows are enough to judge a file's layout by.
inline constexpr size_t kSampleRows = 1000;

struct CsvSplit {
  char delimiter = ',';
  size_t skipped_lines = 0;
};

// Throws CaseError if a comma could as well be a delimiter as a decimal mark.
CsvSplit FindDelimiter(std::istream& stream, const CsvOptions& options, const CsvTarget& target);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_CSV_DELIMITER_H_
