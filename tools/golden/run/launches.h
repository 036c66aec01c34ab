#ifndef CLRIG_TOOLS_GOLDEN_RUN_LAUNCHES_H_
#define CLRIG_TOOLS_GOLDEN_RUN_LAUNCHES_H_

#include <vector>

#include "clrig/runtime/kernel.h"
#include "clrig/tools/golden/parse/binding.h"
#include "clrig/tools/golden/parse/case.h"
#include "clrig/tools/golden/run/workbench.h"

namespace clrig::internal::golden {

// Steps that name one kernel share it, so its arguments must be set before each launch.
struct Launch {
  Kernel kernel;
  std::vector<BoundArgument> arguments;
  std::vector<size_t> outputs{};  // the buffers that it may write
};

// One for each step of the case, and empty for a transfer. Throws CaseError if a step does not suit
// `program`, and RunError if it does not suit the device.
std::vector<Launch> PrepareLaunches(const Case& golden, Workbench& bench, const Program& program);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_RUN_LAUNCHES_H_
