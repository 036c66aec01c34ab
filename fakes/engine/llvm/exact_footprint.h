// The footprint of a launch whose every access the helper process has seen.

#ifndef CLRIG_FAKES_ENGINE_LLVM_EXACT_FOOTPRINT_H_
#define CLRIG_FAKES_ENGINE_LLVM_EXACT_FOOTPRINT_H_

#include <memory>
#include <vector>

#include "clrig/fakes/engine/llvm/helper/observations.h"
#include "clrig/fakes/model/footprint.h"

namespace clrig::internal::engine {

std::shared_ptr<const Footprint> MakeExactFootprint(std::vector<helper::Touched> touched);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_EXACT_FOOTPRINT_H_
