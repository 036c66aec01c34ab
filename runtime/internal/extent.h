// How much memory a rectangle spans.

#ifndef CLRIG_RUNTIME_INTERNAL_EXTENT_H_
#define CLRIG_RUNTIME_INTERNAL_EXTENT_H_

#include <array>
#include <string>
#include <string_view>

#include "clrig/runtime/geometry.h"

namespace clrig::internal {

inline std::array<size_t, 3> AsArray(const Origin& origin) {
  return {origin.x, origin.y, origin.z};
}
inline std::array<size_t, 3> AsArray(const Region& region) {
  return {region.width, region.height, region.depth};
}

// The offset just past the rectangle's last element. Throws Error for `call` on overflow.
size_t EndOf(const Placement& placement, const Region& region, std::string_view call);

// Throws Error for `call` if `available` bytes of host memory are fewer than `needed`.
void CheckHostSize(size_t available, size_t needed, std::string_view call);

// "640 x 480 x 1"
std::string Describe(const Region& region);

}  // namespace clrig::internal

#endif  // CLRIG_RUNTIME_INTERNAL_EXTENT_H_
