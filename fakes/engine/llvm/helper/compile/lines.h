// Where in the user's source a piece of IR comes from.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_LINES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_LINES_H_

#include <vector>

#include "clrig/fakes/engine/llvm/helper/observations.h"
#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

SourceLine LineIn(llvm::Metadata file, unsigned number);

// Innermost first, through the calls that were inlined.
std::vector<SourceLine> LinesOf(Value instruction);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_LINES_H_
