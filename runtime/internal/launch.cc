#include "clrig/runtime/internal/launch.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace clrig::internal {
namespace {

bool NeedsUpload(const HostBufferState& state) {
  return !*state.device_is_newer &&
         (state.flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0;
}

bool KernelMayWrite(const HostBufferState& state) { return (state.flags & CL_MEM_READ_ONLY) == 0; }

bool ComesBack(const LaunchPlan& plan, const HostBufferState& state) {
  return plan.copy_back && KernelMayWrite(state) &&
         (state.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0;
}

bool Overlap(std::span<const std::byte> a, std::span<const std::byte> b) {
  const std::less<> before;
  return before(a.data(), b.data() + b.size()) && before(b.data(), a.data() + a.size());
}

// The second copy-back would silently overwrite the first.
void RefuseOverlappingResults(const LaunchPlan& plan, const std::string& subject) {
  for (size_t i = 0; i < plan.buffers.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const HostBufferState& a = *plan.buffers[i];
      const HostBufferState& b = *plan.buffers[j];
      if (!ComesBack(plan, a) || !ComesBack(plan, b) || !Overlap(a.host, b.host)) continue;
      throw Error("clrig::BinaryRuntime::Launch", CL_INVALID_VALUE,
                  subject +
                      " has two buffers that would be copied back into the same host memory; "
                      "bind one buffer twice, or make the input CL_MEM_READ_ONLY");
    }
  }
}

void WaitFor(const PendingLaunch::Step& step, const std::string& subject) {
  cl_event event = step.event.get();
  const cl_int code = step.event.api().clWaitForEvents(1, &event);
  if (code == CL_SUCCESS) return;
  if (code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
    throw Error(step.call, step.event.Status(), subject + ", after the command was accepted");
  }
  FinishQueueOf(step.event);
  throw Error("clWaitForEvents", code, subject);
}

}  // namespace

std::exception_ptr PendingLaunch::Outcome() const {
  // What follows a failed command may still run, so every step is waited for.
  std::exception_ptr first;
  for (const Step& step : steps) {
    try {
      WaitFor(step, subject);
    } catch (...) {
      if (!first) first = std::current_exception();
    }
  }
  return first;
}

void PendingLaunch::DiscardResults() const {
  for (const DeviceIsNewer& device_is_newer : results) *device_is_newer = false;
}

Event EnqueueLaunch(const LaunchPlan& plan, const std::shared_ptr<PendingLaunch>& launch) {
  RefuseOverlappingResults(plan, launch->subject);

  // The first step waits for the buffers' earlier launches, which may be on other devices.
  std::vector<std::shared_ptr<const PendingLaunch>> earlier;
  WaitList after;
  for (const HostBufferState* state : plan.buffers) {
    auto last = state->last_launch.lock();
    if (last == nullptr || std::ranges::find(earlier, last) != earlier.end()) continue;
    after.Add(last->steps.back().event);
    earlier.push_back(std::move(last));
  }
  const auto add_step = [&](const char* call, Event event) {
    after = {event};
    launch->steps.push_back({call, std::move(event)});
  };

  for (const HostBufferState* state : plan.buffers) {
    if (NeedsUpload(*state)) {
      add_step("clEnqueueWriteBuffer",
               plan.queue.WriteAsync(state->buffer, state->host, {after}).Detach());
    } else if (state->last_queue != plan.queue.get()) {
      // Only then, since XRT overwrites a buffer that is there already with its stale host copy.
      Event migrated;
      plan.queue.Migrate({state->buffer}, 0, {after, &migrated});
      add_step("clEnqueueMigrateMemObjects", std::move(migrated));
    }
  }
  Event ran;
  plan.queue.Launch(plan.kernel, plan.range, {after, &ran});
  add_step("clEnqueueNDRangeKernel", ran);
  for (const HostBufferState* state : plan.buffers)
    launch->results.push_back(state->device_is_newer);
  // A read, because neither clFinish nor a migration must change host memory.
  for (const HostBufferState* state : plan.buffers) {
    if (!ComesBack(plan, *state)) continue;
    add_step("clEnqueueReadBuffer",
             plan.queue.ReadAsync(state->buffer, state->host, {after}).Detach());
  }
  plan.queue.Flush();

  for (HostBufferState* state : plan.buffers) {
    *state->device_is_newer = KernelMayWrite(*state) && !plan.copy_back;
    state->last_launch = launch;
    state->last_queue = plan.queue.get();
  }
  return ran;
}

}  // namespace clrig::internal
