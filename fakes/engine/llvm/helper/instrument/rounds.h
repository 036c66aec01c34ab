// Work-items must reach a barrier in the same round of each loop around it. Where a round can skip
// the barrier, the machine code counts the rounds and tells the engine.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_ROUNDS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_ROUNDS_H_

#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// The counts are in variables, for mem2reg.
void CountRounds(const Ir& ir, Value item);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_ROUNDS_H_
