// The commands that may run now, and the schedule's choices among them.

#ifndef CLRIG_FAKES_SIM_SCHEDULE_READY_SET_H_
#define CLRIG_FAKES_SIM_SCHEDULE_READY_SET_H_

#include <cstdint>
#include <map>
#include <set>

#include "clrig/fakes/sim/schedule.h"
#include "fakes/sim/objects/objects.h"

namespace clrig::internal::sim {

class ReadySet {
 public:
  explicit ReadySet(const Schedule& schedule);

  void Add(Event& command);

  // To be called when something starts to wait for a command, ready or not.
  void Promote(const Event& command);

  // To be called when a command becomes rushed, ready or not.
  void Rush(const Event& command) { rushed_.insert(command.sequence); }

  // The next command to run while the host waits; null if nothing that it waits for is ready.
  Event* TakeForWait();
  bool HasWanted() const { return !wanted_.empty(); }

  // A command to run although nothing may be waiting for it; null to leave it at that.
  Event* TakeUnasked();

  // Null unless its sequence number is at most `through`.
  Event* TakeOldest(uint64_t through = UINT64_MAX);

  bool empty() const { return wanted_.empty() && unwanted_.empty(); }

  // How often the host must ask for a command's status before it runs.
  unsigned polls_to_run() const { return polls_to_run_; }

 private:
  using Pool = std::map<uint64_t, Event*>;  // by sequence number

  uint64_t Random(uint64_t bound);
  bool Hurries();
  Event* TakeRandom(Pool& pool);

  Schedule::Kind kind_;
  uint64_t random_state_;
  uint64_t hurry_ = 0;  // in sixteenths
  unsigned polls_to_run_ = 3;
  Pool wanted_;
  Pool unwanted_;
  std::set<uint64_t> rushed_;  // also some that are in neither pool
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_SCHEDULE_READY_SET_H_
