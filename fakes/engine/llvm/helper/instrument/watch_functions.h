// The quick tests of an access's shadow and cells. They pass what is defined and plainly does not
// race, and keep both up to date. The rest is for watch/definedness and watch/races.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_WATCH_FUNCTIONS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_WATCH_FUNCTIONS_H_

#include <compare>
#include <cstdint>
#include <string>

#include "fakes/engine/llvm/helper/compile/kernel.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

struct WatchShape {
  enum class Cells { kTested, kTestedAsCopy, kLeftToEngine, kNone };

  friend auto operator<=>(const WatchShape&, const WatchShape&) = default;

  AddressSpace memory;
  std::string type{};  // of a value and its shadow
  bool is_always_slow = false;
  bool is_rare = false;           // its object seldom has anything to watch
  bool passes_undefined = false;  // if it is as the chunk expects
  Cells cells = Cells::kTested;
  bool may_race_locally = false;  // if a generic pointer turns out to be to local memory
  uint32_t cell_shift = 0;
  uint64_t defined_size = 0;  // by a write
};

struct CheckShape;

// What a generic pointer's access needs once the run has told its memory.
WatchShape InMemory(WatchShape generic, AddressSpace memory, const Plan& plan);

// The body of a function that takes %pointer, %base, %bounds, %site, and the %given shadow
// and %tag of a write. It returns whether the access has passed, and the shadow and tag of a read.
// It leaves the blanks $pointer and $type.
std::string WatchBody(const CheckShape& shape, const WatchShape& watch,
                      const KernelVariant& variant, const Plan& plan);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_WATCH_FUNCTIONS_H_
