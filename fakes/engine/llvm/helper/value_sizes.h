// The sizes of the values that kernels take, which OpenCL has no query for.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_VALUE_SIZES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_VALUE_SIZES_H_

#include <string>
#include <vector>

#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "fakes/engine/llvm/helper/compiler.h"

namespace clrig::internal::helper {

// Fills in each value's size, and marks the typedefs of sampler_t. A struct or a typedef costs one
// more pass of the compiler, whose answers are kept in `cache_folder`.
void MeasureValues(const Compiler& compiler, const std::vector<Unit>& units,
                   const std::string& cache_folder, std::vector<KernelInfo>& kernels);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_VALUE_SIZES_H_
