#include "fakes/engine/llvm/helper/compile/kernel.h"

#include <algorithm>
#include <initializer_list>

#include "fakes/engine/llvm/helper/compile/accesses.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/compile/coverage.h"
#include "fakes/engine/llvm/helper/compile/defined_values.h"
#include "fakes/engine/llvm/helper/compile/inlining.h"
#include "fakes/engine/llvm/helper/compile/lanes.h"
#include "fakes/engine/llvm/helper/compile/phases.h"
#include "fakes/engine/llvm/helper/compile/print_calls.h"
#include "fakes/engine/llvm/helper/compile/rows.h"
#include "fakes/engine/llvm/helper/compile/toolchain.h"
#include "fakes/engine/llvm/helper/compile/work.h"
#include "fakes/engine/llvm/helper/instrument/checks.h"
#include "fakes/engine/llvm/helper/instrument/origins.h"
#include "fakes/engine/llvm/helper/instrument/rounds.h"
#include "fakes/engine/llvm/helper/instrument/sharing.h"
#include "fakes/engine/llvm/helper/instrument/steps.h"
#include "fakes/engine/llvm/helper/instrument/unset_variables.h"
#include "fakes/engine/llvm/helper/instrument/variables.h"
#include "fakes/engine/llvm/helper/spaces/generic_pointers.h"

namespace clrig::internal::helper {
namespace {

// All else may then be inlined, changed or dropped.
void ExportOnly(const Ir& ir, std::initializer_list<std::string_view> names) {
  for (const std::vector<Value>& list : {ir.Functions(), ir.Globals()}) {
    for (Value each : list) {
      const std::string name = NameOf(each);
      if (llvm::IsDeclaration(each) == 0 && !name.starts_with("llvm.") &&
          std::ranges::count(names, name) == 0)
        llvm::SetLinkage(each, llvm::Linkage::kInternal);
    }
  }
}

// While they are known, even the inliner removes a read past the end of one.
void SetConstantsKnown(const Ir& ir, bool are_known) {
  for (Value global : ir.Globals()) {
    if (SpaceOf(global) == AddressSpace::kConstant && llvm::IsDeclaration(global) == 0)
      llvm::SetGlobalConstant(global, are_known ? 1 : 0);
  }
}

// Leaves most of the kernel in the item function, with its plain variables in registers, and every
// access that the source has still in place.
void Flatten(const Ir& ir, Value item, const KernelVariant& variant, UnsetVariables& unset) {
  ExportOnly(ir, {NameOf(item)});
  ir.RunPasses("globaldce");
  SetConstantsKnown(ir, false);
  for (Value function : UsersFunctions(ir)) {
    NarrowToLanes(ir, function);
    unset.AddTo(function);
    GuardArithmetic(ir, function);
    PoisonUndefinedOperands(ir, function);
  }
  ir.RunPasses("function(mem2reg)");
  unset.EraseUnused();
  if (variant.runs_in_step) AddSteps(ir);
  MarkForInlining(ir, item);
  ir.RunPasses("always-inline,globaldce");
  CopyStructArguments(ir);
  RankSteps(ir, item);
  for (Value function : UsersFunctions(ir)) {
    EraseLifetimes(function);
    CountWork(ir, function);
  }
  if (variant.checks >= Checks::kAll) CountRounds(ir, item);
  ir.RunPasses("function(mem2reg)");
  DropPassedSpaceTests(ir);
  SplitSoundVariables(ir);
  DropPassedSpaceTests(ir);
  for (Value function : UsersFunctions(ir)) PoisonUndefinedOperands(ir, function);
  SetConstantsKnown(ir, true);
}

void Optimize(const Ir& ir, const KernelVariant& variant) {
  char* message = nullptr;
  const bool is_broken = llvm::VerifyModule(ir.module(), /*only say so*/ 2, &message) != 0;
  const std::string flaw = TakeMessage(message);
  if (is_broken) throw std::runtime_error("the engine has made invalid code: " + flaw);
  if (!variant.is_concurrent) {
    constexpr int kFirstWithNewName = 19;
    const bool has_new_name = Toolchain::Get().llvm_version >= kFirstWithNewName;
    ir.RunPasses(has_new_name ? "function(lower-atomic)" : "function(loweratomic)");
  }
  ir.RunPasses("always-inline,default<O2>");
}

bool HasVectorLoop(const Ir& ir) {
  for (Value function : ir.Functions()) {
    if (NameOf(function).starts_with("llvm.mem") &&
        std::ranges::any_of(UsersOf(function), [](Value call) {
          return llvm::IsAConstantInt(llvm::GetOperand(call, 2)) == nullptr;
        }))
      return true;
    for (Block block : BlocksOf(function)) {
      if (NameOf(llvm::BasicBlockAsValue(block)).starts_with("vector.body")) return true;
    }
  }
  return false;
}

std::string EmitObject(const Ir& ir) {
  constexpr int kObjectFile = 1;
  llvm::Buffer object = nullptr;
  char* message = nullptr;
  if (llvm::TargetMachineEmitToMemoryBuffer(Toolchain::Get().machine, ir.module(), kObjectFile,
                                            &message, &object) != 0)
    throw std::runtime_error("LLVM cannot make machine code: " + TakeMessage(message));
  return TakeBytes(object);
}

}  // namespace

MachineCode CompileKernel(std::string_view bitcode, const KernelVariant& variant) {
  Ir ir(bitcode);
  Value kernel =
      llvm::GetNamedFunction(ir.module(), (std::string(kKernelPrefix) + variant.name).c_str());
  if (kernel == nullptr) throw std::runtime_error("its program no longer has it");
  Plan plan;
  const bool is_hls = IsMarked(kernel, kHlsEntry);
  Value item = MakeItemFunction(ir, kernel, plan);
  UnsetVariables unset(ir);
  Flatten(ir, item, variant, unset);
  plan.manner = is_hls ? Plan::Manner{.is_hls = true} : MannerOf(ir);
  LowerCountMarks(ir, plan);

  const std::vector<Value> globals = ListGlobals(ir, plan);
  for (Value function : UsersFunctions(ir)) SeparateAddressSpaces(ir, function);
  std::string support;
  if (variant.checks != Checks::kNone) support = AddChecks(ir, item, variant, unset, globals, plan);
  unset.Lower();
  llvm::StripModuleDebugInfo(ir.module());
  if (!is_hls) LowerPrintCalls(ir);
  const Phases phases = CutAtBarriers(ir, item, plan);
  support += DefineRow(item, phases, plan);

  for (Value function : ir.Functions()) {
    if (function == item || IsMarked(function, kWorkItemFunction))
      ir.Mark(function, "alwaysinline");
  }
  ir.Link(ir.Parse(support.append(kSharedMetadata)));
  ExportOnly(ir, {kRowSymbol, kStateSymbol, kGlobalsSymbol});
  Optimize(ir, variant);
  plan.has_vector_loop = HasVectorLoop(ir);
  return {EmitObject(ir), std::move(plan)};
}

}  // namespace clrig::internal::helper
