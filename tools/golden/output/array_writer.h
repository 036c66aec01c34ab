// Arrays as .npy files and as raw bytes.

#ifndef CLRIG_TOOLS_GOLDEN_OUTPUT_ARRAY_WRITER_H_
#define CLRIG_TOOLS_GOLDEN_OUTPUT_ARRAY_WRITER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clrig/tools/golden/data/disagreement.h"
#include "clrig/tools/golden/data/npy_header.h"
#include "clrig/tools/golden/output/draft_file.h"

namespace clrig::internal::golden {

// In values, as NumPy has it: the components of a vector are an axis.
using NpyShape = std::vector<uint64_t>;

// That of the expected .npy file, or else the case's, or else a list of elements.
NpyShape ShapeToWrite(const Disagreement& disagreement);

// Whether `scalar` holds each value of the array exactly.
bool HoldsExactly(Scalar scalar, const Array& array);

// The values as `scalar`, which must hold them, in row-major order and without padding.
void WriteValues(const Array& array, Scalar scalar, DraftFile& file);

// The same after a header.
void WriteNpy(const Array& array, Scalar scalar, const NpyShape& shape, DraftFile& file);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_OUTPUT_ARRAY_WRITER_H_
