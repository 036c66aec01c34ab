// The step from a C caller into a table. C frames cannot clean up after an exception, and
// opencl.hpp calls from destructors, so every failure leaves as an error code.

#ifndef CLRIG_FAKES_ICD_INTERNAL_C_BOUNDARY_H_
#define CLRIG_FAKES_ICD_INTERNAL_C_BOUNDARY_H_

#include <exception>
#include <tuple>
#include <type_traits>

#include "clrig/runtime/api.h"

namespace clrig::internal::icd {

// Tells standard error that `function` fails with `code` and why, and returns `code`.
cl_int ReportFailure(const char* function, cl_int code, const char* reason);

// Reports the exception that is being handled, and returns the code that stands for it.
cl_int ReportException(const char* function);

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

// Runs `call`, which stands for `function` with these arguments.
template <typename Result, typename Call, typename... Args>
Result CatchForC(const char* function, const Call& call, Args... args) {
  try {
    return call();
  } catch (...) {
    // pthread_exit and pthread_cancel unwind with no C++ exception, and must not be stopped.
    if (!std::current_exception()) throw;
    return ResultFor<Result>(ReportException(function), args...);
  }
}

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_INTERNAL_C_BOUNDARY_H_
