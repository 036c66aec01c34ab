// Cuts a kernel at its barriers, so that work-items need no stacks of their own.
//
// What lasts beyond a barrier lies in the frames. At one, the item function returns the number of
// the phase that follows. Called with that number, it goes on from there.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_PHASES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_PHASES_H_

#include <cstddef>

#include "fakes/engine/llvm/helper/compile/ir.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

struct Phases {
  size_t count = 1;

  // Whether a copy of the code for each phase would be little more than the kernel.
  bool are_distinct = true;
};

// Sets the plan's frame size and stops.
Phases CutAtBarriers(const Ir& ir, Value item, Plan& plan);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_PHASES_H_
