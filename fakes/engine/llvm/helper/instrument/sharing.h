// How a kernel's work-items share memory, as far as its code tells.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_SHARING_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_SHARING_H_

#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "fakes/engine/llvm/helper/compile/accesses.h"
#include "fakes/engine/llvm/helper/compile/ir.h"
#include "fakes/engine/llvm/helper/instrument/origins.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

Plan::Manner MannerOf(const Ir& ir);

class SharingSurvey {
 public:
  SharingSurvey(const Ir& ir, Value item, Origins& origins, const Plan::Manner& manner);

  Sharing Of(const MemoryAccess& access);

 private:
  void NumberStretches(const std::vector<Value>& instructions);
  void FindLocalConflicts(const std::vector<MemoryAccess>& together);

  Origins& origins_;
  const Plan::Manner manner_;
  bool has_fences_;
  std::unordered_set<Value> may_race_;             // the instructions, in local memory
  std::unordered_map<Value, uint64_t> stretches_;  // as in Sharing
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_SHARING_H_
