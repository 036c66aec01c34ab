#include "clrig/fakes/faults/spec.h"

#include "clrig/runtime/error_codes.h"

namespace clrig::internal::faults {

bool Spec::Covers(Function called) const {
  const bool lists_devices =
      called == Function::clGetDeviceIDs || called == Function::clCreateContextFromType;
  if (effect == Effect::kNoDevice) return lists_devices;
  if (effect == Effect::kNoPlatform) return lists_devices || AsksForPlatforms(called);
  return function == Function::kAny ? IsSwept(called) : called == function;
}

bool Spec::NeedsSimulator() const {
  return log ||
         (effect != Effect::kError && effect != Effect::kNoPlatform && effect != Effect::kNoDevice);
}

bool Spec::FailsBuild(Function called, bool simulated) const {
  const cl_int failure = BuildFailureOf(called);
  return simulated && effect == Effect::kError && failure != CL_SUCCESS &&
         code.value_or(failure) == failure;
}

cl_int Spec::CodeFor(Function called, bool simulated) const {
  if (effect == Effect::kNoDevice) return CL_DEVICE_NOT_FOUND;
  if (effect == Effect::kNoPlatform)
    return called == Function::clGetPlatformIDs ? CL_PLATFORM_NOT_FOUND_KHR : CL_INVALID_PLATFORM;
  return FailsBuild(called, simulated) ? BuildFailureOf(called)
                                       : code.value_or(DefaultCodeOf(called));
}

std::string Spec::Describe(Function called, bool simulated) const {
  const std::string name = NameOf(called);
  switch (effect) {
    case Effect::kLate:
      return "the command of " + name + " fails after it was accepted";
    case Effect::kHang:
      return "the command of " + name + " hangs";
    case Effect::kLost:
      return "the device is lost before " + name;
    case Effect::kFirstUse:
      return "the object of " + name + " finds no memory when it is used";
    default:
      return name + " returns " +
             (InfoOf(called).has_code ? ErrorName(CodeFor(called, simulated)) : "null") +
             (lasts && effect == Effect::kError ? " and keeps failing" : "");
  }
}

}  // namespace clrig::internal::faults
