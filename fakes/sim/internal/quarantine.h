// Keeps the latest unmapped regions, so that their addresses stay guarded and are not used again.

#ifndef CLRIG_FAKES_SIM_INTERNAL_QUARANTINE_H_
#define CLRIG_FAKES_SIM_INTERNAL_QUARANTINE_H_

#include <cstddef>
#include <deque>
#include <memory>
#include <utility>

#include "clrig/fakes/sim/internal/storage.h"

namespace clrig::internal::sim {

class Quarantine {
 public:
  void Add(std::shared_ptr<Storage> region) {
    bytes_ += region->size();
    regions_.push_back(std::move(region));
    while (regions_.size() > kMostRegions ||
           (regions_.size() > kFewestRegions && bytes_ > kMostBytes)) {
      bytes_ -= regions_.front()->size();
      regions_.pop_front();
    }
  }

 private:
  static constexpr size_t kFewestRegions = 8;
  static constexpr size_t kMostRegions = 256;
  static constexpr size_t kMostBytes = size_t{64} << 20;

  std::deque<std::shared_ptr<Storage>> regions_;
  size_t bytes_ = 0;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_QUARANTINE_H_
