#include "fakes/engine/llvm/helper/instrument/idioms.h"

#include <algorithm>
#include <string>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/instrument/dependence.h"
#include "fakes/engine/llvm/helper/instrument/loops.h"
#include "fakes/engine/llvm/helper/spaces/generic_pointers.h"

namespace clrig::internal::helper {
namespace {

bool IsNoLoad(Value user) { return OpcodeOf(user) != Opcode::kLoad; }

bool IsAtomicUpdate(Value instruction) {
  const Opcode opcode = OpcodeOf(instruction);
  return opcode == Opcode::kCompareExchange || opcode == Opcode::kAtomicUpdate;
}

bool IsLoadOf(Value pointer, Value instruction) {
  return OpcodeOf(instruction) == Opcode::kLoad &&
         AreAlike(llvm::GetOperand(instruction, 0), pointer);
}

bool IsPlainStore(const MemoryAccess& access) {
  return access.kind == Access::kWrite && access.length == nullptr;
}

bool DecidesBranch(Value value, std::string_view in_block = "") {
  return Reaches(value, IsNoLoad, [&](Value user, Value /*used*/) {
    return OpcodeOf(user) == Opcode::kBranch &&
           NameOf(llvm::BasicBlockAsValue(llvm::GetInstructionParent(user))).find(in_block) !=
               std::string::npos;
  });
}

bool SeedsCompareAndSwap(Value load) {
  const auto keeps_bits = [](Value user) {
    const Opcode opcode = OpcodeOf(user);
    return opcode == Opcode::kPhi || opcode == Opcode::kBitCast || opcode == Opcode::kSelect;
  };
  return Reaches(load, keeps_bits, [](Value user, Value used) {
    return OpcodeOf(user) == Opcode::kCompareExchange && llvm::GetOperand(user, 1) == used &&
           DecidesBranch(user);
  });
}

// Whether it would do no harm where the test has spared it.
bool IsIdempotent(Value atomic) {
  if (OpcodeOf(atomic) == Opcode::kCompareExchange) return true;
  using enum llvm::AtomicOperation;
  const llvm::AtomicOperation operation = llvm::GetAtomicRMWBinOp(atomic);
  return operation == kAnd || operation == kOr ||
         (operation >= kFirstExtreme && operation <= kLastExtreme);
}

bool GuardsAtomic(const MemoryAccess& read) {
  const auto is_guarded = [&](Value instruction) {
    return IsAtomicUpdate(instruction) && IsIdempotent(instruction) &&
           AreAlike(llvm::GetOperand(instruction, 0), read.pointer());
  };
  const auto is_kept = [](Value user, Value /*used*/) { return OpcodeOf(user) == Opcode::kStore; };
  return Reaches(read.instruction, IsNoLoad,
                 [&](Value user, Value /*used*/) {
                   return OpcodeOf(user) == Opcode::kBranch &&
                          std::ranges::any_of(
                              SuccessorsOf(llvm::GetInstructionParent(user)), [&](Block next) {
                                return std::ranges::any_of(InstructionsOf(next), is_guarded);
                              });
                 }) &&
         !Reaches(read.instruction, IsNoLoad, is_kept);
}

// For an access in a loop.
bool MayWait(const MemoryAccess& access) {
  Value instruction = access.instruction;
  // One that expects what it has read succeeds if nobody else runs.
  if (OpcodeOf(instruction) == Opcode::kCompareExchange &&
      ComesFrom(llvm::GetOperand(instruction, 1), [&](Value source) {
        return (OpcodeOf(source) == Opcode::kLoad || IsAtomicUpdate(source)) &&
               WithoutSteps(llvm::GetOperand(source, 0)) == WithoutSteps(access.pointer());
      }))
    return false;
  const AddressSpace space = SpaceBehind(access.pointer());
  const bool is_polled = OpcodeOf(instruction) == Opcode::kLoad &&
                         llvm::GetVolatile(instruction) != 0 && space != AddressSpace::kPrivate &&
                         !IsFirstGuess(access);
  if (!IsAtomic(access.kind) && !is_polled) return false;
  if (!IsAtomic(access.kind) && space == AddressSpace::kLocal)
    return DecidesBranch(instruction, "while.cond");
  // One work-item may poll for its group.
  return DecidesBranch(instruction) || Reaches(instruction, IsNoLoad, [](Value user, Value used) {
           return OpcodeOf(user) == Opcode::kStore && llvm::GetOperand(user, 0) == used &&
                  SpaceBehind(llvm::GetOperand(user, 1)) == AddressSpace::kLocal;
         });
}

}  // namespace

bool IsFirstGuess(const MemoryAccess& access) {
  return access.kind == Access::kRead &&
         (SeedsCompareAndSwap(access.instruction) || GuardsAtomic(access));
}

bool IsUpdate(const MemoryAccess& access) {
  return IsPlainStore(access) && ComesFrom(DataOf(access), [&](Value source) {
           return IsLoadOf(access.pointer(), source);
         });
}

bool IsRechecked(const MemoryAccess& access) {
  if (!IsPlainStore(access) || llvm::IsAInstruction(DataOf(access)) == nullptr) return false;
  const auto is_reading = [&](Value operand) {
    return operand != DataOf(access) && IsLoadOf(access.pointer(), operand) &&
           !ComesFrom(DataOf(access), [&](Value source) { return source == operand; });
  };
  return std::ranges::any_of(UsersOf(DataOf(access)), [&](Value user) {
    return OpcodeOf(user) == Opcode::kICmp && std::ranges::any_of(OperandsOf(user), is_reading);
  });
}

std::vector<MemoryAccess> PollsIn(Value function) {
  const Loops loops(function);
  std::vector<MemoryAccess> polls = AccessesIn(function);
  std::erase_if(polls, [&](const MemoryAccess& access) {
    return loops.Around(access.instruction).empty() || !MayWait(access);
  });
  return polls;
}

bool OnlySpins(Value function) {
  const Loops loops(function);
  const std::vector<MemoryAccess> accesses = AccessesIn(function);
  return std::ranges::any_of(accesses, [&](const MemoryAccess& access) {
    if (loops.Around(access.instruction).empty() || !MayWait(access)) return false;
    const Loops::Loop loop = loops.Around(access.instruction).back();
    const auto changes = [&](Value source) {
      return OpcodeOf(source) == Opcode::kPhi && loop.Holds(loops.PlaceOf(source));
    };
    const auto is_work = [&](const MemoryAccess& other) {
      return other.kind == Access::kWrite &&
             SpaceBehind(other.pointer()) != AddressSpace::kPrivate &&
             loop.Holds(loops.PlaceOf(other.instruction));
    };
    return !ComesFrom(access.pointer(), changes) && std::ranges::none_of(accesses, is_work);
  });
}

}  // namespace clrig::internal::helper
