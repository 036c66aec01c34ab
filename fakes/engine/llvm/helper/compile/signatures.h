// What a host can ask about a program's kernels.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_SIGNATURES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_SIGNATURES_H_

#include <vector>

#include "clrig/fakes/engine/common/program_image.h"
#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// From the module as clang has made it.
std::vector<engine::KernelInfo> DescribeKernels(const Ir& ir);

// From the module once its kernels have their prefix and its built-in functions are defined.
void NoteWritesThroughConst(const Ir& ir, std::vector<engine::KernelInfo>& kernels);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_SIGNATURES_H_
