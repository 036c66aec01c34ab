// Words for what only HLS kernels can do wrong.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HLS_WORDS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HLS_WORDS_H_

#include "clrig/fakes/engine/engine.h"
#include "fakes/engine/llvm/fault_scene.h"

namespace clrig::internal::engine {

KernelFault DescribeBlockedStream(const FaultScene& scene);
KernelFault DescribeAbort(const FaultScene& scene);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_HLS_WORDS_H_
