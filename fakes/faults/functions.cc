#include "clrig/fakes/faults/functions.h"

#include <stdexcept>
#include <string>
#include <vector>

#include "clrig/fakes/base/spelling.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::faults {

Function FunctionNamed(std::string_view name) {
  std::vector<std::string> names;
  for (const CallInfo& call : kCallTable) {
    if (name == call.name) return static_cast<Function>(&call - kCallTable.data());
    names.emplace_back(call.name);
  }
  constexpr size_t kLongestShown = 60;
  const std::string_view typed = name.substr(0, kLongestShown);
  const NearestName nearest = FindNearestName(typed, names);
  throw std::invalid_argument(Quoted(typed) + " is not an OpenCL function" +
                              (nearest.is_close ? "; did you mean " + nearest.name + '?' : ""));
}

cl_int BuildFailureOf(Function function) {
  switch (function) {
    case Function::clBuildProgram:
      return CL_BUILD_PROGRAM_FAILURE;
    case Function::clCompileProgram:
      return CL_COMPILE_PROGRAM_FAILURE;
    case Function::clLinkProgram:
      return CL_LINK_PROGRAM_FAILURE;
    default:
      return CL_SUCCESS;
  }
}

cl_int DefaultCodeOf(Function function) {
  if (AsksForPlatforms(function)) return CL_OUT_OF_HOST_MEMORY;
  if (function == Function::clUnloadPlatformCompiler) return CL_INVALID_PLATFORM;
  return Allocates(function) ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_OUT_OF_RESOURCES;
}

}  // namespace clrig::internal::faults
