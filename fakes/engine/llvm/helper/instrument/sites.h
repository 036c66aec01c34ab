// Decides what each access of a kernel needs, and describes it in the plan.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_SITES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_SITES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "fakes/engine/llvm/helper/compile/accesses.h"
#include "fakes/engine/llvm/helper/instrument/origins.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

struct SurveyedAccess : MemoryAccess {
  AddressSpace memory = AddressSpace::kPrivate;
  Passage passage = Passage::kOpaque;
  Value root = nullptr;
  bool is_sound = false;  // it cannot leave its variable
  size_t depth = 0;       // in loops

  std::optional<uint32_t> site{};  // nothing if it needs no check
  bool is_inlined = false;
};

bool MayReachArgument(const SurveyedAccess& access);

uint32_t AddSite(Plan& plan, Value instruction);

// Also gives a site to each call that takes one. It leaves out the accesses that need nothing: to
// the engine's variables and, where that is sound, to constants.
std::vector<SurveyedAccess> SurveyAccesses(const Ir& ir, Value item, Origins& origins,
                                           Checks checks, Plan& plan);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_SITES_H_
