// The kernel's variables that are in memory.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_VARIABLES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_VARIABLES_H_

#include <vector>

#include "fakes/engine/llvm/helper/compile/ir.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

Variable DescribeVariable(const Ir& ir, Value variable);

// Has each caller copy the structs that it passes by value, so that a copy is a variable like
// others.
void CopyStructArguments(const Ir& ir);

// Splits private structs and arrays into registers, but for those that may have a wrong access,
// which would vanish, and those that are copied to shared memory, whose padding would pass for
// data.
void SplitSoundVariables(const Ir& ir);

// Makes private and local variables long enough for what shadows.h puts after them.
void AddRoomForShadows(const Ir& ir, const Plan& plan);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_VARIABLES_H_
