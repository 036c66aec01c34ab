// The words for a wrong use of barriers, async copies and waits.

#ifndef CLRIG_FAKES_ENGINE_LLVM_GROUP_CALL_WORDS_H_
#define CLRIG_FAKES_ENGINE_LLVM_GROUP_CALL_WORDS_H_

#include "clrig/fakes/engine/engine.h"
#include "fakes/engine/llvm/fault_scene.h"

namespace clrig::internal::engine {

KernelFault DescribeDivergence(const FaultScene& scene);
KernelFault DescribeCopyNotWaited(const FaultScene& scene);
KernelFault DescribeUnknownEvent(const FaultScene& scene);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_GROUP_CALL_WORDS_H_
