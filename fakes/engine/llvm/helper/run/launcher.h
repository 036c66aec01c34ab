// Runs kernels on shared memory.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_LAUNCHER_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_LAUNCHER_H_

#include <chrono>
#include <optional>
#include <span>
#include <vector>

#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "fakes/engine/llvm/helper/run/crew.h"
#include "fakes/engine/llvm/helper/run/executable.h"
#include "fakes/engine/llvm/helper/run/objects.h"
#include "fakes/engine/llvm/helper/run/runner.h"
#include "fakes/engine/llvm/helper/run/watchdog.h"
#include "fakes/engine/llvm/helper/views.h"

namespace clrig::internal::helper {

// With all cores or a time limit, it must live as long as the process.
class Launcher {
 public:
  // A time limit of zero is none.
  Launcher(bool all_cores, std::chrono::milliseconds time_limit);

  // Throws std::runtime_error for what the engine cannot do. Only an HLS kernel has a compute unit.
  LaunchReply Run(Executable& program, const LaunchRequest& request,
                  std::optional<uint32_t> compute_unit = std::nullopt);

  // For a launch that has paused in its one thread: before it goes on, and for its faults and text
  // so far.
  void GoOn();
  void TakeNews(LaunchReply& reply);
  std::vector<SeenFault> FaultsSoFar() { return runners_[0].inspector().log().faults(); }

  Watchdog& watchdog() { return watchdog_; }

  void Forget(const Extent& extent);

 private:
  static std::vector<SeenFault> TakeFaults(std::span<Runner> runners, const Order& order);

  std::vector<Runner> runners_;
  Crew crew_;
  Views views_;
  std::vector<View> mapped_;  // the present launch's
  Objects objects_;
  GlobalWatch watch_;
  Watchdog watchdog_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_LAUNCHER_H_
