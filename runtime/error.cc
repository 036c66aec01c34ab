#include "clrig/runtime/error.h"

#include <utility>

namespace clrig {

Error::Error(std::string_view call, cl_int code, std::string_view subject)
    : std::runtime_error(std::string(call) + " failed with " + ErrorName(code) + ": " +
                         std::string(subject)),
      call_(call),
      code_(code) {}

BuildError::BuildError(std::string_view call, cl_int code, std::string_view subject,
                       std::string log)
    : Error(call, code, std::string(subject) + (log.empty() ? "" : "\n" + log)),
      log_(std::move(log)) {}

BinaryError::BinaryError(cl_int code, std::string_view subject, std::vector<cl_int> statuses)
    : Error("clCreateProgramWithBinary", code, subject), statuses_(std::move(statuses)) {}

MissingExtensionError::MissingExtensionError(std::string_view call, std::string_view extension)
    : Error(call, CL_INVALID_OPERATION,
            "the extension " + std::string(extension) + " is not available"),
      extension_(extension) {}

}  // namespace clrig
