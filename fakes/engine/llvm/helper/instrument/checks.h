// Puts a check before each access that might go wrong.
//
// A check takes the pointer and gives back the one to use. That is the same, unless the access is
// outside its object or is otherwise of interest. Then the engine's clrig_access decides, and may
// give memory of its own, so that a bad store never lands.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_CHECKS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_CHECKS_H_

#include <string>
#include <vector>

#include "fakes/engine/llvm/helper/compile/ir.h"
#include "fakes/engine/llvm/helper/compile/kernel.h"
#include "fakes/engine/llvm/helper/instrument/unset_variables.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

// Returns the IR of the functions that the checks call.
std::string AddChecks(const Ir& ir, Value item, const KernelVariant& variant, UnsetVariables& unset,
                      const std::vector<Value>& globals, Plan& plan);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_CHECKS_H_
