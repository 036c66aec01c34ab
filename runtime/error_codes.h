// The names of OpenCL's error codes.

#ifndef CLRIG_RUNTIME_ERROR_CODES_H_
#define CLRIG_RUNTIME_ERROR_CODES_H_

#include <optional>
#include <string>
#include <string_view>

#include "clrig/runtime/opencl.h"

namespace clrig {

// "CL_INVALID_VALUE" for -30, and "error -9999" for a code that has no name.
std::string ErrorName(cl_int code);

// The code that has this name, if one does.
std::optional<cl_int> ErrorFromName(std::string_view name);

}  // namespace clrig

#endif  // CLRIG_RUNTIME_ERROR_CODES_H_
