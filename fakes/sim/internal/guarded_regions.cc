#include "clrig/fakes/sim/internal/guarded_regions.h"

#include <utility>

#include "clrig/fakes/sim/internal/page_guard.h"

namespace clrig::internal::sim {

bool GuardedRegions::Admits(report::CallStack place) {
  constexpr uint64_t kAlways = 2048;
  constexpr uint64_t kOneIn = 61;  // a prime, so as not to fall in step with the program's loops
  const uint64_t count = ++maps_by_place_[place.id()];
  return (count <= kAlways || count % kOneIn == 0) && PageGuard::HasRoom();
}

void GuardedRegions::Quarantine(std::shared_ptr<Storage> region) {
  constexpr size_t kFewestRegions = 8;
  constexpr size_t kMostRegions = 256;
  constexpr size_t kMostBytes = size_t{64} << 20;
  unmapped_bytes_ += region->size();
  unmapped_.push_back(std::move(region));
  while (unmapped_.size() > kMostRegions ||
         (unmapped_.size() > kFewestRegions && unmapped_bytes_ > kMostBytes)) {
    unmapped_bytes_ -= unmapped_.front()->size();
    unmapped_.pop_front();
  }
}

}  // namespace clrig::internal::sim
