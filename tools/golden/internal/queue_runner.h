#ifndef CLRIG_TOOLS_GOLDEN_INTERNAL_QUEUE_RUNNER_H_
#define CLRIG_TOOLS_GOLDEN_INTERNAL_QUEUE_RUNNER_H_

#include "clrig/runtime/platform.h"
#include "clrig/tools/golden/internal/case.h"
#include "clrig/tools/golden/internal/run.h"
#include "clrig/tools/golden/internal/workbench.h"

namespace clrig::internal::golden {

// Runs a source case, with no order between its steps but what the case asks for. Throws
// CaseError, RunError or Error.
Results RunOnQueues(const Case& golden, Workbench& bench);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_INTERNAL_QUEUE_RUNNER_H_
