// Turning status codes into exceptions.

#ifndef CLRIG_RUNTIME_INTERNAL_CHECK_H_
#define CLRIG_RUNTIME_INTERNAL_CHECK_H_

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>

#include "clrig/runtime/error.h"

namespace clrig::internal {

[[noreturn]] void ThrowEmpty(std::string_view object);

inline void Check(cl_int code, std::string_view call, std::string_view subject) {
  if (code != CL_SUCCESS) [[unlikely]]
    throw Error(call, code, subject);
}

// `describe` runs only on failure, so that a successful call allocates nothing.
template <std::invocable Describe>
void Check(cl_int code, std::string_view call, const Describe& describe) {
  if (code != CL_SUCCESS) [[unlikely]]
    throw Error(call, code, describe());
}

// Runs `create(&errcode)` and returns what it made.
template <class Subject, class Function>
auto Create(std::string_view call, const Subject& subject, const Function& create) {
  cl_int code = CL_SUCCESS;
  auto* const made = create(&code);
  Check(code, call, subject);
  return made;
}

// For destructors, and for clean-up while another error is on its way. Returns false on a throw.
template <class Function>
bool Quietly(const Function& function) noexcept {
  try {
    function();
    return true;
  } catch (...) {
    return false;
  }
}

// Arithmetic on sizes that throws Error for `call` where it would wrap.
size_t Add(size_t a, size_t b, std::string_view call);
size_t Multiply(size_t a, size_t b, std::string_view call);

// "1 device", "2 devices".
std::string Count(size_t count, std::string_view noun);
std::string Quoted(std::string_view text);

}  // namespace clrig::internal

#endif  // CLRIG_RUNTIME_INTERNAL_CHECK_H_
