// The program binaries that the simulator hands out:
//
//   "clrigbin"  format version  binary type  payload  XXH64 of all before it
//    8 bytes       1 byte         1 byte               8 bytes, big-endian

#ifndef CLRIG_FAKES_SIM_INTERNAL_BINARY_FORMAT_H_
#define CLRIG_FAKES_SIM_INTERNAL_BINARY_FORMAT_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "clrig/runtime/opencl.h"

namespace clrig::internal::sim {

struct BinaryContents {
  cl_program_binary_type type;
  std::string_view payload;
};

std::vector<std::byte> PackBinary(const BinaryContents& contents);

// Nothing for a cut, changed or foreign binary. The payload points into `binary`.
std::optional<BinaryContents> UnpackBinary(std::span<const std::byte> binary);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_BINARY_FORMAT_H_
