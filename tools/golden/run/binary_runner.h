#ifndef CLRIG_TOOLS_GOLDEN_RUN_BINARY_RUNNER_H_
#define CLRIG_TOOLS_GOLDEN_RUN_BINARY_RUNNER_H_

#include "clrig/runtime/platform.h"
#include "clrig/tools/golden/parse/case.h"
#include "clrig/tools/golden/run/run.h"
#include "clrig/tools/golden/run/workbench.h"

namespace clrig::internal::golden {

// Runs a binary case, each step as one BinaryRuntime launch. Throws CaseError, RunError or Error.
Results RunOnBinaryRuntime(const Case& golden, Workbench& bench);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_RUN_BINARY_RUNNER_H_
