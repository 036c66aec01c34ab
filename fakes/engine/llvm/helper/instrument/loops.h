// Puts a function's blocks in the order in which they run. Each loop's are together, and only a
// jump to its head goes back.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_LOOPS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_LOOPS_H_

#include <cstddef>
#include <unordered_map>
#include <vector>

#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

struct Loops {
  // The places of its first block, and past its last.
  struct Loop {
    bool Holds(size_t place) const { return place >= head && place < end; }

    size_t head;
    size_t end;
  };

  explicit Loops(Value function);

  size_t PlaceOf(Value instruction) const {
    return places.at(llvm::GetInstructionParent(instruction));
  }

  // The outermost first.
  const std::vector<Loop>& Around(Value instruction) const { return around[PlaceOf(instruction)]; }

  // Whether a round can go on past the places that are `held` without entering them.
  bool MaySkip(Loop loop, Loop held) const;

  std::vector<Block> blocks;
  size_t reachable = 0;  // the others come last
  std::unordered_map<Block, size_t> places;
  std::vector<std::vector<Loop>> around;  // each block
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_LOOPS_H_
