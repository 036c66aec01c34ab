// The elements of an hls::stream, with their shadows.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_FIFO_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_FIFO_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "clrig/fakes/engine/llvm/helper/observations.h"
#include "fakes/engine/llvm/helper/shadows.h"

namespace clrig::internal::helper {

// Each element is given as a private variable, which has a shadow and a tag beside it if the code
// `has_shadows`.
class Fifo {
 public:
  size_t size() const { return size_; }
  size_t element_size() const { return element_size_; }

  void Push(const std::byte* element, size_t size, bool has_shadows) {
    element_size_ = size;
    const size_t room = RoomFor(size, has_shadows);
    if (begin_ > bytes_.size() / 2) {
      bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<ptrdiff_t>(begin_));
      begin_ = 0;
    }
    bytes_.insert(bytes_.end(), element, element + room);
    ++size_;
  }

  void Pop(std::byte* element, bool has_shadows) {
    const size_t room = RoomFor(element_size_, has_shadows);
    std::memcpy(element, &bytes_[begin_], room);
    begin_ += room;
    --size_;
  }

  // Of an element with a shadow. Null if it is all defined.
  static uint32_t* TagOf(std::byte* element, size_t size) {
    const std::byte* const shadow = element + ShadowDistance(size);
    if (std::all_of(shadow, shadow + size, [](std::byte each) { return each == std::byte{0}; }))
      return nullptr;
    return reinterpret_cast<uint32_t*>(element + 2 * ShadowDistance(size));
  }

  // A tag means nothing to another kernel. So all that is undefined in a stream between two is put
  // down to the latest such cause, which is kept here with its tag.
  UndefinedCause cause;
  uint32_t cause_tag = 0;

  uint32_t write_site = 0;  // the latest

 private:
  static size_t RoomFor(size_t size, bool has_shadows) {
    return has_shadows ? 2 * ShadowDistance(size) + sizeof(uint32_t) : size;
  }

  std::vector<std::byte> bytes_;
  size_t begin_ = 0;
  size_t size_ = 0;
  size_t element_size_ = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_FIFO_H_
