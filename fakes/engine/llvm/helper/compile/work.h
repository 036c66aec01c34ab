// Counts the instructions that a kernel runs, from which a launch takes its virtual time.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_WORK_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_WORK_H_

#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// Adds to State::work before the function returns and before each barrier. The count is in a
// variable until then.
void CountWork(const Ir& ir, Value function);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_WORK_H_
