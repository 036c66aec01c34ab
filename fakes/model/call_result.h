// How a call gives its code, whatever its signature.

#ifndef CLRIG_FAKES_MODEL_CALL_RESULT_H_
#define CLRIG_FAKES_MODEL_CALL_RESULT_H_

#include <type_traits>

#include "clrig/runtime/opencl.h"

namespace clrig::internal {

// The argument for errcode_ret, which is the last of a call that has one. Null if it has none.
template <typename... Args>
cl_int** FindErrcode(Args&... args) {
  cl_int** last = nullptr;
  [[maybe_unused]] const auto see = [&last]<typename T>([[maybe_unused]] T& argument) {
    last = nullptr;
    if constexpr (std::is_same_v<T, cl_int*>) last = &argument;
  };
  (see(args), ...);
  return last;
}

// Gives `code` as a call with these arguments does: as its result, or with null in errcode_ret.
template <typename Result, typename... Args>
Result ResultFor(cl_int code, Args... args) {
  if (cl_int** const errcode = FindErrcode(args...); errcode != nullptr && *errcode != nullptr)
    **errcode = code;
  if constexpr (std::is_pointer_v<Result>) {
    return nullptr;
  } else {
    return static_cast<Result>(code);
  }
}

// Where the call will put its code: in `spare`, if the caller has not asked for it.
template <typename... Args>
cl_int& LendErrcode(cl_int& spare, Args&... args) {
  cl_int** const errcode = FindErrcode(args...);
  if (errcode == nullptr) return spare;
  if (*errcode == nullptr) *errcode = &spare;
  return **errcode;
}

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_CALL_RESULT_H_
