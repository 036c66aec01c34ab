// How device memory is laid out, so that a helper process can map it too.

#ifndef CLRIG_FAKES_ENGINE_COMMON_MEMORY_LAYOUT_H_
#define CLRIG_FAKES_ENGINE_COMMON_MEMORY_LAYOUT_H_

#include <cstddef>
#include <cstdint>

namespace clrig::internal::engine {

// The address space for guard pages on each side of a region. For SVM the host leaves it free.
inline constexpr size_t kMargin = size_t{1} << 20;

// Shared memory up to this size has all its pages, so it is mapped in one go. More may have holes.
inline constexpr size_t kDenseSize = size_t{256} << 20;

// A range of the shared memory file, in whole pages.
struct Extent {
  uint64_t offset = 0;
  uint64_t size = 0;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_COMMON_MEMORY_LAYOUT_H_
