#ifndef CLRIG_TOOLS_GOLDEN_DATA_RAW_ARRAY_H_
#define CLRIG_TOOLS_GOLDEN_DATA_RAW_ARRAY_H_

#include <cstddef>
#include <cstdint>
#include <istream>
#include <optional>

#include "clrig/tools/golden/data/array.h"

namespace clrig::internal::golden {

// A file of `file_size` bytes that are elements of `type` and nothing else. Vectors of three may
// have their padding or not. Throws CaseError if the size does not suit `type` and `count`.
Array ReadRawArray(std::istream& stream, uint64_t file_size, ElementType type,
                   std::optional<size_t> count, ArrayBudget& budget);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_RAW_ARRAY_H_
