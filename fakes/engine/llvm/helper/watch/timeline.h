// One thread's stamps: which work-item each stands for, and what barriers have put before what.
//
// A stamp is a tick, then the thread, then the work-item's index in its group. A new tick comes
// with each group, and with each event that may order accesses.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_TIMELINE_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_TIMELINE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fakes/engine/llvm/helper/watch/touch.h"

namespace clrig::internal::helper {

// How an earlier access stands to the present one.
enum class Relation {
  kOwn,      // since the last barrier: by the same work-item, or before its sub-group's barrier
  kOrdered,  // by a barrier, or by the wait for a copy
  kAcrossWait,
  kSameGroup,
  kOtherGroup,
};

class Timeline {
 public:
  explicit Timeline(const Scene& scene) : scene_(scene) {}

  // `floor` is above every cell of earlier launches.
  void Begin(uint64_t floor, size_t thread, size_t threads);

  // `position` is the group's in the launch's order.
  void BeginGroup(uint64_t position);
  void EndGroup();
  void PassBarrier(uint32_t fences);
  void PassSubGroupBarrier(uint64_t index, uint32_t fences);
  void PassWait();

  // Returns the new time, which is above all stamps so far.
  uint64_t Tick(Domain domain);

  // A copy has a stamp of its own, which no barrier orders until it is waited for.
  struct Copy {
    std::array<uint64_t, 2> stamps;  // for local and global memory
    uint64_t event;
    uint32_t site;
  };
  void BeginCopy(uint64_t event, uint32_t site);
  bool EndCopies(uint64_t event);  // returns whether there were any
  const std::vector<Copy>& copies() const { return copies_; }

  const Clock& clock(Domain domain) const {
    return scene_.state->clocks[static_cast<size_t>(domain)];
  }
  uint64_t StampOf(Domain domain, uint64_t index, bool is_copy) const {
    return is_copy ? clock(domain).latest_copy : clock(domain).now + (index << index_shift_);
  }
  uint64_t IndexIn(uint64_t stamp) const {
    return (stamp & ((uint64_t{1} << thread_shift_) - 1)) >> index_shift_;
  }
  size_t ThreadIn(uint64_t stamp) const { return (stamp & (tick_ - 1)) >> thread_shift_; }
  bool IsOfGroup(Domain domain, uint64_t stamp) const {
    return stamp >= clock(domain).group_start && ThreadIn(stamp) == thread_;
  }

  // The stamps of that work-item's sub-group below this come before all that it does now.
  uint64_t SubGroupEpoch(Domain domain, uint64_t index) const {
    if (sub_group_epochs_.empty()) return 0;
    return sub_group_epochs_[scene_.SubGroupOf(index)][static_cast<size_t>(domain)];
  }
  bool IsOfSubGroup(uint64_t stamp, uint64_t index) const {
    return scene_.SubGroupOf(IndexIn(stamp)) == scene_.SubGroupOf(index);
  }

  uint64_t AfterNow(Domain domain) const { return clock(domain).now + tick_; }

  Relation RelationOf(Domain domain, uint64_t stamp, bool was_copy, uint64_t index,
                      bool is_copy) const;

  // Whether a barrier of this epoch has lacked the flag.
  bool HasLooseBarrier(Domain domain) const { return (loose_ & BitOf(domain)) != 0; }

  // For a stamp of this thread that is not of local memory, once its group has ended.
  uint64_t PositionOf(uint64_t stamp) const;

  // Above all of its stamps. It is the greatest number once they have run out.
  uint64_t ceiling() const { return is_exhausted_ ? UINT64_MAX : next_[1]; }
  bool is_exhausted() const { return is_exhausted_; }

 private:
  // Groups that follow each other, and take equally long.
  struct Groups {
    uint64_t start;
    uint64_t length;
    uint64_t first_position;
    uint64_t count;
  };

  Clock& ClockOf(Domain domain) { return scene_.state->clocks[static_cast<size_t>(domain)]; }
  void RaiseLocalFloor();

  const Scene& scene_;
  unsigned index_shift_ = 0;
  unsigned thread_shift_ = 0;
  uint64_t tick_ = 1;
  size_t thread_ = 0;
  std::array<uint64_t, 2> next_{};  // for local memory, and for all other
  bool is_exhausted_ = false;

  uint64_t position_ = 0;
  std::vector<Groups> groups_;
  std::array<uint64_t, kDomains> last_wait_{};
  std::vector<std::array<uint64_t, kDomains>> sub_group_epochs_;  // if it has such barriers
  uint32_t loose_ = 0;
  std::vector<Copy> copies_;  // those not waited for, the oldest first
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_TIMELINE_H_
