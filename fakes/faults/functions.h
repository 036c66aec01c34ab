// The entry points as values, and the ways in which each can fail.

#ifndef CLRIG_FAKES_FAULTS_FUNCTIONS_H_
#define CLRIG_FAKES_FAULTS_FUNCTIONS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "clrig/runtime/entry_points.h"

namespace clrig::internal::faults {

// NOLINTBEGIN(readability-identifier-naming)
enum class Function : uint8_t {
#define CLRIG_ENUMERATE(Result, name, parameters, arguments) name,
  CLRIG_ENTRY_POINTS(CLRIG_ENUMERATE)
#undef CLRIG_ENUMERATE
      kAny,  // each that IsSwept
};
// NOLINTEND(readability-identifier-naming)

inline constexpr size_t kFunctionCount = static_cast<size_t>(Function::kAny) + 1;

constexpr const char* NameOf(Function function) {
#define CLRIG_NAME(Result, name, parameters, arguments) #name,
  constexpr std::array<const char*, kFunctionCount> kNames = {CLRIG_ENTRY_POINTS(CLRIG_NAME) "any"};
#undef CLRIG_NAME
  return kNames.at(static_cast<size_t>(function));
}

// Throws std::invalid_argument, with the nearest name.
Function FunctionNamed(std::string_view name);

constexpr bool StartsWith(Function function, std::string_view prefix) {
  return std::string_view(NameOf(function)).starts_with(prefix);
}

constexpr bool CanFail(Function function) {
  return function != Function::clSVMFree && function != Function::clUnloadCompiler;
}

// Whether it may fail however right its arguments are.
constexpr bool CanRunOut(Function function) {
  return CanFail(function) && function != Function::clUnloadPlatformCompiler &&
         !StartsWith(function, "clGetExtensionFunctionAddress");
}

constexpr bool CountsReferences(Function function) {
  return StartsWith(function, "clRetain") || StartsWith(function, "clRelease");
}

constexpr bool IsSwept(Function function) {
  return CanRunOut(function) && !CountsReferences(function);
}

constexpr bool Enqueues(Function function) { return StartsWith(function, "clEnqueue"); }

constexpr bool Allocates(Function function) {
  return StartsWith(function, "clCreateBuffer") || StartsWith(function, "clCreateImage");
}

// Whether a failure shows only as a null pointer.
constexpr bool HasNoCode(Function function) {
  return function == Function::clSVMAlloc || StartsWith(function, "clGetExtensionFunctionAddress");
}

// The code for a program that does not build, or CL_SUCCESS if the function builds none.
cl_int BuildFailureOf(Function function);

// One that the specification lists for it, and that does not blame the arguments if there is such a
// one.
cl_int DefaultCodeOf(Function function);

}  // namespace clrig::internal::faults

#endif  // CLRIG_FAKES_FAULTS_FUNCTIONS_H_
