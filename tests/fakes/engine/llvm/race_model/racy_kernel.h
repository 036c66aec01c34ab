// Random kernels that share memory among their work-items, and their races by brute force.

#ifndef CLRIG_TESTS_FAKES_ENGINE_LLVM_RACE_MODEL_RACY_KERNEL_H_
#define CLRIG_TESTS_FAKES_ENGINE_LLVM_RACE_MODEL_RACY_KERNEL_H_

#include <compare>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "clrig/runtime/nd_range.h"

namespace clrig::test {

// Its arguments are two global buffers and a local one of this size, and a buffer with a `uint` for
// each work-item.
inline constexpr size_t kRacyBytes = 4096;

struct RacyKernel {
  struct Side {
    friend auto operator<=>(const Side&, const Side&) = default;

    int line;
    size_t work_item;  // its global ID, in rows
  };

  // What was done to a kernel that had no race. It need not lead to one.
  enum class Flaw { kNone, kBarrierRemoved, kAccessAdded };

  std::string name;
  std::string source;
  NDRange range;
  Flaw flaw = Flaw::kNone;
  bool has_atomics = false;
  std::set<std::pair<Side, Side>> races;  // each with the lesser side first
};

RacyKernel GenerateRacyKernel(uint64_t seed);

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_ENGINE_LLVM_RACE_MODEL_RACY_KERNEL_H_
