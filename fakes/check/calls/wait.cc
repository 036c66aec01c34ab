#include "fakes/check/calls/wait.h"

#include <utility>

#include "fakes/check/rules/callbacks.h"
#include "fakes/check/rules/flushes.h"

namespace clrig::internal::check {

Wait::Wait(CheckerState& state, Commands commands) : state_(state), commands_(std::move(commands)) {
  state.mutex.IsHeld();
  const bool in_callback = CheckNotInCallback(state);
  for (const CommandPtr& command : commands_) {
    if (command->queue) Flush(*command->queue);
  }
  if (state.queues > 1) CheckFlushesForWait(commands_, state.reporter);
  waiting_ = state.deadlocks.Begin(commands_, in_callback);
}

void Wait::End(cl_int code) {
  state_.mutex.IsHeld();
  state_.deadlocks.End(waiting_);
  if (code == CL_SUCCESS) {
    state_.order.Finish(std::move(commands_), /*certain=*/true);
  } else if (HasWaited(code) || CheckerState::WasRefusedOnPurpose()) {
    state_.FinishFailed(std::move(commands_));
  }
}

}  // namespace clrig::internal::check
