// Many programs leave their objects to the end of the process, so these leaks get one line in all.

#ifndef CLRIG_TOOLS_CLI_OUTPUT_KEPT_OBJECTS_H_
#define CLRIG_TOOLS_CLI_OUTPUT_KEPT_OBJECTS_H_

#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::cli {

bool IsKeptUntilExit(const Finding& finding);

// A warning with no place, which says how many objects the program and each dependency have made.
Finding SumOfKept(const std::vector<Finding>& kept);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_OUTPUT_KEPT_OBJECTS_H_
