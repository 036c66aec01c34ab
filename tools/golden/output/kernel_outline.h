// What a starter case needs to know of each kernel in a source.

#ifndef CLRIG_TOOLS_GOLDEN_OUTPUT_KERNEL_OUTLINE_H_
#define CLRIG_TOOLS_GOLDEN_OUTPUT_KERNEL_OUTLINE_H_

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "clrig/tools/golden/output/source_hints.h"
#include "clrig/tools/golden/parse/case.h"
#include "clrig/tools/golden/parse/signature.h"
#include "clrig/tools/golden/run/workbench.h"

namespace clrig::internal::golden {

struct KernelOutline {
  std::string name;
  Signature signature{};
  SourceHints hints{};
  std::array<size_t, 3> required_group{};  // zeros if any size will do

  // In bytes, by Parameter::type_name, for structs and the like. `void` has none.
  std::map<std::string, size_t> type_sizes{};
};

// Builds the source. Throws RunError with the log, or Error.
std::vector<KernelOutline> OutlineKernels(Workbench& workbench, const ProgramFile& source);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_OUTPUT_KERNEL_OUTLINE_H_
