// The ways in which each entry point can fail. Function::kAny stands for each that IsSwept.

#ifndef CLRIG_FAKES_FAULTS_FUNCTIONS_H_
#define CLRIG_FAKES_FAULTS_FUNCTIONS_H_

#include <string_view>

#include "clrig/fakes/model/call_table.h"

namespace clrig::internal::faults {

// Throws std::invalid_argument, with the nearest name.
Function FunctionNamed(std::string_view name);

constexpr bool CanFail(Function function) {
  return function != Function::clSVMFree && function != Function::clUnloadCompiler;
}

// Whether it may fail however right its arguments are.
inline bool CanRunOut(Function function) {
  const CallRole role = RoleOf(function);
  return CanFail(function) && role != CallRole::kUnload && role != CallRole::kLookUp;
}

inline bool CountsReferences(Function function) {
  return RoleOf(function) == CallRole::kRetain || RoleOf(function) == CallRole::kRelease;
}

inline bool IsSwept(Function function) {
  return CanRunOut(function) && !CountsReferences(function);
}

inline bool Allocates(Function function) {
  return RoleOf(function) == CallRole::kCreateBuffer || RoleOf(function) == CallRole::kCreateImage;
}

constexpr bool AsksForPlatforms(Function function) {
  return function == Function::clGetPlatformIDs || function == Function::clGetPlatformInfo;
}

// The code for a program that does not build, or CL_SUCCESS if the function builds none.
cl_int BuildFailureOf(Function function);

// One that the specification lists for it, and that does not blame the arguments if there is such a
// one.
cl_int DefaultCodeOf(Function function);

}  // namespace clrig::internal::faults

#endif  // CLRIG_FAKES_FAULTS_FUNCTIONS_H_
