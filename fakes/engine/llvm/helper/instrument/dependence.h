// Which values follow from which.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_DEPENDENCE_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_DEPENDENCE_H_

#include <functional>

#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// Whether the value, or one that follows from it through the instructions that `passes`, is used as
// `is_meant` asks. Private memory passes it on too.
bool Reaches(Value value, const std::function<bool(Value user)>& passes,
             const std::function<bool(Value user, Value used)>& is_meant);

// Whether the value is, or is computed in registers from, an instruction that is meant.
bool ComesFrom(Value value, const std::function<bool(Value source)>& is_meant);

// Whether they are one value, or the same short expression.
bool AreAlike(Value one, Value other);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_DEPENDENCE_H_
