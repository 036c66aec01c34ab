#include "clrig/fakes/check/internal/wait.h"

#include <utility>

#include "clrig/fakes/check/internal/callbacks.h"
#include "clrig/fakes/check/internal/flushes.h"

namespace clrig::internal::check {

Wait::Wait(Model& model, Commands commands) : model_(model), commands_(std::move(commands)) {
  const bool in_callback = CheckNotInCallback(model);
  for (const CommandPtr& command : commands_) {
    if (command->queue) Flush(*command->queue);
  }
  if (model.queues > 1) CheckFlushesForWait(commands_, model.reporter);
  waiting_ = model.deadlocks.Begin(commands_, in_callback);
}

void Wait::End(cl_int code) {
  model_.deadlocks.End(waiting_);
  if (code == CL_SUCCESS) {
    model_.order.Finish(std::move(commands_), /*certain=*/true);
  } else if (HasWaited(code) || Model::WasRefusedOnPurpose()) {
    model_.FinishFailed(std::move(commands_));
  }
}

}  // namespace clrig::internal::check
