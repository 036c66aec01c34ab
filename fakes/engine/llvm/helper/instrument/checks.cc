#include "fakes/engine/llvm/helper/instrument/checks.h"

#include <algorithm>
#include <iterator>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/hls/library_lines.h"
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

// Findings in the library's functions need the user's line, and what the C library writes is
// defined.
void WatchLibraryCalls(const Ir& ir, const std::vector<Value>& instructions, Origins& origins,
                       bool has_shadows, Plan& plan) {
  for (Value call : instructions) {
    Value callee = CalleeOf(call);
    if (callee == nullptr) continue;
    if (IsUsers(callee) && !LinesOf(call).empty()) {
      ir.Before(call);
      ir.SetAliasClass(ir.Store(ir.Int32(AddSite(plan, call)),
                                ir.Byte(ir.Global(kStateSymbol), offsetof(State, caller))),
                       {"memory"});
    }
    if (!has_shadows || llvm::IsDeclaration(callee) == 0 || !IsMarked(callee, kForeign)) continue;
    for (unsigned i = 0; i < llvm::GetNumArgOperands(call); ++i) {
      Value argument = llvm::GetOperand(call, i);
      if (!IsPointer(argument) || origins.MemoryOf(argument) == AddressSpace::kGlobal) continue;
      const Origin origin = origins.In(FunctionOf(call), argument);
      ir.Before(call);
      ir.Call("clrig_define", ir.Void(), {origin.base, origin.bounds});
    }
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
  if (plan.manner.is_hls)
    WatchLibraryCalls(ir, instructions, origins, variant.checks >= Checks::kAll, plan);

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
