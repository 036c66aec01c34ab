#include "fakes/check/calls/refusal_kind.h"

namespace clrig::internal::check {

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
    case CL_INVALID_BINARY:
      return kLack;
    case CL_IMAGE_FORMAT_NOT_SUPPORTED:
      return call.makes ? kLack : kMistake;
    case CL_INVALID_OPERATION:
      return InfoOf(call.function).is_optional ? kLack : kMistake;
    case CL_INVALID_VALUE:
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
