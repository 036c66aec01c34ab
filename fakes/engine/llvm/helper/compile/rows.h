// The way from the engine into a kernel: a Row loops over work-items, and calls the item function
// for each.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_ROWS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_ROWS_H_

#include <string>

#include "fakes/engine/llvm/helper/compile/ir.h"
#include "fakes/engine/llvm/helper/compile/phases.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

// The item function takes the phase and the work-item's index in its group, then the kernel's own.
inline constexpr unsigned kItemParameters = 2;

// Makes it, as a call of the kernel, and lays out the kernel's values in the plan.
Value MakeItemFunction(const Ir& ir, Value kernel, Plan& plan);

// The IR of the state and of the Row.
std::string DefineRow(Value item, const Phases& phases, const Plan& plan);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_ROWS_H_
