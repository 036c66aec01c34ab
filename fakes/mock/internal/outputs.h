// How a driver hands results back, for the actions to share.

#ifndef CLRIG_FAKES_MOCK_INTERNAL_OUTPUTS_H_
#define CLRIG_FAKES_MOCK_INTERNAL_OUTPUTS_H_

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "clrig/fakes/mock/handles.h"
#include "clrig/fakes/mock/internal/call.h"

namespace clrig::internal::mock {

// Gives `code` in the return value or in errcode_ret, whichever the call has; a pointer is null.
template <typename Result, typename C>
Result Finish(const C& call, cl_int code) {
  if constexpr (kHas<C, "errcode_ret">) {
    if (cl_int* errcode_ret = Get<"errcode_ret">(call)) *errcode_ret = code;
  }
  if constexpr (std::is_pointer_v<Result>) {
    return nullptr;
  } else if constexpr (!std::is_void_v<Result>) {
    return code;
  }
}

template <typename C>
void SetEveryBinaryStatus(const C& call, cl_int status) {
  if constexpr (kHas<C, "binary_status">) {
    cl_int* statuses = Get<"binary_status">(call);
    if (statuses != nullptr) std::fill_n(statuses, Get<"num_devices">(call), status);
  }
}

// Writes `event`, or a new one for null, if the caller asked for an event.
template <typename C>
void SetEvent(const C& call, cl_event event) {
  if (cl_event* out = Get<"event">(call)) *out = event != nullptr ? event : NewHandle<cl_event>();
}

template <typename C, typename T>
T Created(const C& call, T handle) {
  SetEveryBinaryStatus(call, CL_SUCCESS);
  Finish<void>(call, CL_SUCCESS);
  return handle;
}

}  // namespace clrig::internal::mock

#endif  // CLRIG_FAKES_MOCK_INTERNAL_OUTPUTS_H_
