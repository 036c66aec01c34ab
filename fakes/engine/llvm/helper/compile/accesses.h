// The places at which the user's code touches memory.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_ACCESSES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_ACCESSES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

struct MemoryAccess {
  Value pointer() const { return llvm::GetOperand(instruction, operand); }

  Value instruction;
  unsigned operand;
  Access kind;
  uint64_t size;  // 0 if `length` is only known when it runs
  uint64_t alignment;
  Value length = nullptr;  // of a copy or a fill
};

// Without those that the engine has added, to its own state.
std::vector<MemoryAccess> AccessesIn(Value function);

// What it loads or stores, what an atomic function takes first, or a copy's source or a fill's
// byte.
Value DataOf(const MemoryAccess& access);

// Whether it is part of an async copy.
bool IsCopied(const MemoryAccess& access);

// The type of a variable in memory, private or of the program. Otherwise null.
Type VariableType(Value value);

// What the pointer is an element or a cast of, or null.
Value SourceOf(Value pointer);

// The end of that chain.
Value WithoutSteps(Value pointer);

// The pointers that a phi or a select chooses from. None for any other.
std::vector<Value> ChoicesOf(Value pointer);

// Where in a variable an access falls, if no run can change that.
struct FixedPlace {
  Value variable;
  bool is_sound;  // inside it, aligned, and not a write of a constant
};
std::optional<FixedPlace> FixedPlaceOf(const MemoryAccess& access);

// One index of an element pointer.
struct IndexStep {
  Value index;
  Type container;  // null for the first, which counts whole elements from the pointer
  Type element;
};
std::vector<IndexStep> StepsOf(Value element_pointer);

// Tells the optimiser that each address space is apart from the others and from the engine's state.
void SeparateAddressSpaces(const Ir& ir, Value function);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_ACCESSES_H_
