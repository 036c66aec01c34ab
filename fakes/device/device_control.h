// What a wrapper can ask of a simulated device beyond the OpenCL calls. A real driver has none of
// it, so FindBelow<DeviceControl> also tells the two apart.

#ifndef CLRIG_FAKES_DEVICE_DEVICE_CONTROL_H_
#define CLRIG_FAKES_DEVICE_DEVICE_CONTROL_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "clrig/fakes/device/device_fault.h"
#include "clrig/fakes/device/device_listener.h"
#include "clrig/fakes/model/kernel_signature.h"
#include "clrig/fakes/model/memory_flags.h"
#include "clrig/runtime/opencl.h"

namespace clrig {

class Schedule;

namespace internal {

class DeviceObserver;

struct KernelDescription {
  std::string name{};
  std::vector<KernelParameter> parameters{};
  std::vector<std::string> argument_names{};  // none, or one for each parameter

  // The engine sees its every access, so a footprint that is asked for is exact.
  bool is_observed = false;

  // A guess from the source that a C++ body stands in for, whose atomics nothing can see.
  bool may_be_atomic = false;

  bool has_variables = false;  // its program has, on some device
};

// A program's variables on one device. A footprint numbers them after the kernel's parameters.
struct VariablesDescription {
  struct Variable {
    std::string name;
    uint64_t size;
    bool is_read_only;
  };

  uint64_t id = 0;  // launches with the same share them
  std::vector<Variable> variables{};
};

// Thread-safe. Its members take the device's lock, so no observer or listener may call them.
class DeviceControl {
 public:
  virtual ~DeviceControl() = default;

  // There is one observer at a time, since it decides what runs. Null for none.
  virtual void Observe(std::shared_ptr<DeviceObserver> observer) = 0;

  // Any number may listen. One that does not outlive the device must unsubscribe.
  virtual void Subscribe(DeviceListener& listener) = 0;
  virtual void Unsubscribe(DeviceListener& listener) = 0;

  // Whatever the build's options were. Empty for a handle that is not valid.
  virtual KernelDescription Describe(cl_kernel kernel) const = 0;

  // Empty if there are none, or if a handle is not valid. Throws std::bad_alloc.
  virtual VariablesDescription VariablesOf(cl_kernel kernel, cl_device_id device) const = 0;

  // What the options ask that a device of the program lacks. Empty if there is nothing.
  virtual std::string ObstacleTo(cl_program program, const char* options) const = 0;

  // Lets the context's next program from source be made and built for a device that takes only
  // binaries, as a vendor's tools would.
  virtual void CompileOffline(cl_context context) = 0;

  // Whether the device works on a copy of this CL_MEM_USE_HOST_PTR object.
  virtual bool WorksOnCopy(cl_mem memory) const = 0;

  virtual Copies CopiesOf(cl_mem memory) const = 0;

  // What new memory holds, repeated.
  virtual uint32_t poison() const = 0;

  // Tells the observer of stores beside regions that are still mapped. It waits for no command.
  virtual void CheckMappedRegions() = 0;

  // Runs all that can run. Returns whether there was anything.
  virtual bool RunPendingWork() = 0;

  // For the commands from now on. Neither schedule may have amendments.
  virtual void Reschedule(const Schedule& schedule) = 0;

  // The fault befalls the call with this serial number, and not those of its callbacks. It must be
  // withdrawn once the call has returned.
  virtual void Inject(uint64_t call, DeviceFault fault) = 0;
  virtual void Withdraw(uint64_t call) = 0;

  // What listeners hear as Failed and HitLimit. Each is returned once.
  virtual std::vector<std::string> TakeFailures() = 0;

  // Ends the device's threads and kernel bodies, which may call the wrappers until then.
  virtual void Stop() = 0;
};

}  // namespace internal
}  // namespace clrig

#endif  // CLRIG_FAKES_DEVICE_DEVICE_CONTROL_H_
