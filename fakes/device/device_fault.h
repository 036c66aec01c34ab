// What goes wrong inside a real device, as opposed to a call that merely returns an error. A fault
// injector above the simulator orders one for the call that it is about to pass on.

#ifndef CLRIG_FAKES_DEVICE_DEVICE_FAULT_H_
#define CLRIG_FAKES_DEVICE_DEVICE_FAULT_H_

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

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_DEVICE_DEVICE_FAULT_H_
