// Counts how often each piece of a program runs.
//
// Marks go into a unit as clang has made it, so that all of its functions and branches are still
// there. They are calls, which weigh nothing in choices and in virtual time, and become additions
// once a kernel is flat.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_COVERAGE_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_COVERAGE_H_

#include <cstdint>
#include <string_view>

#include "clrig/fakes/coverage/program_map.h"
#include "fakes/engine/llvm/helper/compile/ir.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

inline constexpr std::string_view kCountFunction = "clrig.count";

// Makes clang keep the functions that nothing calls.
inline constexpr std::string_view kCoverageFlags = " -femit-all-decls";

// `unit` is a module in the context of `ir`.
void MarkForCounting(const Ir& ir, llvm::Module unit, uint32_t number, coverage::ProgramMap& map);

bool IsCountMark(Value instruction);

// Sets Plan::counters.
void LowerCountMarks(const Ir& ir, Plan& plan);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_COVERAGE_H_
