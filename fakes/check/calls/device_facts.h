// What the checker asks the table below it. Never call these under the checker's lock.

#ifndef CLRIG_FAKES_CHECK_CALLS_DEVICE_FACTS_H_
#define CLRIG_FAKES_CHECK_CALLS_DEVICE_FACTS_H_

#include <string>

#include "clrig/fakes/device/device_control.h"
#include "clrig/fakes/device/device_observer.h"
#include "clrig/fakes/report/build_log.h"
#include "clrig/runtime/api.h"
#include "fakes/check/rules/limits.h"
#include "fakes/check/state/objects.h"

namespace clrig::internal::check {

class DeviceFacts {
 public:
  explicit DeviceFacts(Api& table);

  // Null for a real driver, and for a device that serves another checker below this one.
  DeviceControl* device() const { return device_; }
  bool simulated() const { return device_ != nullptr; }
  uint32_t poison() const { return simulated() ? device_->poison() : 0; }

  // Fills in the name and the parameters, as far as the driver tells them.
  void Describe(cl_kernel raw, Kernel& kernel) const;

  // Fills in the type, the layout and the size.
  void Describe(cl_mem raw, Memory& image) const;

  // The line of a failed build's log that says most. Empty if there is none.
  report::BuildError FirstErrorOf(cl_program raw) const;

  LaunchLimits LimitsOf(cl_kernel kernel, cl_device_id device, size_t group_size) const;
  bool RequiresAGroupSize(cl_kernel kernel, cl_device_id device) const;

 private:
  Parameter ParameterOf(cl_kernel kernel, cl_uint index) const;

  Api& table_;
  DeviceControl* const device_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_CALLS_DEVICE_FACTS_H_
