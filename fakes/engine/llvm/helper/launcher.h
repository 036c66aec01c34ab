// Runs kernels on shared memory, and stops one that takes too long.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_LAUNCHER_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_LAUNCHER_H_

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "fakes/engine/llvm/helper/pocl.h"
#include "fakes/engine/llvm/helper/views.h"

namespace clrig::internal::helper {

// Lives as long as the process.
class Launcher {
 public:
  Launcher(const Pocl& pocl, bool all_cores, std::chrono::milliseconds shortest_limit);

  // Returns what the kernel printed. Throws std::runtime_error for what POCL cannot do.
  std::string Run(cl_kernel kernel, const LaunchRequest& request);

  void Forget(const Extent& extent) { views_.Forget(extent); }

 private:
  void RequireWithinLimits(const LaunchRequest& request) const;
  void SetArgument(cl_kernel kernel, cl_uint index, const LaunchArgument& argument);
  cl_mem NewImage(const ImageInfo& info, std::byte* pixels, size_t size);
  cl_int Execute(cl_kernel kernel, const LaunchRequest& request);
  [[noreturn]] void Watch(std::chrono::milliseconds shortest_limit);

  const Pocl& pocl_;
  const cl_icd_dispatch& cl_;
  const bool all_cores_;
  const size_t max_group_size_;
  const cl_ulong max_local_bytes_;
  Views views_;

  // The present launch's.
  std::vector<View> mapped_;
  std::vector<Owned<cl_mem>> images_;
  std::vector<Owned<cl_sampler>> samplers_;

  std::mutex mutex_;
  std::chrono::milliseconds time_limit_{};  // guarded by mutex_
  uint64_t launches_ = 0;                   // guarded by mutex_
  bool launching_ = false;                  // guarded by mutex_
  cl_event event_ = nullptr;                // set by POCL while `launching_`; released under mutex_
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_LAUNCHER_H_
