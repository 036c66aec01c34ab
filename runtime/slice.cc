#include "clrig/runtime/slice.h"

#include <string>

#include "clrig/runtime/internal/check.h"

namespace clrig::internal {

void CheckSlice(size_t first, size_t count, size_t size) {
  if (first <= size && count <= size - first) return;
  throw Error("clrig::Buffer::Slice", CL_INVALID_VALUE,
              Count(count, "element") + " from index " + std::to_string(first) +
                  " in a buffer of " + std::to_string(size));
}

}  // namespace clrig::internal
