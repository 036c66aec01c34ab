// The pending launches of kernels that have streams. Only those can stop half-way, so only those
// ever find their compute unit taken.

#ifndef CLRIG_FAKES_SIM_SCHEDULE_STREAM_LAUNCHES_H_
#define CLRIG_FAKES_SIM_SCHEDULE_STREAM_LAUNCHES_H_

#include <cstdint>
#include <deque>
#include <map>
#include <utility>

#include "fakes/sim/objects/objects.h"

namespace clrig::internal::sim {

// Each member takes any pending command, and passes over those without streams.
class StreamLaunches {
 public:
  using Launches = std::map<uint64_t, Event*>;  // by sequence number

  void Submitted(Event& command);
  void Wanted(const Event& command) { unwanted_.erase(command.sequence); }

  // Once its prerequisites have ended. False if it must wait for its compute unit, which takes
  // launches in the order that they come here.
  bool Admit(Event& command);

  void Suspend(Event& command) { suspended_.emplace(command.sequence, &command); }
  bool HasSuspended() const { return !suspended_.empty(); }
  Launches TakeSuspended() { return std::exchange(suspended_, {}); }

  // False if it was not suspended.
  bool TakeSuspended(const Event& command) { return suspended_.erase(command.sequence) > 0; }

  // The suspended launch that has the command's compute unit, which may be the command. Or null.
  Event* SuspendedOnUnitOf(const Event& command) const;

  // While something waits for one of these launches, any other may be what it needs.
  bool HasUnwantedPartners() const { return !unwanted_.empty() && unwanted_.size() < pending_; }
  Launches TakeUnwanted() { return std::exchange(unwanted_, {}); }

  // Returns the launch whose turn has come, if any.
  Event* Retire(const Event& command);

  // Others may then wait in vain, through no mistake of the host's.
  bool has_failed_on_purpose() const { return has_failed_on_purpose_; }

 private:
  std::map<const engine::ComputeUnit*, std::deque<Event*>> lines_;  // the first has the unit
  Launches unwanted_;
  Launches suspended_;
  size_t pending_ = 0;
  bool has_failed_on_purpose_ = false;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_SCHEDULE_STREAM_LAUNCHES_H_
