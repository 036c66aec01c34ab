#include "clrig/runtime/internal/extent.h"

#include "clrig/runtime/internal/check.h"

namespace clrig::internal {

size_t EndOf(const Placement& placement, const Region& region, std::string_view call) {
  if (region.width == 0 || region.height == 0 || region.depth == 0) return 0;
  const size_t row = placement.row_length != 0 ? placement.row_length : region.width;
  const size_t slice =
      placement.slice_length != 0 ? placement.slice_length : Multiply(row, region.height, call);
  const size_t slices_before =
      Multiply(Add(placement.origin.z, region.depth - 1, call), slice, call);
  const size_t rows_before = Multiply(Add(placement.origin.y, region.height - 1, call), row, call);
  return Add(Add(slices_before, rows_before, call), Add(placement.origin.x, region.width, call),
             call);
}

void CheckHostSize(size_t available, size_t needed, std::string_view call) {
  if (available >= needed) return;
  throw Error(call, CL_INVALID_VALUE,
              "the region needs " + Count(needed, "byte") + " of host memory, and there are " +
                  std::to_string(available));
}

std::string Describe(const Region& region) {
  return std::to_string(region.width) + " x " + std::to_string(region.height) + " x " +
         std::to_string(region.depth);
}

}  // namespace clrig::internal
