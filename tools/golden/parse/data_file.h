// The files that a `data` key can name.

#ifndef CLRIG_TOOLS_GOLDEN_PARSE_DATA_FILE_H_
#define CLRIG_TOOLS_GOLDEN_PARSE_DATA_FILE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "clrig/tools/golden/data/array.h"
#include "clrig/tools/golden/data/csv.h"
#include "clrig/tools/golden/parse/node.h"

namespace clrig::internal::golden {

enum class DataFormat : uint8_t { kNpy, kRaw, kCsv };

struct DataFile {
  std::string name;  // As the case gives it.
  DataFormat format = DataFormat::kNpy;
  CsvOptions csv{};
};

// From a path, or a table with `file`. Nothing for inline values. Throws CaseError.
std::optional<DataFile> ParseDataFile(const Node& data);

// The target's count only settles what the file leaves open. Throws CaseError with a cause that
// omits the path.
Array ReadDataFile(const std::string& path, const DataFile& file, const CsvTarget& target,
                   ArrayBudget& budget);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PARSE_DATA_FILE_H_
