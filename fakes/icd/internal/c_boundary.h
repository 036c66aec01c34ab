// The step from a C caller into a table. C frames cannot clean up after an exception, and
// opencl.hpp calls from destructors, so every failure leaves as an error code.

#ifndef CLRIG_FAKES_ICD_INTERNAL_C_BOUNDARY_H_
#define CLRIG_FAKES_ICD_INTERNAL_C_BOUNDARY_H_

#include <exception>

#include "clrig/fakes/model/call_result.h"
#include "clrig/runtime/api.h"

namespace clrig::internal::icd {

// Tells standard error that `function` fails with `code` and why, and returns `code`.
cl_int ReportFailure(const char* function, cl_int code, const char* reason);

// Reports the exception that is being handled, and returns the code that stands for it.
cl_int ReportException(const char* function);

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
