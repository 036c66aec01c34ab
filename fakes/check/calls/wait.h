// A call that blocks until commands have ended.

#ifndef CLRIG_FAKES_CHECK_CALLS_WAIT_H_
#define CLRIG_FAKES_CHECK_CALLS_WAIT_H_

#include <optional>

#include "fakes/check/state/checker_state.h"

namespace clrig::internal::check {

// It lives under the lock.
class Wait {
 public:
  // Before the call is forwarded. It flushes the commands' own queues.
  Wait(CheckerState& state, Commands commands);

  // With what the call has returned.
  void End(cl_int code);

 private:
  CheckerState& state_;
  Commands commands_;
  std::optional<Deadlocks::Waiting> waiting_;
};

// Whether a blocking call with this result has waited.
inline bool HasWaited(cl_int code) {
  return code == CL_SUCCESS || code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_CALLS_WAIT_H_
