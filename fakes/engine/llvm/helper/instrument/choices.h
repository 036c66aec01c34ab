// The branches of `?:`, `&&` and `||` that only choose a value. Compilers for devices make a select
// of these, so an undefined condition leaves the value undefined, and decides nothing yet.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_CHOICES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_CHOICES_H_

#include <unordered_map>

#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// For each such branch, the block whose phis have the value.
std::unordered_map<Value, Block> FindChoices(Value function);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_CHOICES_H_
