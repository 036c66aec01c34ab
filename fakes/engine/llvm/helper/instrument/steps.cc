#include "fakes/engine/llvm/helper/instrument/steps.h"

#include <algorithm>
#include <map>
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

Value AddStop(const Ir& ir, Stop::Kind kind) {
  return ir.Call(kStopFunction, ir.Void(), {ir.Int32(0), ir.Int32(StopCode(kind)), ir.Int32(0)});
}

bool IsRanked(Value instruction) { return IsStop(instruction) && StopOf(instruction).IsRanked(); }

// Returns whether work-items still run in step.
bool AllowForWaiting(const Ir& ir, Value item) {
  std::vector<Value> steps = InstructionsOf(item);
  std::erase_if(steps, [](Value instruction) { return !IsStep(instruction); });
  // A work-item that waits for a lock would keep its holder from ever going on.
  if (!steps.empty() && std::ranges::any_of(UsersFunctions(ir), OnlySpins)) {
    for (Value step : std::exchange(steps, {})) llvm::InstructionEraseFromParent(step);
  }
  // A sub-group may wait for another, so it must come to a stop at which it can give way.
  if (CallsFunctionWith(ir, "sub_group")) {
    for (const MemoryAccess& poll : PollsIn(item)) {
      ir.Before(poll.instruction);
      AddStop(ir, Stop::Kind::kMeeting);
    }
  }
  return !steps.empty();
}

}  // namespace

bool IsMadeInStep(const MemoryAccess& access) {
  return !IsCopied(access) &&
         (IsAtomic(access.kind) || SpaceBehind(access.pointer()) >= AddressSpace::kLocal ||
          IsVolatileAndShared(access));
}

void AddSteps(const Ir& ir) {
  const std::vector<Value> functions = UsersFunctions(ir);
  if (std::ranges::none_of(functions, MayCountOnSteps)) return;
  for (Value function : functions) {
    Value last_read = nullptr;
    for (const MemoryAccess& access : AccessesIn(function)) {
      if (!IsMadeInStep(access)) continue;
      Value before = std::exchange(last_read, Writes(access.kind) ? nullptr : access.instruction);
      if (last_read != nullptr && FollowsAtOnce(before, last_read)) continue;
      ir.Before(access.instruction);
      AddStop(ir, Stop::Kind::kStep);
    }
  }
}

void RankSteps(const Ir& ir, Value item) {
  const bool has_steps = AllowForWaiting(ir, item);
  std::vector<Value> stops = InstructionsOf(item);
  std::erase_if(stops, [](Value instruction) { return !IsRanked(instruction); });
  if (stops.empty()) return;
  const Loops loops(item);
  std::multimap<std::pair<size_t, size_t>, Value> ranked;
  for (Value stop : stops) ranked.emplace(std::pair(loops.PlaceOf(stop), 0), stop);
  std::map<size_t, std::pair<Loops::Loop, Value>> last_stops;  // by the heads of their loops
  for (const auto& [place, stop] : ranked) {
    for (const Loops::Loop& loop : loops.Around(stop)) last_stops[loop.head] = {loop, stop};
  }
  // A loop's head ranks after all of its body, so that no work-item begins a round before the
  // others have ended the last. A last stop that each round passes does the same.
  for (const auto& [head, entry] : last_stops) {
    const auto [loop, last] = entry;
    const size_t place = loops.PlaceOf(last);
    if (!has_steps && loops.Around(last).back().head == head &&
        !loops.MaySkip(loop, {place, place + 1}))
      continue;
    Value first = llvm::GetFirstInstruction(loops.blocks[head]);
    OpcodeOf(first) == Opcode::kPhi ? ir.After(first) : ir.Before(first);
    ranked.emplace(std::pair(loop.end - 1, loops.blocks.size() - head),
                   AddStop(ir, has_steps ? Stop::Kind::kStep : Stop::Kind::kMeeting));
  }
  uint32_t rank = 0;
  for (const auto& [place, step] : ranked) llvm::SetOperand(step, 2, ir.Int32(rank++));
}

}  // namespace clrig::internal::helper
