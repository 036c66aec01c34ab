// The program binaries that the simulator hands out, and the stand-ins of `clrig compile`:
//
//   "clrigbin"  kBinaryVersion  see binary_v1.h    XXH64 of all before it
//   "clrigxcl"        1         see stand_in_v1.h  the same
//    8 bytes        1 byte                         8 bytes, big-endian

#ifndef CLRIG_FAKES_ENGINE_INTERNAL_BINARY_FORMAT_H_
#define CLRIG_FAKES_ENGINE_INTERNAL_BINARY_FORMAT_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/engine/common/program_image.h"

namespace clrig::internal::engine {

// A stand-in, if the image has a design.
std::vector<std::byte> PackBinary(const ProgramImage& image);

// Throws std::invalid_argument with the reason, for a cut, changed or foreign binary.
ProgramImage UnpackBinary(std::span<const std::byte> binary);

std::string Checksum(std::string_view bytes);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_INTERNAL_BINARY_FORMAT_H_
