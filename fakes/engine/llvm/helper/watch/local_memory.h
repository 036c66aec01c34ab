// One thread's local memory: that of the arguments, and what the checks keep for all of it.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_LOCAL_MEMORY_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_LOCAL_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fakes/engine/llvm/helper/run/pages.h"
#include "fakes/engine/llvm/helper/watch/cells.h"
#include "fakes/engine/llvm/helper/watch/touch.h"

namespace clrig::internal::helper {

class LocalMemory {
 public:
  struct Piece {
    uint8_t* shadow() const { return reinterpret_cast<uint8_t*>(begin + ShadowDistance(size)); }

    std::byte* begin = nullptr;
    uint64_t size = 0;
    Cells cells{};

    // For each byte, if the group has stored any that is undefined. It is 0 for one never written.
    std::vector<uint32_t> tags{};
  };

  // `globals` has the addresses of the plan's variables.
  void Begin(const Scene& scene, const uint64_t* globals);

  // All is undefined again.
  void BeginGroup();

  // Global memory is much further from every piece.
  bool IsNear(uint64_t address) const;

  // Null unless the object is local memory.
  Piece* Find(uint64_t object) {
    const size_t number = object < Bounds::kFirstVariable
                              ? object
                              : object - Bounds::kFirstVariable + argument_count_;
    return number < numbers_.size() && numbers_[number] != 0 ? &pieces_[numbers_[number] - 1]
                                                             : nullptr;
  }

 private:
  std::vector<Piece> pieces_;
  std::vector<uint32_t>
      numbers_;  // of the pieces, from 1, for each argument and then each variable
  size_t argument_count_ = 0;
  Pages arguments_;
  Pages earlier_cells_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_LOCAL_MEMORY_H_
