// Stand-ins for cl_int in a mocked signature, so that GoogleMock prints codes by name. They convert
// to and from cl_int, so actions and matchers written for cl_int work on them.

#ifndef CLRIG_FAKES_MOCK_INTERNAL_CODES_H_
#define CLRIG_FAKES_MOCK_INTERNAL_CODES_H_

#include <iosfwd>
#include <type_traits>

#include "clrig/runtime/opencl.h"

namespace clrig::internal::mock {

template <typename Meaning>
class Code {
 public:
  Code(cl_int value) : value_(value) {}  // NOLINT(google-explicit-constructor)
  template <typename Other>
  Code(Code<Other> other) : value_(other) {}  // NOLINT(google-explicit-constructor)
  operator cl_int() const { return value_; }  // NOLINT(google-explicit-constructor)

 private:
  cl_int value_;
};

using ErrorCode = Code<struct ErrorMeaning>;
using ExecutionStatus = Code<struct ExecutionMeaning>;

void PrintTo(ErrorCode code, std::ostream* out);
void PrintTo(ExecutionStatus status, std::ostream* out);

template <typename T>
using ShownResult = std::conditional_t<std::is_same_v<T, cl_int>, ErrorCode, T>;

// Every parameter of type cl_int is an execution status.
template <typename T>
using ShownParameter = std::conditional_t<std::is_same_v<T, cl_int>, ExecutionStatus, T>;

// The type in the C signature.
template <typename T>
using RawParameter = std::conditional_t<std::is_same_v<std::remove_cvref_t<T>, ExecutionStatus>,
                                        cl_int, std::remove_cvref_t<T>>;

}  // namespace clrig::internal::mock

#endif  // CLRIG_FAKES_MOCK_INTERNAL_CODES_H_
