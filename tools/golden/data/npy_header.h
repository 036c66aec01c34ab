#ifndef CLRIG_TOOLS_GOLDEN_DATA_NPY_HEADER_H_
#define CLRIG_TOOLS_GOLDEN_DATA_NPY_HEADER_H_

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "clrig/tools/golden/data/element_type.h"

namespace clrig::internal::golden {

struct NpyHeader {
  Scalar scalar = Scalar::kUchar;
  bool byte_swapped = false;
  bool fortran_order = false;
  std::vector<uint64_t> shape;
  uint64_t value_count = 1;
};

// NumPy's, without the byte order: "f4" for a float.
std::string TypeCode(Scalar scalar);

// Leaves `stream` at its start.
bool BeginsAsNpy(std::istream& stream);

// Reads the header of a .npy file of `file_size` bytes, and leaves `stream` at the first value.
// Throws CaseError unless the rest of the file is exactly what the header describes.
NpyHeader ReadNpyHeader(std::istream& stream, uint64_t file_size);

// None unless `path` is a sound .npy file.
std::optional<NpyHeader> FindNpyHeader(const std::string& path);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_NPY_HEADER_H_
