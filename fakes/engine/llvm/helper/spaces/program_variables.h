// The variables that all of a program's kernels share: those at program scope, and static ones.
//
// They lie in one block of the simulator's memory, which outlasts this process and keeps its
// address. The machine code only declares them. To the checks, each is one more argument of every
// launch, after the kernel's own.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_SPACES_PROGRAM_VARIABLES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_SPACES_PROGRAM_VARIABLES_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/engine/common/program_variable.h"
#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// A kernel without parameters, which gives them their first values.
inline constexpr const char* kInitializerKernel = "clrig.initialize";

std::string SymbolOfProgramVariable(size_t number);

// Nothing for any other value.
std::optional<size_t> NumberOfProgramVariable(Value value);

// Leaves only their declarations in the program, and adds that kernel if there are any.
std::vector<engine::ProgramVariable> ExtractProgramVariables(const Ir& ir);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_SPACES_PROGRAM_VARIABLES_H_
