// One launch of a BinaryRuntime: uploads, the kernel, and copy-back.

#ifndef CLRIG_RUNTIME_INTERNAL_LAUNCH_H_
#define CLRIG_RUNTIME_INTERNAL_LAUNCH_H_

#include <exception>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "clrig/runtime/queue.h"

namespace clrig::internal {

// The commands of a launch that may not have ended. It holds no buffer: the driver keeps those
// alive for as long as it needs them.
struct PendingLaunch {
  // Blocks until the launch has ended. Returns what went wrong with it, if anything.
  std::exception_ptr Outcome() const;

  struct Step {
    const char* call;
    Event event;
  };

  std::string subject;
  std::vector<Step> steps;  // each waits for the one before
};

struct HostBufferState {
  Buffer<std::byte> buffer;
  std::span<std::byte> host;  // never written through if `flags` has CL_MEM_READ_ONLY
  cl_mem_flags flags = 0;
  cl_context context = nullptr;

  // Both are guarded by the runtime's kernel_mutex.
  bool device_is_newer = false;
  std::weak_ptr<const PendingLaunch> last_launch{};
};

struct LaunchPlan {
  const Queue& queue;
  const Kernel& kernel;
  const NDRange& range;
  std::span<HostBufferState* const> buffers;
  bool copy_back;
};

// Enqueues and flushes the commands, without blocking. If it throws, some may be in the queue.
// Returns the kernel's event.
Event EnqueueLaunch(const LaunchPlan& plan, const std::shared_ptr<PendingLaunch>& launch);

}  // namespace clrig::internal

#endif  // CLRIG_RUNTIME_INTERNAL_LAUNCH_H_
