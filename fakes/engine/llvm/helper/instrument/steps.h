// Lets work-items run in step, for kernels that count on a device which does that.
//
// Such a kernel shows itself by volatile shared memory or by fences on local memory. It then stops
// before each access that another work-item might see, and the earliest stop always goes on first.
// The work-items of a sub-group come to its functions in the same way.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_STEPS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_STEPS_H_

#include "fakes/engine/llvm/helper/compile/accesses.h"
#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

bool IsMadeInStep(const MemoryAccess& access);

// Before inlining.
void AddSteps(const Ir& ir);

// After inlining, which has put all stops in the item function.
void RankSteps(const Ir& ir, Value item);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_STEPS_H_
