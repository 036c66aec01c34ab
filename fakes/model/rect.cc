#include "clrig/fakes/model/rect.h"

#include <algorithm>
#include <cstring>

#include "clrig/fakes/model/refusal.h"

namespace clrig::internal {

size_t Rect::End() const {
  size_t end = Sum(offset, width, CL_INVALID_VALUE);
  end = Sum(end, Product(rows - 1, row_step, CL_INVALID_VALUE), CL_INVALID_VALUE);
  return Sum(end, Product(slices - 1, slice_step, CL_INVALID_VALUE), CL_INVALID_VALUE);
}

bool Overlap(const Rect& a, const Rect& b) {
  if (a.width == 0 || b.width == 0 || a.End() <= b.offset || b.End() <= a.offset) return false;
  for (size_t i = 0, j = 0; i < a.RowCount() && j < b.RowCount();) {
    if (a.RowStart(i) + a.width <= b.RowStart(j)) {
      ++i;
    } else if (b.RowStart(j) + b.width <= a.RowStart(i)) {
      ++j;
    } else {
      return true;
    }
  }
  return false;
}

void Copy(const void* from, const Rect& from_rect, void* to, const Rect& to_rect) {
  for (size_t row = 0; row < from_rect.RowCount(); ++row) {
    std::memmove(static_cast<std::byte*>(to) + to_rect.RowStart(row),
                 static_cast<const std::byte*>(from) + from_rect.RowStart(row), from_rect.width);
  }
}

void Repeat(std::span<const std::byte> pattern, std::byte* to, size_t size) {
  size_t filled = std::min(pattern.size(), size);
  std::memcpy(to, pattern.data(), filled);
  // Doubles what is there, up to a block that stays in the cache.
  size_t block = filled;
  while (filled < size) {
    const size_t more = std::min(block, size - filled);
    std::memcpy(to + filled, to, more);
    filled += more;
    if (block < 16384) block = filled;
  }
}

}  // namespace clrig::internal
