// Device memory as a host range, for the length of a scope.
//
//   {
//     clrig::Mapping<float> values = queue.Map(buffer);
//     std::ranges::fill(values, 1.0F);
//   }  // unmapped, and visible to every queue

#ifndef CLRIG_RUNTIME_MAPPING_H_
#define CLRIG_RUNTIME_MAPPING_H_

#include <span>
#include <type_traits>
#include <utility>

#include "clrig/runtime/geometry.h"
#include "clrig/runtime/transfer.h"

namespace clrig {

enum class MapAccess : cl_map_flags {
  kRead = CL_MAP_READ,  // the elements are const
  kReadWrite = CL_MAP_READ | CL_MAP_WRITE,
  kOverwrite = CL_MAP_WRITE_INVALIDATE_REGION,  // the old contents are not fetched
};

template <MapAccess kAccess, class T>
using MappedElement = std::conditional_t<kAccess == MapAccess::kRead, const T, T>;

namespace internal {

class MappedBytes {
 public:
  MappedBytes() = default;

  // `memory` is empty for SVM. It holds its references before the map, so that nothing can throw
  // between the map and Hold.
  MappedBytes(Handle<cl_command_queue> queue, Handle<cl_mem> memory)
      : queue_(std::move(queue)), memory_(std::move(memory)) {}

  MappedBytes(MappedBytes&& other) noexcept { Swap(other); }
  MappedBytes& operator=(MappedBytes&& other) noexcept {
    MappedBytes replaced(std::move(other));
    Swap(replaced);
    return *this;
  }
  ~MappedBytes();

  // `map` is empty after a blocking map.
  void Hold(void* pointer, Event map);

  const Event& map_event() const { return map_; }
  void* Get();
  void Unmap(const Sync& sync);

 private:
  void Swap(MappedBytes& other) noexcept;

  Handle<cl_command_queue> queue_;
  Handle<cl_mem> memory_;
  void* pointer_ = nullptr;
  Event map_;  // empty once the map is known to be complete
};

}  // namespace internal

// The first access waits for a non-blocking map. The destructor unmaps and waits for that. Only one
// thread at a time may use a mapping; the spans that it returns can be shared.
template <class T>
class [[nodiscard]] Mapping {
 public:
  Mapping() = default;
  Mapping(internal::MappedBytes bytes, size_t size) : bytes_(std::move(bytes)), size_(size) {}

  // All throw once the memory has been unmapped.
  T* data() const { return static_cast<T*>(bytes_.Get()); }
  T* begin() const { return data(); }
  T* end() const { return data() + size_; }
  T& operator[](size_t index) const { return data()[index]; }

  size_t size() const { return size_; }

  // Enqueues the unmap now, without waiting for it, and reports a failure as the destructor cannot.
  void Unmap(const Sync& sync = {}) { bytes_.Unmap(sync); }

 private:
  mutable internal::MappedBytes bytes_;
  size_t size_ = 0;
};

// A mapped part of an image, whose rows need not be adjacent. `Pixel` has the size of one pixel.
template <class Pixel>
class [[nodiscard]] ImageMapping {
 public:
  ImageMapping() = default;
  ImageMapping(internal::MappedBytes bytes, Region region, Pitches pitches)
      : bytes_(std::move(bytes)), region_(region), pitches_(pitches) {}

  // `y` and `z` count from the origin of the mapped box.
  std::span<Pixel> Row(size_t y = 0, size_t z = 0) const {
    if (y >= region_.height || z >= region_.depth) {
      throw Error("clrig::ImageMapping::Row", CL_INVALID_VALUE,
                  "the row lies outside the mapped region");
    }
    auto* const row = static_cast<std::byte*>(bytes_.Get()) + (z * pitches_.slice_bytes) +
                      (y * pitches_.row_bytes);
    return {reinterpret_cast<Pixel*>(row), region_.width};
  }

  const Region& region() const { return region_; }
  const Pitches& pitches() const { return pitches_; }

  void Unmap(const Sync& sync = {}) { bytes_.Unmap(sync); }

 private:
  mutable internal::MappedBytes bytes_;
  Region region_;
  Pitches pitches_;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_MAPPING_H_
