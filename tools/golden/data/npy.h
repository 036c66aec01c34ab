#ifndef CLRIG_TOOLS_GOLDEN_DATA_NPY_H_
#define CLRIG_TOOLS_GOLDEN_DATA_NPY_H_

#include <cstdint>
#include <istream>

#include "clrig/tools/golden/data/array.h"

namespace clrig::internal::golden {

// The values of a .npy file of `file_size` bytes, in row-major order, as elements of `type`. Throws
// CaseError if the file is damaged or a value does not fit.
Array ReadNpy(std::istream& stream, uint64_t file_size, ElementType type, ArrayBudget& budget);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_NPY_H_
