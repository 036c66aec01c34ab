// What the checker asks the table below it. Never call these under the checker's lock.

#ifndef CLRIG_FAKES_CHECK_CALLS_DEVICE_FACTS_H_
#define CLRIG_FAKES_CHECK_CALLS_DEVICE_FACTS_H_

#include <memory>

#include "clrig/fakes/device/device_observer.h"
#include "clrig/runtime/api.h"
#include "fakes/check/rules/limits.h"
#include "fakes/check/state/objects.h"

namespace clrig {

class Simulator;

namespace internal::check {

class DeviceFacts {
 public:
  explicit DeviceFacts(Api& table);

  // Whether a simulator answers, also through ForwardingApis.
  bool simulated() const { return simulator_ != nullptr; }
  uint32_t poison() const;  // 0 for a real driver
  void Observe(std::shared_ptr<DeviceObserver> observer) const;

  // Fills in the name and the parameters, as far as the driver tells them.
  void Describe(cl_kernel raw, Kernel& kernel) const;

  // Fills in the type, the layout and the size.
  void Describe(cl_mem raw, Memory& image) const;

  // False only where the device certainly works on a copy of a CL_MEM_USE_HOST_PTR object.
  bool MayUseHostMemory(cl_mem raw) const;

  // What the options ask that a simulated device of the program lacks. Empty if there is nothing.
  std::string ObstacleTo(cl_program raw, const char* options) const;

  // The line of a failed build's log that says most. Empty if there is none.
  std::string FirstErrorOf(cl_program raw) const;

  // Has the simulator run all that it can. Returns whether there was anything.
  bool RunPendingWork() const;

  LaunchLimits LimitsOf(cl_kernel kernel, cl_device_id device, size_t group_size) const;

 private:
  Parameter ParameterOf(cl_kernel kernel, cl_uint index) const;

  Api& table_;
  Simulator* simulator_ = nullptr;
};

}  // namespace internal::check
}  // namespace clrig

#endif  // CLRIG_FAKES_CHECK_CALLS_DEVICE_FACTS_H_
