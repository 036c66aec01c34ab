// Finds the kernels of an HLS unit, and gives each an entry like that of an OpenCL C kernel.
//
// A kernel is a function of the user's with C linkage that no other such function needs.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_ENTRIES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_ENTRIES_H_

#include <string_view>
#include <vector>

#include "clrig/fakes/engine/common/program_image.h"
#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// Each entry calls it first.
inline constexpr const char* kConstructFunction = "clrig.construct";

// `part` is the unit's module, which was made of `text`. Throws LinkError for a kernel that it
// cannot serve.
void AddEntries(const Ir& ir, llvm::Module part, std::string_view text, const engine::Unit& unit,
                std::vector<engine::KernelInfo>& kernels);

// Once all units are linked, it shows which of those another unit calls.
void DropCalledEntries(const Ir& ir, std::vector<engine::KernelInfo>& kernels);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_ENTRIES_H_
