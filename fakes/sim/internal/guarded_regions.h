// Bounds what it costs to guard mapped regions. Needs the driver's lock.

#ifndef CLRIG_FAKES_SIM_INTERNAL_GUARDED_REGIONS_H_
#define CLRIG_FAKES_SIM_INTERNAL_GUARDED_REGIONS_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <unordered_map>

#include "clrig/fakes/report/internal/call_stack.h"
#include "clrig/fakes/sim/internal/storage.h"

namespace clrig::internal::sim {

class GuardedRegions {
 public:
  // Whether to guard the next map from this place. A guard takes several system calls, so a place
  // that has mapped many times is only sampled.
  bool Admits(report::CallStack place);

  // Keeps an unmapped region for a while, so that its address stays guarded and is not used again.
  void Quarantine(std::shared_ptr<Storage> region);

 private:
  std::unordered_map<uintptr_t, uint64_t> maps_by_place_;
  std::deque<std::shared_ptr<Storage>> unmapped_;
  size_t unmapped_bytes_ = 0;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_GUARDED_REGIONS_H_
