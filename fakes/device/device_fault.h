// What goes wrong inside a real device, as opposed to a call that merely returns an error. A fault
// injector above the simulator orders one for the call that it is about to pass on.

#ifndef CLRIG_FAKES_DEVICE_DEVICE_FAULT_H_
#define CLRIG_FAKES_DEVICE_DEVICE_FAULT_H_

#include <cstdint>
#include <string>

#include "clrig/runtime/opencl.h"

namespace clrig::internal {

struct DeviceFault {
  enum class Kind {
    kLateFailure,  // the command ends with `code` in place of running
    kHang,         // it starts, and ends with `code` only at the kernel time limit
    kLostDevice,
    kNoMemory,  // the new object's first use is refused with `code`, or each if `lasts`
    kBadBuild,  // the build fails with `log`
  };

  Kind kind = Kind::kLateFailure;
  cl_int code = CL_OUT_OF_RESOURCES;
  bool lasts = false;
  std::string log{};
};

// Holds for the call of this thread's innermost CallScope, and not for those of its callbacks.
class ScopedDeviceFault {
 public:
  explicit ScopedDeviceFault(DeviceFault device_fault);
  ScopedDeviceFault(const ScopedDeviceFault&) = delete;
  ScopedDeviceFault& operator=(const ScopedDeviceFault&) = delete;
  ~ScopedDeviceFault();

  // Null unless the current call has one of this kind.
  static const DeviceFault* Find(DeviceFault::Kind kind);

  // The same, but only once in a call: a wrapper may make calls of its own on the way.
  static const DeviceFault* Take(DeviceFault::Kind kind);

 private:
  const DeviceFault device_fault_;
  const uint64_t call_;
  ScopedDeviceFault* const outer_;
  bool taken_ = false;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_DEVICE_DEVICE_FAULT_H_
