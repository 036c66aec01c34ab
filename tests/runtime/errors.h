// Looking at what the runtime throws.

#ifndef CLRIG_TESTS_RUNTIME_ERRORS_H_
#define CLRIG_TESTS_RUNTIME_ERRORS_H_

#include <functional>
#include <stdexcept>
#include <string>

#include "clrig/runtime/error.h"

namespace clrig::test {

// Any other outcome than an E leaves the test by an exception, and so fails it.
template <class E = Error>
E Caught(const std::function<void()>& body) {
  try {
    body();
  } catch (const E& error) {
    return error;
  }
  throw std::logic_error("nothing was thrown");
}

inline std::string ErrorOf(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

// "CL_INVALID_VALUE", or "CL_SUCCESS" if nothing is thrown.
inline std::string CodeOf(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    return ErrorName(error.code());
  }
  return "CL_SUCCESS";
}

}  // namespace clrig::test

#endif  // CLRIG_TESTS_RUNTIME_ERRORS_H_
