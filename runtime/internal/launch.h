// One launch of a BinaryRuntime: uploads, the kernel, and copy-back.

#ifndef CLRIG_RUNTIME_INTERNAL_LAUNCH_H_
#define CLRIG_RUNTIME_INTERNAL_LAUNCH_H_

#include <atomic>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "clrig/runtime/queue.h"

namespace clrig::internal {

// Whether a buffer's next launch must keep the device's contents and ignore the host's.
using DeviceIsNewer = std::shared_ptr<std::atomic<bool>>;

// The commands of a launch that may not have ended. It holds no buffer: the driver keeps those
// alive for as long as it needs them.
struct PendingLaunch {
  // Blocks until the launch has ended. Returns what went wrong with it, if anything.
  std::exception_ptr Outcome() const;

  // For a launch that has failed, and so left its buffers undefined on the device.
  void DiscardResults() const;

  struct Step {
    const char* call;
    Event event;
  };

  std::string subject;
  std::vector<Step> steps;  // each waits for the one before
  std::vector<DeviceIsNewer> results;
};

struct HostBufferState {
  Buffer<std::byte> buffer;
  std::span<std::byte> host;  // never written through if `flags` has CL_MEM_READ_ONLY
  cl_mem_flags flags = 0;
  cl_context context = nullptr;

  DeviceIsNewer device_is_newer = std::make_shared<std::atomic<bool>>(false);
  std::weak_ptr<const PendingLaunch> last_launch{};  // guarded by the runtime's kernel_mutex
  cl_command_queue last_queue = nullptr;             // of that launch, and guarded likewise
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
