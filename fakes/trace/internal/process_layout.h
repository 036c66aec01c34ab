// One process's calls as lanes, slices and arrows.

#ifndef CLRIG_FAKES_TRACE_INTERNAL_PROCESS_LAYOUT_H_
#define CLRIG_FAKES_TRACE_INTERNAL_PROCESS_LAYOUT_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "clrig/fakes/trace/log_reader.h"
#include "clrig/fakes/trace/timeline.h"

namespace clrig::internal::trace {

class ProcessLayout {
 public:
  // Adds them to `timeline`, for the last of its processes, and moves its end.
  ProcessLayout(const ProcessLog& log, Timeline& timeline);

  // The commands that did not end, which have no times yet.
  const std::vector<size_t>& unfinished() const { return unfinished_; }

  // The command or the user event, if that is what a finding means, or else the call.
  std::optional<size_t> SliceOf(const Finding& finding, const Finding::Call& call) const;

 private:
  struct Queue {
    size_t lane = 0;
    std::optional<size_t> barrier;
    std::set<size_t> open;                // when these have ended, all its commands have
    std::optional<int64_t> clock_offset;  // from the device's time to the host's
  };

  void AddLanes();
  void AddGap();
  size_t AddCall(const Call& call);
  size_t AddCommand(const Call& call, size_t call_slice);
  void AddUserEvent(const Call& call, size_t call_slice);
  void SetUserEvent(const Call& call, size_t call_slice);
  void Order(const Call& call, size_t command);
  void AddHostWaits(const Call& call, size_t call_slice);

  size_t Add(Slice slice);
  size_t SiteOf(const Began& call);
  std::vector<size_t> EventsOf(const Call& call) const;

  const ProcessLog& log_;
  Timeline& timeline_;
  uint64_t end_ = 0;

  std::map<uint32_t, size_t> thread_lanes_;
  std::optional<size_t> user_event_lane_;
  size_t user_events_ = 0;
  std::map<uint32_t, Queue> queues_;
  std::unordered_map<uint64_t, size_t> sites_;   // by stack, or by line
  std::unordered_map<uint64_t, size_t> calls_;   // slices, by serial number
  std::unordered_map<uint64_t, size_t> events_;  // of commands and user events
  std::vector<size_t> unfinished_;
};

}  // namespace clrig::internal::trace

#endif  // CLRIG_FAKES_TRACE_INTERNAL_PROCESS_LAYOUT_H_
