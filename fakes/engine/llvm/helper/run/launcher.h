// Runs kernels on shared memory, and stops one that takes too long.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_LAUNCHER_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_LAUNCHER_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <vector>

#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "fakes/engine/llvm/helper/run/crew.h"
#include "fakes/engine/llvm/helper/run/executable.h"
#include "fakes/engine/llvm/helper/run/objects.h"
#include "fakes/engine/llvm/helper/run/runner.h"
#include "fakes/engine/llvm/helper/views.h"

namespace clrig::internal::helper {

// Lives as long as the process.
class Launcher {
 public:
  // A time limit of zero is none.
  Launcher(bool all_cores, std::chrono::milliseconds time_limit);

  // Throws std::runtime_error for what the engine cannot do.
  LaunchReply Run(Executable& program, const LaunchRequest& request);

  void Forget(const Extent& extent) { views_.Forget(extent); }

 private:
  bool WouldUseVectors(uint64_t launch);
  [[noreturn]] void Watch(std::chrono::milliseconds time_limit);

  std::vector<Runner> runners_;
  Crew crew_;
  Views views_;
  std::vector<View> mapped_;  // the present launch's
  Objects objects_;

  std::atomic<uint64_t> launches_ = 0;  // odd while one runs
  std::atomic<bool> is_checked_ = false;
  std::atomic<bool> has_rivals_ = false;

  // A launch cannot end while the watching thread holds the mutex, and so may compile.
  std::mutex ending_;
  Executable* program_ = nullptr;
  const LaunchRequest* request_ = nullptr;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_LAUNCHER_H_
