// The bytes of one object that a launch has touched, with a Plane for each kind of access.
//
// A mark is a whole byte, so that setting one is a plain store, on any number of threads.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_MARKS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_MARKS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

class Marks {
 public:
  Marks() = default;

  // `kinds` has a bit for each Access that may come.
  Marks(uint64_t object_size, unsigned shift, uint32_t kinds)
      : size_(object_size), shift_(shift), kinds_(kinds) {}

  explicit operator bool() const { return kinds_ != 0; }
  const std::array<Plane, kAccessKinds>& planes() const { return planes_; }

  // It needs this many bytes, all zero, before it can be used.
  size_t MemoryNeeded() const;
  void Place(std::byte* memory);

  // The bytes must be inside the object, and at least one.
  void Set(Access access, uint64_t offset, uint64_t size) const {
    const Plane& plane = planes_[static_cast<size_t>(access)];
    const uint64_t first = offset >> shift_;
    const uint64_t last = (offset + size - 1) >> shift_;
    if (first == last) {
      plane.marks[first] = 1;
    } else {
      std::memset(plane.marks + first, 1, last - first + 1);
    }
    for (uint64_t chunk = first >> kSummaryShift; chunk <= last >> kSummaryShift; ++chunk)
      plane.summary[chunk] = 1;
  }

  // Whether any of these bytes had an access for which `is_meant` holds.
  bool Has(bool (*is_meant)(Access), uint64_t offset, uint64_t size) const;

  // Adds what was touched to `footprint`, unless that is null, and leaves all zero again.
  void Take(uint64_t argument, std::vector<Touched>* footprint) const;

 private:
  size_t Chunks() const { return (size_ >> shift_ >> kSummaryShift) + 1; }

  uint64_t size_ = 0;
  unsigned shift_ = 0;
  uint32_t kinds_ = 0;
  std::array<Plane, kAccessKinds> planes_{};
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_MARKS_H_
