// Says what the helper process has seen, in the terms of the kernel's source.

#ifndef CLRIG_FAKES_ENGINE_LLVM_FAULT_WORDS_H_
#define CLRIG_FAKES_ENGINE_LLVM_FAULT_WORDS_H_

#include <span>
#include <vector>

#include "clrig/fakes/engine/engine.h"
#include "clrig/fakes/engine/llvm/helper/observations.h"
#include "fakes/engine/llvm/source_lines.h"

namespace clrig::internal::engine {

// One for each line or pair of lines, object and kind of fault: the gravest, and of those the
// first.
std::vector<KernelFault> DescribeFaults(std::span<const helper::SeenFault> seen,
                                        const Launch& launch, SourceLines& lines);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_FAULT_WORDS_H_
