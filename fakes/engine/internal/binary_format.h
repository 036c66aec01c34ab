// The program binaries that the simulator hands out:
//
//   "clrigbin"  kBinaryVersion  see binary_v1.h  XXH64 of all before it
//    8 bytes       1 byte                        8 bytes, big-endian

#ifndef CLRIG_FAKES_ENGINE_INTERNAL_BINARY_FORMAT_H_
#define CLRIG_FAKES_ENGINE_INTERNAL_BINARY_FORMAT_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "clrig/fakes/engine/common/program_image.h"

namespace clrig::internal::engine {

std::vector<std::byte> PackBinary(const ProgramImage& image);

// Nothing for a cut, changed or foreign binary.
std::optional<ProgramImage> UnpackBinary(std::span<const std::byte> binary);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_INTERNAL_BINARY_FORMAT_H_
