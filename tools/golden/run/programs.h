// Building a case's source, and asking what its kernels take.

#ifndef CLRIG_TOOLS_GOLDEN_RUN_PROGRAMS_H_
#define CLRIG_TOOLS_GOLDEN_RUN_PROGRAMS_H_

#include <map>
#include <string>

#include "clrig/runtime/kernel.h"
#include "clrig/tools/golden/parse/case.h"
#include "clrig/tools/golden/parse/signature.h"
#include "clrig/tools/golden/run/workbench.h"

namespace clrig::internal::golden {

// Both throw RunError with the log. The second builds for every device of the context.
Program BuildSource(Workbench& bench, const ProgramFile& source);
Program BuildSource(const Workbench& bench, const Context& context, const ProgramFile& source);

Signature ReadSignature(const Kernel& kernel);

// OpenCL reports a parameter's type as it was declared, so a typedef hides it. If there is one,
// this builds the source again to ask the compiler. A type that stays hidden is left unknown.
void ResolveTypedefs(Workbench& bench, const ProgramFile& source,
                     std::map<std::string, Signature>& signatures);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_RUN_PROGRAMS_H_
