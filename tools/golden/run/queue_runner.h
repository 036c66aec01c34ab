#ifndef CLRIG_TOOLS_GOLDEN_RUN_QUEUE_RUNNER_H_
#define CLRIG_TOOLS_GOLDEN_RUN_QUEUE_RUNNER_H_

#include "clrig/runtime/platform.h"
#include "clrig/tools/golden/parse/case.h"
#include "clrig/tools/golden/run/run.h"
#include "clrig/tools/golden/run/workbench.h"

namespace clrig::internal::golden {

// Runs a source case, with no order between its steps but what the case asks for. Throws
// CaseError, RunError or Error.
Results RunOnQueues(const Case& golden, Workbench& bench);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_RUN_QUEUE_RUNNER_H_
