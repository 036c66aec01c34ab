// Turns calls of printf into calls of the engine, which need no variable arguments.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_PRINT_CALLS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_PRINT_CALLS_H_

#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

void LowerPrintCalls(const Ir& ir);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_PRINT_CALLS_H_
