// Chooses the user's functions that become part of their callers before any check is added.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_INLINING_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_INLINING_H_

#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// A function stays if copies of it would make much code. One that reaches a barrier never does.
// Throws std::runtime_error if such a function is recursive.
void MarkForInlining(const Ir& ir, Value item);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_INLINING_H_
