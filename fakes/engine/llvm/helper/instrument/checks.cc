#include "fakes/engine/llvm/helper/instrument/checks.h"

#include <algorithm>
#include <iterator>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/instrument/check_placer.h"
#include "fakes/engine/llvm/helper/instrument/taint_flow.h"
#include "fakes/engine/llvm/helper/instrument/variables.h"

namespace clrig::internal::helper {
namespace {

// The optimiser may assume neither that a pointer is inside its object, nor that it is aligned.
void DropAssumptions(Value function) {
  for (Value instruction : InstructionsOf(function)) {
    if (OpcodeOf(instruction) != Opcode::kElementPointer) continue;
    llvm::SetIsInBounds(instruction, 0);
    if (llvm::GEPSetNoWrapFlags.Exists()) llvm::GEPSetNoWrapFlags(instruction, 0);
  }
}

void DropAlignment(const MemoryAccess& access) {
  if (access.length != nullptr) {
    llvm::RemoveCallSiteEnumAttribute(access.instruction, access.operand + 1,
                                      AttributeKind("align"));
  } else if (!IsAtomic(access.kind)) {
    llvm::SetAlignment(access.instruction, 1);
  }
}

// The engine must hear of fences, and of a barrier's flags if only the run can tell them.
void ReportOrdering(const Ir& ir, const std::vector<Value>& instructions, const Plan& plan) {
  for (Value call : instructions) {
    const bool is_fence = plan.manner.synchronizes && IsCallOf(call, kFenceNote);
    if (!is_fence && !(IsStop(call) && StopOf(call).fences == Stop::kComputedFences)) continue;
    std::vector<Value> arguments = OperandsOf(call);
    arguments.pop_back();
    ir.Before(call);
    ir.Call(is_fence ? "clrig_fence" : "clrig_barrier", ir.Void(), arguments);
  }
}

}  // namespace

std::string AddChecks(const Ir& ir, Value item, const KernelVariant& variant, UnsetVariables& unset,
                      const std::vector<Value>& globals, Plan& plan) {
  Origins origins(ir, item, globals, plan);
  const std::vector<SurveyedAccess> accesses =
      SurveyAccesses(ir, item, origins, variant.checks, plan);
  for (const SurveyedAccess& access : accesses) DropAlignment(access);
  std::vector<Value> instructions;
  for (Value function : UsersFunctions(ir)) {
    DropAssumptions(function);
    std::ranges::copy(InstructionsInFlowOrder(function), std::back_inserter(instructions));
  }
  origins.FollowEscapes(instructions);

  CheckPlacer placer(ir, origins, variant, plan);
  if (variant.checks >= Checks::kAll) {
    ReportOrdering(ir, instructions, plan);
    FollowUndefinedValues({ir, item, placer, unset, plan}, instructions, accesses);
  } else {
    for (const SurveyedAccess& access : accesses) {
      if (access.site) placer.Place(access);
    }
  }
  uint64_t alignment = 1;
  for (const Site& site : plan.sites) alignment = std::max(alignment, site.alignment);
  origins.AlignVariables(std::min<unsigned>(alignment, kMostAlignment));
  if (variant.checks >= Checks::kAll) AddRoomForShadows(ir, plan);
  return placer.Functions();
}

}  // namespace clrig::internal::helper
