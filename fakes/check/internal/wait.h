// A call that blocks until commands have ended.

#ifndef CLRIG_FAKES_CHECK_INTERNAL_WAIT_H_
#define CLRIG_FAKES_CHECK_INTERNAL_WAIT_H_

#include <optional>

#include "clrig/fakes/check/internal/model.h"

namespace clrig::internal::check {

// Both members need the lock.
class Wait {
 public:
  // Before the call is forwarded. It flushes the commands' own queues.
  Wait(Model& model, Commands commands);

  // With what the call has returned.
  void End(cl_int code);

 private:
  Model& model_;
  Commands commands_;
  std::optional<Deadlocks::Waiting> waiting_;
};

// Whether a blocking call with this result has waited.
inline bool HasWaited(cl_int code) {
  return code == CL_SUCCESS || code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_INTERNAL_WAIT_H_
