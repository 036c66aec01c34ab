// Follows undefined bits through registers, memory and calls, and tells the engine of those that
// decide a branch or an address.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_TAINT_FLOW_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_TAINT_FLOW_H_

#include <vector>

#include "fakes/engine/llvm/helper/instrument/check_placer.h"
#include "fakes/engine/llvm/helper/instrument/unset_variables.h"

namespace clrig::internal::helper {

struct FlowContext {
  const Ir& ir;
  Value item;
  CheckPlacer& placer;
  UnsetVariables& unset;
  Plan& plan;
};

// Those that can run, each after the ones that it needs unless it is a phi.
std::vector<Value> InstructionsInFlowOrder(Value function);

// Also places the checks, since they load and store the shadows of shared memory.
void FollowUndefinedValues(const FlowContext& context, const std::vector<Value>& instructions,
                           const std::vector<SurveyedAccess>& accesses);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_TAINT_FLOW_H_
