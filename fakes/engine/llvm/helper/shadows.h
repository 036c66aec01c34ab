// What is kept beside a kernel's memory, for the machine code and the engine to share.
//
// A *shadow* has a bit for each bit of memory or of a value, which is set if that is undefined. A
// *tag* says why. A *cell* tells the race check who has last touched a few bytes.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_SHADOWS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_SHADOWS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "clrig/fakes/base/pages.h"
#include "clrig/fakes/engine/llvm/helper/protocol.h"

namespace clrig::internal::helper {

// Private and local memory is followed by its shadow. After that a private variable has one tag,
// and local memory has its cells. There is room for the fourth lane of the longest 3-vector.
inline uint64_t ShadowDistance(uint64_t size) { return RoundUp(size, 32); }

inline uint64_t LocalRoom(uint64_t size, unsigned cell_shift) {
  return 2 * ShadowDistance(size) + ((size >> cell_shift) + 1) * sizeof(uint64_t);
}

// Global memory has a table with an entry for each chunk: what to add to an address to find its
// shadow, or 0 until the engine has seen the chunk.
inline constexpr unsigned kChunkShift = 12;
inline constexpr uint64_t kChunkBytes = uint64_t{1} << kChunkShift;

struct ChunkShadow {
  std::array<uint8_t, kChunkBytes> bits{};
  uint32_t sole_tag = 0;  // of all that is undefined here, or 0 if only the engine can tell

  // The machine code may repeat the latest store of an undefined value, with its site and its tag.
  // It then sets a bit for each byte, and may write as many more as the widest value has.
  uint64_t latest_store = 0;
  std::array<uint8_t, kChunkBytes / 8 + 24> stored_bytes{};
};

inline uint64_t StoreKey(uint32_t site, uint32_t tag) { return uint64_t{site} << 32 | tag; }

// Tags from the first count in Plan::unset_variables, and from the second in the launch's causes.
inline constexpr uint32_t kFirstVariableTag = kFirstNewTag;
inline constexpr uint32_t kFirstCauseTag = kFirstNewTag + (kFirstNewTag >> 1);

// The pattern is aligned to addresses, as it is in the simulator's memory.
inline std::byte PoisonAt(uint32_t poison, const std::byte* address) {
  return static_cast<std::byte>(poison >>
                                reinterpret_cast<uintptr_t>(address) % sizeof(poison) * 8);
}

// The memories that barriers order separately. Their bits are the fence flags.
enum class Domain : uint32_t { kLocal, kGlobal, kImage };
inline constexpr size_t kDomains = 3;

inline uint32_t BitOf(Domain domain) { return 1U << static_cast<unsigned>(domain); }

// From its highest bits down, a cell has a stamp, the sites of a write and of a read with that
// stamp, each plus one or else zero, and flags. A stamp is a work-item at some time, and only grows
// from launch to launch, so old cells need no clearing.
namespace cell {

inline constexpr uint64_t kOthers = 7;      // how many earlier records the engine keeps elsewhere
inline constexpr uint64_t kSpecial = 8;     // more than a plain access; the engine must judge
inline constexpr uint64_t kOpen = 16;       // to reads of the same group, until its next barrier
inline constexpr uint64_t kOpenToAll = 32;  // to reads of other groups
inline constexpr uint64_t kLocked = 64;
inline constexpr uint64_t kLoneCopy = 128;  // an async copy's access is all that it holds
inline constexpr unsigned kReadShift = 8;

inline unsigned WriteShift(unsigned site_bits) { return kReadShift + site_bits; }
inline unsigned StampShift(unsigned site_bits) { return kReadShift + 2 * site_bits; }

}  // namespace cell

inline constexpr uint32_t kMostCellShift = 7;

// Each is a cell with nothing but a stamp. An epoch lasts until a barrier orders the Domain.
struct Clock {
  uint64_t floor;  // cells below it are empty
  uint64_t group_start;
  uint64_t epoch_start;
  uint64_t now;  // of the group's first work-item; the others' stamps follow

  uint64_t latest_copy;
  uint64_t oldest_copy;  // all below it have been waited for
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_SHADOWS_H_
