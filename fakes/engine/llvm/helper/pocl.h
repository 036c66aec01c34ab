// POCL, opened without the ICD loader, whose settings may well lead back to clrig.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_POCL_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_POCL_H_

#define CL_TARGET_OPENCL_VERSION 300

#include <memory>
#include <string>
#include <type_traits>

#include <CL/cl_icd.h>

namespace clrig::internal::helper {

// Sets the environment that POCL needs, and returns its cache folder. Call it while there is one
// thread. Throws std::runtime_error if no folder will do.
std::string PrepareEnvironment(bool all_cores);

// Lives as long as the process.
struct Pocl {
  // Throws std::runtime_error, which says what is missing.
  Pocl();

  const cl_icd_dispatch* cl = nullptr;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
};

// Throws std::runtime_error unless `code` is CL_SUCCESS. `what` completes "POCL refuses".
void Check(cl_int code, const char* what);

template <class Raw>
using Owned = std::unique_ptr<std::remove_pointer_t<Raw>, cl_int (*)(Raw)>;

// Each calls a clGet*Info function with `arguments` as its first ones.
template <class T, class Function, class... Arguments>
T Query(Function function, Arguments... arguments) {
  T value{};
  Check(function(arguments..., sizeof(T), &value, nullptr), "a query");
  return value;
}

template <class Function, class... Arguments>
std::string QueryText(Function function, Arguments... arguments) {
  size_t size = 0;
  if (function(arguments..., 0, nullptr, &size) != CL_SUCCESS || size == 0) return "";
  std::string text(size, '\0');
  Check(function(arguments..., size, text.data(), nullptr), "a query");
  std::erase(text, '\0');
  return text;
}

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_POCL_H_
