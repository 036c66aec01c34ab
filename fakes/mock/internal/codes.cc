#include "clrig/fakes/mock/internal/codes.h"

#include <ostream>

#include "clrig/runtime/error_codes.h"

namespace clrig::internal::mock {

void PrintTo(ErrorCode code, std::ostream* out) { *out << ErrorName(code); }

void PrintTo(ExecutionStatus status, std::ostream* out) {
  const cl_int value = status;
  // With the number, since a matcher for cl_int describes itself by numbers.
  *out << value;
  if (value < 0) *out << " (" << ErrorName(value) << ")";
  if (value == CL_COMPLETE) *out << " (CL_COMPLETE)";
  if (value == CL_RUNNING) *out << " (CL_RUNNING)";
  if (value == CL_SUBMITTED) *out << " (CL_SUBMITTED)";
  if (value == CL_QUEUED) *out << " (CL_QUEUED)";
}

}  // namespace clrig::internal::mock
