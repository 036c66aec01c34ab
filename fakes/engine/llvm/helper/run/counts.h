// Takes what a launch has counted for coverage out of its machine code.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_COUNTS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_COUNTS_H_

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "clrig/fakes/coverage/program_map.h"
#include "fakes/engine/llvm/helper/run/executable.h"

namespace clrig::internal::helper {

// Sums them over the threads, and leaves zeros for the next launch.
inline std::vector<coverage::Tally> TakeCounts(const LoadedKernel& kernel) {
  std::vector<coverage::Tally> tallies;
  for (size_t i = 0; i < kernel.plan.counters.size(); ++i) {
    uint64_t count = 0;
    for (const LoadedCode& copy : kernel.copies) {
      std::byte* const counts =
          reinterpret_cast<std::byte*>(copy.state) + CountsOffset(kernel.plan);
      count += std::exchange(reinterpret_cast<uint64_t*>(counts)[i], 0);
    }
    if (count > 0) tallies.push_back({kernel.plan.counters[i], count});
  }
  return tallies;
}

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_COUNTS_H_
