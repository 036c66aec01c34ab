// For a table that refuses a call by itself, whatever its signature.

#ifndef CLRIG_FAKES_MODEL_CALL_RESULT_H_
#define CLRIG_FAKES_MODEL_CALL_RESULT_H_

#include <tuple>
#include <type_traits>

#include "clrig/runtime/opencl.h"

namespace clrig::internal {

// Gives `code` as a call with these arguments does: as its result, or with null in errcode_ret.
template <typename Result, typename... Args>
Result ResultFor(cl_int code, [[maybe_unused]] Args... args) {
  if constexpr (std::is_pointer_v<Result>) {
    const auto last = std::get<sizeof...(Args) - 1>(std::tuple(args...));
    if constexpr (std::is_same_v<decltype(last), cl_int* const>) {
      if (last != nullptr) *last = code;
    }
    return nullptr;
  } else {
    return static_cast<Result>(code);
  }
}

// The reverse: the code of a call that has returned. CL_SUCCESS if the caller did not ask for it.
template <typename Result, typename... Args>
cl_int CodeOf([[maybe_unused]] Result result, [[maybe_unused]] Args... args) {
  if constexpr (std::is_pointer_v<Result>) {
    const auto last = std::get<sizeof...(Args) - 1>(std::tuple(args...));
    if constexpr (std::is_same_v<decltype(last), cl_int* const>) {
      if (last != nullptr) return *last;
    }
    return CL_SUCCESS;
  } else {
    return result;
  }
}

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_CALL_RESULT_H_
