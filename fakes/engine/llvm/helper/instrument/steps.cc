#include "fakes/engine/llvm/helper/instrument/steps.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "fakes/engine/llvm/helper/compile/builtin_names.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/instrument/idioms.h"
#include "fakes/engine/llvm/helper/instrument/loops.h"
#include "fakes/engine/llvm/helper/spaces/generic_pointers.h"

namespace clrig::internal::helper {
namespace {

bool IsVolatileAndShared(const MemoryAccess& access) {
  return access.length == nullptr && llvm::GetVolatile(access.instruction) != 0 &&
         SpaceBehind(access.pointer()) != AddressSpace::kPrivate;
}

bool IsLocalFence(Value instruction) {
  Value callee = CalleeOf(instruction);
  return callee != nullptr && SplitSymbol(NameOf(callee)).first.ends_with("mem_fence") &&
         (NumberOf(llvm::GetOperand(instruction, 0)).value_or(0) & BitOf(Domain::kLocal)) != 0;
}

bool MayCountOnSteps(Value function) {
  return std::ranges::any_of(InstructionsOf(function), IsLocalFence) ||
         std::ranges::any_of(AccessesIn(function), [](const MemoryAccess& access) {
           return IsVolatileAndShared(access) &&
                  (Writes(access.kind) || SpaceBehind(access.pointer()) == AddressSpace::kLocal);
         });
}

bool IsStep(Value instruction) {
  return IsStop(instruction) && StopOf(instruction).kind == Stop::Kind::kStep;
}

// Reads that follow each other need only one step.
bool FollowsAtOnce(Value first, Value second) {
  for (Value at = first; at != nullptr; at = llvm::GetNextInstruction(at)) {
    if (at == second) return true;
    if (Value callee = CalleeOf(at); callee != nullptr && IsUsers(callee)) break;
  }
  return false;
}

Value AddStep(const Ir& ir) {
  return ir.Call(kStopFunction, ir.Void(),
                 {ir.Int32(0), ir.Int32(static_cast<uint32_t>(Stop::Kind::kStep)), ir.Int32(0)});
}

}  // namespace

bool IsMadeInStep(const MemoryAccess& access) {
  return !IsCopied(access) &&
         (IsAtomic(access.kind) || SpaceBehind(access.pointer()) >= AddressSpace::kLocal ||
          IsVolatileAndShared(access));
}

bool AddSteps(const Ir& ir) {
  const std::vector<Value> functions = UsersFunctions(ir);
  if (std::ranges::none_of(functions, MayCountOnSteps)) return false;
  for (Value function : functions) {
    Value last_read = nullptr;
    for (const MemoryAccess& access : AccessesIn(function)) {
      if (!IsMadeInStep(access)) continue;
      Value before = std::exchange(last_read, Writes(access.kind) ? nullptr : access.instruction);
      if (last_read != nullptr && FollowsAtOnce(before, last_read)) continue;
      ir.Before(access.instruction);
      AddStep(ir);
    }
  }
  return true;
}

void RankSteps(const Ir& ir, Value item) {
  // A work-item that waits for a lock would keep its holder from ever going on.
  if (std::ranges::any_of(UsersFunctions(ir), OnlySpins)) {
    for (Value instruction : InstructionsOf(item)) {
      if (IsStep(instruction)) llvm::InstructionEraseFromParent(instruction);
    }
    return;
  }
  // A loop's head ranks after all of its body, so that no
  // work-item begins a round before the others have ended the last.
  const std::vector<Block> blocks = Loops(item).blocks;
  std::unordered_map<Block, size_t> places;
  std::vector<size_t> steps_before;
  std::map<size_t, size_t> loop_ends;
  std::multimap<std::pair<size_t, size_t>, Value> ranked;
  for (size_t i = 0; i < blocks.size(); ++i) {
    places[blocks[i]] = i;
    steps_before.push_back(ranked.size());
    for (Value instruction : InstructionsOf(blocks[i])) {
      if (IsStep(instruction)) ranked.emplace(std::pair(i, 0), instruction);
    }
    for (Block next : SuccessorsOf(blocks[i])) {
      if (places.contains(next) && steps_before[places[next]] < ranked.size())
        loop_ends[places[next]] = i;
    }
  }
  for (const auto& [head, end] : loop_ends) {
    Value first = llvm::GetFirstInstruction(blocks[head]);
    OpcodeOf(first) == Opcode::kPhi ? ir.After(first) : ir.Before(first);
    ranked.emplace(std::pair(end, blocks.size() - head), AddStep(ir));
  }
  uint32_t rank = 0;
  for (const auto& [place, step] : ranked) llvm::SetOperand(step, 2, ir.Int32(rank++));
}

}  // namespace clrig::internal::helper
