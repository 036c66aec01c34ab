#include "fakes/check/calls/refusal_kind.h"

#include <algorithm>
#include <initializer_list>

namespace clrig::internal::check {
namespace {

bool StartsWithAny(std::string_view function, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return function.starts_with(start); });
}

// Whether CL_INVALID_OPERATION says that the device lacks the function. A lacking command leaves
// its work undone, so only those count that a host can do without.
bool IsOptional(const EndedCall& call) {
  return (call.makes && call.purpose != Purpose::kBuild) ||
         StartsWithAny(call.function,
                       {"clGet", "clCreate", "clUnload", "clRetainDevice", "clReleaseDevice",
                        "clSetContext", "clSetDefault", "clSetProgram", "clSetKernelExecInfo",
                        "clEnqueueNativeKernel", "clEnqueueMigrate", "clEnqueueSVMMigrate"});
}

// Whether CL_INVALID_VALUE may say that the device does not know a name that it was given.
bool TakesOptionalNames(const EndedCall& call) {
  if (call.purpose == Purpose::kQuery) return !call.has_an_answer;
  return StartsWithAny(call.function, {"clCreateCommandQueue", "clCreateSubDevices",
                                       "clCreateProgramWithBuiltInKernels", "clCreateProgramWithIL",
                                       "clSetKernelExecInfo", "clSVMAlloc"});
}

}  // namespace

RefusalKind KindOfRefusal(const EndedCall& call) {
  using enum RefusalKind;
  // As with free, a clean-up need not test its handles.
  if (call.null_handle) return call.purpose == Purpose::kRelease ? kHarmless : kMistake;
  switch (call.code) {
    // The command's own failure has been named, or the program has asked for it.
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return kHarmless;
    case CL_PLATFORM_NOT_FOUND_KHR:
    case CL_DEVICE_NOT_FOUND:
    case CL_DEVICE_NOT_AVAILABLE:
    case CL_OUT_OF_RESOURCES:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_MAP_FAILURE:
    case CL_KERNEL_ARG_INFO_NOT_AVAILABLE:
    case CL_DEVICE_PARTITION_FAILED:
    case CL_INVALID_DEVICE_PARTITION_COUNT:
    case CL_INVALID_QUEUE_PROPERTIES:
    case CL_INVALID_PROPERTY:
    case CL_INVALID_BINARY:
      return kLack;
    case CL_IMAGE_FORMAT_NOT_SUPPORTED:
      return call.makes ? kLack : kMistake;
    case CL_INVALID_OPERATION:
      return IsOptional(call) ? kLack : kMistake;
    case CL_INVALID_VALUE:
      if (TakesOptionalNames(call)) return kLack;
      return call.makes || call.purpose == Purpose::kQuery ? kRetriable : kMistake;
    case CL_INVALID_KERNEL_NAME:
    case CL_INVALID_IMAGE_DESCRIPTOR:
    case CL_INVALID_IMAGE_FORMAT_DESCRIPTOR:
      return kRetriable;
    default:
      return kMistake;
  }
}

}  // namespace clrig::internal::check
