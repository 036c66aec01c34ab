// The bytes that a command touches: slices of rows. Buffers, rectangles and images all use it.

#ifndef CLRIG_FAKES_MODEL_RECT_H_
#define CLRIG_FAKES_MODEL_RECT_H_

#include <cstddef>
#include <span>

namespace clrig::internal {

// Rows do not overlap, and come in rising order.
struct Rect {
  static Rect Run(size_t offset, size_t size) { return {offset, size, 1, 1, size, size}; }

  friend bool operator==(const Rect&, const Rect&) = default;

  // The same shape without gaps.
  Rect PackedAt(size_t start) const { return {start, width, rows, slices, width, width * rows}; }
  Rect Shifted(size_t bytes) const {
    return {offset + bytes, width, rows, slices, row_step, slice_step};
  }

  size_t RowCount() const { return rows * slices; }
  size_t RowStart(size_t row) const {
    return offset + row / rows * slice_step + row % rows * row_step;
  }
  size_t ByteCount() const { return width * RowCount(); }

  // Just past the last byte. Refuses with CL_INVALID_VALUE if that overflows.
  size_t End() const;

  // From the first byte to the last, in the memory at `base`.
  std::span<const std::byte> Bounds(const void* base) const {
    return {static_cast<const std::byte*>(base) + offset, End() - offset};
  }

  size_t offset;
  size_t width;  // in bytes
  size_t rows;
  size_t slices;
  size_t row_step;
  size_t slice_step;
};

bool Overlap(const Rect& a, const Rect& b);

// Both have the same shape. They may be the same bytes.
void Copy(const void* from, const Rect& from_rect, void* to, const Rect& to_rect);

// Fills `size` bytes with copies of `pattern`, the last of which may be cut.
void Repeat(std::span<const std::byte> pattern, std::byte* to, size_t size);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_RECT_H_
