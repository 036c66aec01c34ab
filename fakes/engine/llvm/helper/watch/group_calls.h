// What all work-items of a group must do alike: barriers, async copies and the waits for those.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_GROUP_CALLS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_GROUP_CALLS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fakes/engine/llvm/helper/watch/fault_log.h"
#include "fakes/engine/llvm/helper/watch/timeline.h"
#include "fakes/engine/llvm/helper/watch/touch.h"

namespace clrig::internal::helper {

// One for each thread.
class GroupCalls {
 public:
  using Arguments = std::array<uint64_t, 5>;

  GroupCalls(const Scene& scene, Timeline& timeline, FaultLog& log)
      : scene_(scene), timeline_(timeline), log_(log) {}

  void Clear();

  // Its last argument is an event or 0. Only the first work-item to come is to make the copy.
  struct Copy {
    uint64_t event;
    bool is_first;
  };
  Copy BeginCopy(uint32_t site, const Arguments& arguments);
  void WaitForCopy(uint32_t site, uint64_t event);
  void ComputeFences(uint32_t site, uint32_t fences);
  void CompareRounds(uint32_t site, Stop::Kind kind, uint64_t rounds);  // of the loops around it

  // `phases` are those of the sub-group that begins at `first`, and `lane` waits at the stop.
  void RequireAll(const Stop& stop, uint64_t first, std::span<const int32_t> phases, size_t lane);
  void NoteOtherArguments(const Stop& stop, uint64_t index, uint64_t other);

  // Whether others have begun the copy with that stamp, and this work-item has yet to reach it.
  bool IsAhead(Domain domain, uint64_t copy_stamp, uint64_t index) const;

  // When every work-item has stopped or ended. Returns the fence flags that were computed.
  uint32_t Settle(bool has_diverged) { return calls_.empty() ? 0 : SettleCalls(has_diverged); }

  // With the phase at which each work-item waits.
  void NoteDivergence(std::span<const int32_t> phases, bool is_endless);

  void EndGroup();

 private:
  struct Call {
    GroupCall kind;
    uint32_t site;
    Arguments arguments;
    uint64_t index;  // of the first work-item
    uint64_t event = 0;
  };

  // Returns the call that the work-item has made or should have, and whether it is the first.
  std::pair<Call&, bool> Arrive(GroupCall kind, uint32_t site, const Arguments& arguments);
  std::optional<uint32_t> SiteBefore(int32_t phase) const;
  uint32_t SettleCalls(bool has_diverged);
  void NoteDisagreement(const Call& call, uint64_t other, std::optional<uint32_t> other_site,
                        bool is_endless = false);

  const Scene& scene_;
  Timeline& timeline_;
  FaultLog& log_;
  std::vector<Call> calls_;     // since all last stopped
  std::vector<uint32_t> made_;  // how many of those, by each work-item
  uint64_t last_event_ = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_GROUP_CALLS_H_
