// A run of elements in a Buffer or an SvmBuffer.
//
//   queue.Fill(buffer.Slice(16, 4), 0);

#ifndef CLRIG_RUNTIME_SLICE_H_
#define CLRIG_RUNTIME_SLICE_H_

#include <cstddef>

#include "clrig/runtime/opencl.h"

namespace clrig {
namespace internal {

struct BufferBytes {
  cl_mem buffer;
  size_t offset;
  size_t size;
};

struct SvmBytes {
  void* pointer;
  size_t size;
};

// Throws Error unless `count` elements from `first` lie within `size`.
void CheckSlice(size_t first, size_t count, size_t size);

}  // namespace internal

// Borrows its buffer.
template <class T, class Bytes>
class DeviceSlice {
 public:
  using value_type = T;

  explicit DeviceSlice(Bytes bytes) : bytes_(bytes) {}

  size_t size() const { return bytes_.size / sizeof(T); }
  Bytes bytes() const { return bytes_; }

 private:
  Bytes bytes_;
};

// A Buffer, an SvmBuffer, or a slice of either.
template <class Range>
concept DeviceRange = requires(const Range& range) {
  typename Range::value_type;
  range.bytes();
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_SLICE_H_
