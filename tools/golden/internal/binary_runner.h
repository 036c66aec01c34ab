#ifndef CLRIG_TOOLS_GOLDEN_INTERNAL_BINARY_RUNNER_H_
#define CLRIG_TOOLS_GOLDEN_INTERNAL_BINARY_RUNNER_H_

#include "clrig/runtime/platform.h"
#include "clrig/tools/golden/internal/case.h"
#include "clrig/tools/golden/internal/run.h"
#include "clrig/tools/golden/internal/workbench.h"

namespace clrig::internal::golden {

// Runs a binary case, each step as one BinaryRuntime launch. Throws CaseError, RunError or Error.
Results RunOnBinaryRuntime(const Case& golden, Workbench& bench);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_INTERNAL_BINARY_RUNNER_H_
