#include "fakes/engine/llvm/helper/instrument/sharing.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/instrument/dependence.h"
#include "fakes/engine/llvm/helper/instrument/idioms.h"
#include "fakes/engine/llvm/helper/instrument/steps.h"
#include "fakes/engine/llvm/helper/spaces/generic_pointers.h"

namespace clrig::internal::helper {
namespace {

bool IsCalled(const Ir& ir, const char* name) {
  Value function = llvm::GetNamedFunction(ir.module(), name);
  return function != nullptr && !UsersOf(function).empty();
}

// One that is computed counts as the strongest.
Sharing OrderOf(Value atomic) {
  Value note = atomic;
  while (note != nullptr && !IsCallOf(note, kOrderNote)) note = llvm::GetPreviousInstruction(note);
  const auto number = [&](unsigned i, auto otherwise) {
    const std::optional<uint64_t> given =
        note == nullptr ? std::nullopt : NumberOf(llvm::GetOperand(note, i));
    return given ? static_cast<decltype(otherwise)>(*given) : otherwise;
  };
  return {.order = number(0, MemoryOrder::kSequential),
          .failure_order = number(2, MemoryOrder::kSequential),
          .scope = number(1, MemoryScope::kDevice)};
}

bool OrdersLocalMemory(Value instruction) {
  return IsStop(instruction) && Fences(StopOf(instruction), Domain::kLocal);
}

bool WritesLocalMemory(Value instruction) {
  const bool is_store = OpcodeOf(instruction) == Opcode::kStore;
  return (is_store || llvm::IsAMemIntrinsic(instruction) != nullptr) &&
         SpaceBehind(llvm::GetOperand(instruction, is_store ? 1 : 0)) == AddressSpace::kLocal;
}

bool IsBarrier(Value instruction) {
  return IsStop(instruction) && StopOf(instruction).kind == Stop::Kind::kBarrier;
}

// The instructions that may run from this one on, until one that `ends` it.
std::vector<Value> StretchFrom(Value first, bool (*ends)(Value)) {
  std::vector<Value> stretch;
  std::unordered_set<Block> seen;
  for (std::vector<Value> pending = {first}; !pending.empty();) {
    Value at = pending.back();
    pending.pop_back();
    Block block = llvm::GetInstructionParent(at);
    for (; at != nullptr && !ends(at); at = llvm::GetNextInstruction(at)) stretch.push_back(at);
    if (at != nullptr) continue;
    for (Block next : SuccessorsOf(block)) {
      if (seen.insert(next).second) pending.push_back(llvm::GetFirstInstruction(next));
    }
  }
  return stretch;
}

void NoteKind(const Stop& stop, Plan::Manner& manner) {
  using enum Stop::Kind;
  const Collective& collective = stop.collective;
  manner.has_steps |= stop.kind == kStep;
  manner.has_collectives |= stop.kind == kCollective || stop.kind >= kSubGroup;
  manner.has_sub_group_stops |= stop.kind >= kMeeting;
  manner.has_sub_group_barriers |=
      stop.kind == kSubGroup && collective.operation == Collective::Operation::kBarrier;
  if (stop.kind >= kSubGroup && collective.number == Collective::Number::kFloat)
    manner.sub_group_use = SubGroupUse::kTelling;
}

}  // namespace

Plan::Manner MannerOf(const Ir& ir) {
  Plan::Manner manner{.has_copies = IsCalled(ir, "clrig_begin_copy")};
  bool may_release = IsCalled(ir, kFenceNote);
  bool may_acquire = false;
  for (Value function : UsersFunctions(ir)) {
    manner.may_spin |= !PollsIn(function).empty();
    for (const MemoryAccess& access : AccessesIn(function)) {
      manner.has_local_memory |= SpaceBehind(access.pointer()) >= AddressSpace::kLocal;
      if (!IsAtomic(access.kind)) continue;
      const Sharing sharing = OrderOf(access.instruction);
      manner.has_atomics = true;
      manner.has_narrow_atomics |= !SpansGroups(sharing.scope);
      may_release |= Releases(sharing.order);
      manner.has_wide_orders |= Releases(sharing.order) && SpansGroups(sharing.scope);
      may_acquire |= !UsersOf(access.instruction).empty();
    }
    for (Value instruction : InstructionsOf(function)) {
      if (IsCallOf(instruction, kFenceNote)) {
        manner.has_wide_orders |= NumberOf(llvm::GetOperand(instruction, 1)) !=
                                  static_cast<uint64_t>(MemoryScope::kWorkGroup);
      }
      if (!IsStop(instruction)) continue;
      const Stop stop = StopOf(instruction);
      NoteKind(stop, manner);
      may_release |= (stop.fences & BitOf(Domain::kGlobal)) != 0;
      for (size_t i = 0; i < kDomains; ++i)
        manner.interleaves.at(i) |= !Fences(stop, static_cast<Domain>(i));
    }
  }
  if (CallsFunctionWith(ir, "sub_group")) {
    const bool tells = manner.has_atomics || CallsFunctionWith(ir, "sub_group_size") ||
                       CallsFunctionWith(ir, "num_sub_groups");
    manner.sub_group_use =
        std::max(manner.sub_group_use, tells ? SubGroupUse::kTelling : SubGroupUse::kBlind);
  }
  manner.synchronizes = (may_release || manner.has_sub_group_barriers) && may_acquire;
  if (manner.synchronizes) manner.interleaves.fill(true);
  return manner;
}

SharingSurvey::SharingSurvey(const Ir& ir, Value item, Origins& origins, const Plan::Manner& manner)
    : origins_(origins), manner_(manner), has_fences_(IsCalled(ir, kFenceNote)) {
  std::unordered_multimap<Value, MemoryAccess> in_item;
  std::vector<MemoryAccess> in_calls;
  for (Value function : UsersFunctions(ir)) {
    for (const MemoryAccess& access : AccessesIn(function)) {
      const AddressSpace memory = origins_.MemoryOf(access.pointer());
      if (memory != AddressSpace::kLocal && memory != AddressSpace::kGeneric) continue;
      if (function == item) {
        in_item.emplace(access.instruction, access);
      } else {
        in_calls.push_back(access);
      }
    }
  }
  const std::vector<Value> instructions = InstructionsOf(item);
  NumberStretches(instructions);
  if (in_item.empty() && in_calls.empty()) return;
  for (size_t i = 0; i < instructions.size(); ++i) {
    if (i != 0 && !OrdersLocalMemory(instructions[i - 1])) continue;
    std::vector<MemoryAccess> together;
    bool has_calls = false;
    for (Value instruction : StretchFrom(instructions[i], OrdersLocalMemory)) {
      Value callee = CalleeOf(instruction);
      has_calls |= callee != nullptr && IsUsers(callee);
      for (auto [each, end] = in_item.equal_range(instruction); each != end; ++each)
        together.push_back(each->second);
    }
    if (has_calls) together.insert(together.end(), in_calls.begin(), in_calls.end());
    FindLocalConflicts(together);
  }
}

void SharingSurvey::NumberStretches(const std::vector<Value>& instructions) {
  if (std::ranges::none_of(instructions, IsBarrier)) return;
  uint64_t bit = 1;
  for (size_t i = 0; i < instructions.size(); ++i) {
    if (i != 0 && !IsBarrier(instructions[i - 1])) continue;
    for (Value instruction : StretchFrom(instructions[i], IsBarrier))
      stretches_[instruction] |= bit;
    bit = std::rotl(bit, 1);
  }
}

// What is only read between two barriers, or only touched by atomic functions, needs no watching.
void SharingSurvey::FindLocalConflicts(const std::vector<MemoryAccess>& together) {
  const auto object_of = [&](const MemoryAccess& access) {
    Value root = origins_.RootOf(access.pointer());
    const bool is_known =
        root != nullptr && (VariableType(root) != nullptr || origins_.ParameterOf(root) >= 0);
    return is_known ? root : nullptr;
  };
  std::unordered_map<Value, uint32_t> kinds;
  uint32_t all_kinds = 0;
  for (const MemoryAccess& access : together) {
    kinds[object_of(access)] |= BitOf(access.kind);
    all_kinds |= BitOf(access.kind);
  }
  for (const MemoryAccess& access : together) {
    Value object = object_of(access);
    if (MayConflict(BitOf(access.kind),
                    object == nullptr ? all_kinds : kinds[object] | kinds[nullptr]))
      may_race_.insert(access.instruction);
  }
}

Sharing SharingSurvey::Of(const MemoryAccess& access) {
  Sharing sharing = IsAtomic(access.kind) ? OrderOf(access.instruction) : Sharing();
  // No barrier ends a copy.
  sharing.may_race = manner_.has_copies || sharing.scope == MemoryScope::kSubGroup ||
                     may_race_.contains(access.instruction);
  // Without a fence or an order, a local atomic function adds nothing to what barriers do.
  sharing.synchronizes = manner_.synchronizes && IsAtomic(access.kind) &&
                         (has_fences_ || sharing.order != MemoryOrder::kRelaxed ||
                          origins_.MemoryOf(access.pointer()) != AddressSpace::kLocal);
  sharing.is_copy = IsCopied(access);
  sharing.is_seed = manner_.has_atomics && IsFirstGuess(access);
  sharing.is_stepped = manner_.has_steps && IsMadeInStep(access);
  sharing.is_update = sharing.is_stepped && IsUpdate(access);
  sharing.is_rechecked = sharing.is_stepped && IsRechecked(access);
  const auto found = stretches_.find(access.instruction);
  if (found == stretches_.end()) return sharing;
  sharing.stretches = found->second;
  const auto stretches_of = [&](Value user) {
    const auto its = stretches_.find(user);
    return its == stretches_.end() ? 0 : its->second;
  };
  const auto shares_stretch = [&](Value user) {
    return (stretches_of(user) & sharing.stretches) != 0;
  };
  const auto is_local_store = [&](Value user, Value /*used*/) {
    return stretches_of(user) == sharing.stretches && WritesLocalMemory(user);
  };
  sharing.feeds_local = access.kind == Access::kRead &&
                        SpaceBehind(access.pointer()) != AddressSpace::kLocal &&
                        (is_local_store(access.instruction, nullptr) ||
                         Reaches(access.instruction, shares_stretch, is_local_store));
  return sharing;
}

}  // namespace clrig::internal::helper
