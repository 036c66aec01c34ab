#include "fakes/check/calls/refusal_kind.h"

#include <algorithm>
#include <array>

namespace clrig::internal::check {
namespace {

// The core specification gives each query a block of names, with room for later versions.
bool AsksForAnotherQuerysName(const EndedCall& call) {
  struct Block {
    Function function;
    cl_uint first;
  };
  constexpr cl_uint kEnd = CL_PROFILING_COMMAND_QUEUED + 0x10;
  constexpr auto kBlocks = std::to_array<Block>({
      {Function::clGetPlatformInfo, CL_PLATFORM_PROFILE},
      {Function::clGetDeviceInfo, CL_DEVICE_TYPE},
      {Function::clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT},
      {Function::clGetCommandQueueInfo, CL_QUEUE_CONTEXT},
      {Function::clGetMemObjectInfo, CL_MEM_TYPE},
      {Function::clGetImageInfo, CL_IMAGE_FORMAT},
      {Function::clGetPipeInfo, CL_PIPE_PACKET_SIZE},
      {Function::clGetSamplerInfo, CL_SAMPLER_REFERENCE_COUNT},
      {Function::clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT},
      {Function::clGetProgramBuildInfo, CL_PROGRAM_BUILD_STATUS},
      {Function::clGetKernelInfo, CL_KERNEL_FUNCTION_NAME},
      {Function::clGetKernelArgInfo, CL_KERNEL_ARG_ADDRESS_QUALIFIER},
      {Function::clGetKernelWorkGroupInfo, CL_KERNEL_WORK_GROUP_SIZE},
      {Function::clGetEventInfo, CL_EVENT_COMMAND_QUEUE},
      {Function::clGetEventProfilingInfo, CL_PROFILING_COMMAND_QUEUED},
  });
  const auto* const own = std::ranges::find(kBlocks, call.function, &Block::function);
  const auto* const after = std::ranges::upper_bound(kBlocks, call.parameter, {}, &Block::first);
  return own != kBlocks.end() && after != kBlocks.begin() && call.parameter < kEnd &&
         std::prev(after) != own;
}

}  // namespace

RefusalKind KindOfRefusal(const EndedCall& call) {
  using enum RefusalKind;
  // As with free, a clean-up need not test its handles.
  if (call.null_handle) return call.role() == CallRole::kRelease ? kHarmless : kMistake;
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
      return kLack;
    case CL_INVALID_BINARY:
      return call.has_no_fallback ? kRetriable : kLack;
    case CL_IMAGE_FORMAT_NOT_SUPPORTED:
      return call.makes ? kLack : kMistake;
    case CL_INVALID_OPERATION:
      if (call.function == Function::clEnqueueNativeKernel) return kRetriable;
      return InfoOf(call.function).is_optional ? kLack : kMistake;
    case CL_INVALID_VALUE:
      if (call.is_invalid_anywhere || AsksForAnotherQuerysName(call)) return kMistake;
      if (call.role() == CallRole::kQuery) return call.has_an_answer ? kRetriable : kLack;
      if (InfoOf(call.function).takes_optional_names) return kLack;
      return call.makes ? kRetriable : kMistake;
    case CL_INVALID_KERNEL_NAME:
    case CL_INVALID_IMAGE_DESCRIPTOR:
    case CL_INVALID_IMAGE_FORMAT_DESCRIPTOR:
      return kRetriable;
    default:
      return kMistake;
  }
}

}  // namespace clrig::internal::check
