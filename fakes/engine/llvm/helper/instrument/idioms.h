// Ways of sharing memory that kernels rely on and real devices honour, as the code shows them.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_IDIOMS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_IDIOMS_H_

#include <vector>

#include "fakes/engine/llvm/helper/compile/accesses.h"

namespace clrig::internal::helper {

// A plain read whose value an atomic function then checks: what a compare-and-swap loop expects, or
// a test that only saves a needless atomic_max or the like.
bool IsFirstGuess(const MemoryAccess& access);

// A plain store of what follows from a load of the same address.
bool IsUpdate(const MemoryAccess& access);

// A plain store that the work-item reads back, to see whether another's has won.
bool IsRechecked(const MemoryAccess& access);

// The accesses by which a loop may wait for what another work-item does.
std::vector<MemoryAccess> PollsIn(Value function);

// Whether a loop does nothing else.
bool OnlySpins(Value function);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_IDIOMS_H_
