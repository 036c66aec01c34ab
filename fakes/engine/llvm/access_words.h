// The words for one access that is wrong by itself.

#ifndef CLRIG_FAKES_ENGINE_LLVM_ACCESS_WORDS_H_
#define CLRIG_FAKES_ENGINE_LLVM_ACCESS_WORDS_H_

#include <cstdint>

#include "clrig/fakes/engine/engine.h"
#include "fakes/engine/llvm/fault_scene.h"

namespace clrig::internal::engine {

KernelFault DescribeAccess(const FaultScene& scene);

// `it wrote at address 0x10, which is in none of its arguments; argument 0 ("out") is null`
KernelFault WildAccess(const char* verb, uint64_t address, const Launch& launch);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_ACCESS_WORDS_H_
