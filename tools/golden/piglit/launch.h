#ifndef CLRIG_TOOLS_GOLDEN_PIGLIT_LAUNCH_H_
#define CLRIG_TOOLS_GOLDEN_PIGLIT_LAUNCH_H_

#include <vector>

#include "clrig/runtime/program.h"
#include "clrig/tools/golden/piglit/judge.h"
#include "clrig/tools/golden/piglit/test_file.h"
#include "clrig/tools/golden/run/workbench.h"

namespace clrig::internal::golden::piglit {

// Runs the test's kernel, and judges each output.
// Throws RunError if a call fails, and CaseError if the arrays are too large.
std::vector<Flaw> Launch(Workbench& workbench, const Program& program, const Test& test);

}  // namespace clrig::internal::golden::piglit

#endif  // CLRIG_TOOLS_GOLDEN_PIGLIT_LAUNCH_H_
