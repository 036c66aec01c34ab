// A private variable begins as a copy of memory that stands for its lack of a value. LLVM's passes
// carry that to wherever the variable is read before it is written.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_UNSET_VARIABLES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_UNSET_VARIABLES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "fakes/engine/llvm/helper/compile/ir.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

// Makes each variable last as long as its function.
void EraseLifetimes(Value function);

class UnsetVariables {
 public:
  explicit UnsetVariables(const Ir& ir) : ir_(ir) {}

  // Unsets each variable of the function whenever its life begins.
  void AddTo(Value function);

  // Most are written at once.
  void EraseUnused() const;

  // The tag of the variable, if the instruction loads or copies its lack of a value.
  std::optional<uint32_t> TagOf(Value instruction, Plan& plan);

  // Loads then give poison, and copies are left out.
  void Lower() const;

 private:
  struct Unset {
    Variable variable;
    uint32_t tag = 0;
  };

  void Add(Value variable, Value before);

  const Ir& ir_;
  std::vector<Unset> all_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_UNSET_VARIABLES_H_
