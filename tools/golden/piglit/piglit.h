// piglit's program tests as golden cases, as docs/piglit.md describes them.

#ifndef CLRIG_TOOLS_GOLDEN_PIGLIT_PIGLIT_H_
#define CLRIG_TOOLS_GOLDEN_PIGLIT_PIGLIT_H_

#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"
#include "clrig/tools/golden/parse/case_id.h"
#include "clrig/tools/golden/result.h"
#include "clrig/tools/golden/run/workbench.h"

namespace clrig::internal::golden {

// A *.program_test, or a *.cl with a config comment. Never throws.
bool IsPiglitFile(const std::string& path);

// Never empty, and never throws. A file with no [test] has one case, which builds its program; so
// has a file with a mistake, and its run says what is wrong.
std::vector<CaseId> ListPiglitTests(const std::string& path);

// Never throws. Each thread keeps the last file that it has read, until that file changes.
//
// Some of piglit's own tests have mistakes that its tester does not notice. They are added to
// `warnings`, with their lines, and the test passes. A caller that shows no warnings gives none,
// and then they fail it.
GoldenResult RunPiglitTest(Workbench& workbench, const CaseId& id,
                           std::vector<Finding>* warnings = nullptr);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PIGLIT_PIGLIT_H_
