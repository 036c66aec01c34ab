// Computes the results of the collective functions, with their shadows.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_COLLECTIVES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_COLLECTIVES_H_

#include <cstdint>

#include "fakes/engine/llvm/helper/watch/inspector.h"
#include "fakes/engine/llvm/helper/watch/touch.h"

namespace clrig::internal::helper {

// For a work-group or a sub-group. Those of its work-items take part that wait at the phase.
void Exchange(const Scene& scene, Inspector& inspector, uint64_t first, uint64_t end,
              int32_t phase);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_COLLECTIVES_H_
