// The words for a race between work-items, and its fix.

#ifndef CLRIG_FAKES_ENGINE_LLVM_RACE_WORDS_H_
#define CLRIG_FAKES_ENGINE_LLVM_RACE_WORDS_H_

#include <cstddef>
#include <vector>

#include "clrig/fakes/engine/engine.h"
#include "fakes/engine/llvm/fault_scene.h"

namespace clrig::internal::engine {

// All that reach the first byte of the race, in rising order. Several do if they share memory.
std::vector<size_t> RacingArguments(const helper::SeenFault& race, const Launch& launch);

KernelFault DescribeRace(const FaultScene& scene);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_RACE_WORDS_H_
