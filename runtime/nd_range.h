// The work-items of a launch.
//
//   queue.Launch(kernel, 1024);
//   queue.Launch(kernel, clrig::NDRange(640, 480).WithLocal({16, 16}).WithOffset({0, 8}));

#ifndef CLRIG_RUNTIME_ND_RANGE_H_
#define CLRIG_RUNTIME_ND_RANGE_H_

#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>

#include "clrig/runtime/opencl.h"

namespace clrig {

class NDRange {
 public:
  // One work-item.
  NDRange() = default;
  NDRange(size_t x) : global_{x, 1, 1} {}  // NOLINT(google-explicit-constructor)
  NDRange(size_t x, size_t y) : dimensions_(2), global_{x, y, 1} {}
  NDRange(size_t x, size_t y, size_t z) : dimensions_(3), global_{x, y, z} {}

  // Throws Error unless there are 1 to 3 sizes.
  explicit NDRange(std::span<const size_t> global);

  // Each throws Error unless there is one value for each dimension.
  [[nodiscard]] NDRange WithLocal(std::span<const size_t> local) const;
  [[nodiscard]] NDRange WithOffset(std::span<const size_t> offset) const;
  [[nodiscard]] NDRange WithLocal(std::initializer_list<size_t> local) const {
    return WithLocal(std::span(local));
  }
  [[nodiscard]] NDRange WithOffset(std::initializer_list<size_t> offset) const {
    return WithOffset(std::span(offset));
  }

  cl_uint dimensions() const { return dimensions_; }
  bool has_local() const { return has_local_; }
  bool has_offset() const { return has_offset_; }

  // As in a kernel, the sizes past the last dimension are 1 and the offsets 0.
  const std::array<size_t, 3>& global() const { return global_; }
  const std::array<size_t, 3>& local() const { return local_; }
  const std::array<size_t, 3>& offset() const { return offset_; }

  // The number of work-items. Throws Error if size_t cannot hold it.
  size_t size() const;

  // "640 x 480 in groups of 16 x 16"
  std::string ToString() const;

  friend bool operator==(const NDRange&, const NDRange&) = default;

 private:
  void CopyDimensions(std::span<const size_t> from, std::array<size_t, 3>& to) const;

  cl_uint dimensions_ = 1;
  bool has_local_ = false;
  bool has_offset_ = false;
  std::array<size_t, 3> global_ = {1, 1, 1};
  std::array<size_t, 3> local_ = {1, 1, 1};
  std::array<size_t, 3> offset_ = {0, 0, 0};
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_ND_RANGE_H_
