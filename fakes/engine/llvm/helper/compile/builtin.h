// A built-in function that a program declares, and the engine's own definitions of such.
//
// The engine defines all that concern work-items or memory. Those that take a pointer are written
// as plain loads and stores, and are then inlined and checked like the user's.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_BUILTIN_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_BUILTIN_H_

#include <string>
#include <string_view>
#include <vector>

#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

struct Builtin {
  explicit Builtin(Value declaration);

  // The function in IR, around a body that knows the parameters as %a0, %a1 and so on. The body
  // may use the blanks $result and $t0, $t1... for the types.
  std::string Define(std::string_view attributes, std::string_view body) const;

  std::string symbol;     // "_Z6vload4mPU3AS1Kf"
  std::string name;       // "vload4"
  std::string signature;  // "mPU3AS1Kf"
  Type result;
  std::vector<Type> parameters;
};

// Each gives the definition, or nothing if the function is not of its family.
std::string DefineWorkItemFunction(const Builtin& builtin);
std::string DefineAtomicFunction(const Builtin& builtin);
std::string DefineImageFunction(const Builtin& builtin);
std::string DefineMemoryFunction(const Builtin& builtin);
std::string DefineCopyFunction(const Builtin& builtin);
std::string DefineHalfFunction(const Builtin& builtin);
std::string DefineCollectiveFunction(const Builtin& builtin);
std::string DefineSubGroupQuery(const Builtin& builtin);

// Computes %`result` in the body of `caller`, and adds the function that it calls to `helpers`.
std::string CallOfSubGroupQuery(const std::string& query, const std::string& result,
                                const Builtin& caller, std::string& helpers);

// The type of a vector in IR, or the lane's if there is only one.
inline std::string Repeated(uint64_t lanes, const std::string& lane) {
  return lanes == 1 ? lane : "<" + std::to_string(lanes) + " x " + lane + ">";
}

// A constant of that type, with the same value in each lane.
std::string EachLane(unsigned lanes, const std::string& lane, const std::string& value);

// Links in the engine's definitions of the functions that the module only declares.
void DefineBuiltins(Ir& ir);

// Begins the name of a declaration that stands for POCL's function of the rest of that name.
inline constexpr std::string_view kLibraryPrefix = "clrig.library.";

// POCL's symbol for a built-in function.
std::string LibrarySymbol(std::string_view name, std::string_view signature);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_BUILTIN_H_
