// Where the race check keeps its records of one piece of memory.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_CELLS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_CELLS_H_

#include <cstddef>
#include <cstdint>

#include "fakes/engine/llvm/helper/shadows.h"

namespace clrig::internal::helper {

struct Cells {
  static constexpr size_t kMostRecords = 6;

  // For `earlier`, in pages that cost nothing until they are written.
  static size_t EarlierBytes(size_t count) { return (kMostRecords - 1) * count * sizeof(uint64_t); }

  explicit operator bool() const { return latest != nullptr; }

  // `age` counts from 1.
  uint64_t& Earlier(size_t number, size_t age) const { return earlier[(age - 1) * count + number]; }

  uintptr_t start = 0;  // the address for which the first stands
  unsigned shift = 0;
  Domain domain = Domain::kLocal;
  size_t count = 0;
  uint64_t* latest = nullptr;
  uint64_t* earlier = nullptr;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_CELLS_H_
