// Clang reads `p->x` by loading the whole vector, and writes it by loading and storing the whole.
// Work-items that each use their own lane would then seem to share all, and on several cores would.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_LANES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_LANES_H_

#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// Makes such accesses touch only their lanes. The function must be as clang has made it, since
// only then does the shape of the code tell `p->x` from a copy of `*p`.
void NarrowToLanes(const Ir& ir, Value function);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_LANES_H_
