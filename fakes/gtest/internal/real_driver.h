// POCL, or the ICD loader's devices, below a Rig.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_REAL_DRIVER_H_
#define CLRIG_FAKES_GTEST_INTERNAL_REAL_DRIVER_H_

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/gtest/rig.h"
#include "clrig/fakes/model/call_arguments.h"
#include "clrig/runtime/forwarding_api.h"

namespace clrig::internal {

// It refuses a simulator's handle, which a static variable may have kept, and on which a loader
// would crash.
class RealDriver final : public ForwardingApi {
 public:
  // Throws Error if there is no device.
  explicit RealDriver(Backend backend);

  // The platforms and their devices.
  const std::vector<const void*>& roots() const { return roots_; }

  // Says which devices got a queue since the last call, or else which did before.
  std::string TakeDevices();

#define CLRIG_DECLARE(Result, name, parameters, arguments) Result name parameters override;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE

 private:
  explicit RealDriver(std::unique_ptr<Api> driver);

  bool Admits(const CallArguments& call);

  std::unique_ptr<Api> driver_;
  std::vector<const void*> roots_;
  Mutex mutex_;
  std::set<std::string> used_ CLRIG_GUARDED_BY(mutex_);
  std::string latest_ CLRIG_GUARDED_BY(mutex_);
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_REAL_DRIVER_H_
