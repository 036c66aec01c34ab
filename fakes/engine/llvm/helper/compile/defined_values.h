// Where OpenCL C gives an undefined value, LLVM may take the whole program to be undefined, and the
// processor may trap. These give the value, and no more.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_DEFINED_VALUES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_DEFINED_VALUES_H_

#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

Value LoadPoison(const Ir& ir, Type type);

// An integer division by zero, or one that overflows, divides by one. A float that does not fit an
// integer gives what the processor makes of it.
void GuardArithmetic(const Ir& ir, Value function);

// Puts poison for each operand that LLVM has found to be undefined.
void PoisonUndefinedOperands(const Ir& ir, Value function);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_DEFINED_VALUES_H_
