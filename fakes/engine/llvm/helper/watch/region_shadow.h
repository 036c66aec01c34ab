// Which bits of a region of global memory are undefined, during a launch.
//
// The request's list becomes a shadow one chunk at a time, as the kernel gets there, so a launch
// costs nothing for what it leaves alone. Chunks with nothing undefined all share one of zeros.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_REGION_SHADOW_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_REGION_SHADOW_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "fakes/engine/llvm/helper/shadows.h"
#include "fakes/engine/llvm/helper/views.h"
#include "fakes/engine/llvm/helper/watch/causes.h"

namespace clrig::internal::helper {

// Thread-safe, unless two threads race for the same bytes.
class RegionShadow {
 public:
  static size_t TableBytes(const View& view) {
    return (view.size >> kChunkShift) * sizeof(uint64_t);
  }

  // The table is all zero, and End leaves it so. `given` may be null.
  void Begin(const View& view, uint64_t* table, const UndefinedBytes* given);

  // `renamed` gives the reply's tag for one of the launch.
  void End(const Plan& plan, Causes& causes, const std::function<uint32_t(uint32_t)>& renamed,
           UndefinedBytes& reply);

  // What is defined and only read stays so, and needs no shadow.
  void MayChange() { may_change_ = true; }
  bool is_needed() const { return may_change_ || given_ != nullptr; }

  // As Bounds::shadow.
  uint64_t biased_table() const {
    return reinterpret_cast<uintptr_t>(table_) - (start_ >> kChunkShift) * sizeof(uint64_t);
  }

  // Copies the shadow. Returns the tag of its first undefined byte, or 0 if there is none.
  uint32_t Read(std::byte* memory, size_t size, uint8_t* shadow);

  // `shadow` is null for what is all defined. The machine code may repeat a store that has a
  // StoreKey.
  void Write(const std::byte* memory, size_t size, const uint8_t* shadow, uint32_t tag,
             uint64_t key);

 private:
  // The bytes that have one tag, if they are still undefined.
  struct Layer {
    uint32_t tag;
    std::array<uint8_t, kChunkBytes / 8> bytes{};
  };
  struct Chunk {
    ChunkShadow shadow;
    uint32_t latest_tag = 0;  // what the latest store has made of its value's
    std::vector<Layer> layers;
    size_t given_layers = 0;  // the first few are the request's
    size_t number = 0;
  };

  template <class Action>
  void ForEachChunk(const std::byte* memory, size_t size, const Action& action);
  Chunk* ChunkAt(size_t number);  // null if it is all defined
  Chunk* Visit(size_t number);
  Chunk& NewChunk(size_t number);
  void List(size_t number, const uint8_t* shadow) const;
  static void TakeRepeatedStores(Chunk& chunk);
  uint32_t TagAt(Chunk& chunk, size_t offset);
  static std::string MaskOf(const Chunk& chunk, const Layer& layer, const Plan& plan,
                            Causes& causes);
  static Layer& LayerOf(Chunk& chunk, uint32_t tag);

  uintptr_t start_ = 0;
  uint64_t* table_ = nullptr;
  const UndefinedBytes* given_ = nullptr;
  bool may_change_ = false;

  std::mutex mutex_;
  std::vector<size_t> visited_;
  std::deque<Chunk> chunks_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_REGION_SHADOW_H_
