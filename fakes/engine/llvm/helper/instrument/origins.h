// Follows each pointer back to the object that it came from.
//
// A pointer's origin is a base address and a Bounds. Both are computed beside the pointer, and are
// passed along to the functions that it is. Only a pointer that was in memory, or was an integer,
// has to be looked up by its address.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_ORIGINS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_ORIGINS_H_

#include <unordered_map>
#include <vector>

#include "fakes/engine/llvm/helper/compile/ir.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

struct Origin {
  Value base;    // an i64
  Value bounds;  // a pointer
};

// Lists the variables that are not private in the plan, and their addresses in kGlobalsSymbol.
// Returns them in that order.
std::vector<Value> ListGlobals(const Ir& ir, Plan& plan);

class Origins {
 public:
  // Adds to the plan the private variables that it meets.
  Origins(const Ir& ir, Value item, const std::vector<Value>& globals, Plan& plan);

  // What the pointer is derived from on every path: a parameter, a variable, a load or the like.
  // Null if paths differ.
  Value RootOf(Value pointer);

  // The index of the argument that the root is, as a parameter or a program's variable, or -1.
  int ParameterOf(Value root) const;

  // Constant memory counts as global. It is generic only if nothing but the run can tell.
  AddressSpace MemoryOf(Value pointer);

  // For a pointer that the function uses.
  Origin In(Value function, Value pointer);

  // Lets origins follow the pointers that the user's instructions pass on, in calls or through
  // memory.
  void FollowEscapes(const std::vector<Value>& instructions);

  // Checks judge alignment by the offset into a variable, which must then agree with the address.
  void AlignVariables(unsigned alignment) const;

 private:
  Origin OfRoot(Value root, Value function);
  Origin OfChoice(Value choice);
  Value BoundsOfVariable(Value variable);
  Origin PassingPlace(unsigned parameter) const;

  const Ir& ir_;
  Value item_;
  Plan& plan_;
  std::unordered_map<Value, uint64_t> variables_;
  std::unordered_map<Value, Value> roots_;
  std::unordered_map<Value, Origin> origins_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_ORIGINS_H_
