#include "fakes/engine/llvm/helper/compile/phases.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "clrig/fakes/base/pages.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

// Moves the instructions before `first` to a new block, which takes the old one's place in jumps
// and is left without an end. Phis in later blocks stay right, since the old block keeps its end.
void SplitBefore(const Ir& ir, Value first) {
  Block tail = llvm::GetInstructionParent(first);
  Block head = llvm::InsertBasicBlockInContext(ir.context(), tail, "");
  for (Value jump : UsersOf(llvm::BasicBlockAsValue(tail))) {
    for (unsigned i = 0; i < llvm::GetNumSuccessors(jump); ++i) {
      if (llvm::GetSuccessor(jump, i) == tail) llvm::SetSuccessor(jump, i, head);
    }
  }
  ir.AtEnd(head);
  for (Value moved = nullptr; (moved = llvm::GetFirstInstruction(tail)) != first;) ir.Move(moved);
}

// Whether it gives the same whenever a work-item computes it from the same operands.
bool IsRepeatable(Value instruction) {
  constexpr std::array kPure = {
      Opcode::kAdd,      Opcode::kSub,           Opcode::kMul,     Opcode::kShl,
      Opcode::kLShr,     Opcode::kAShr,          Opcode::kAnd,     Opcode::kOr,
      Opcode::kXor,      Opcode::kTrunc,         Opcode::kZExt,    Opcode::kSExt,
      Opcode::kPtrToInt, Opcode::kAddrSpaceCast, Opcode::kBitCast, Opcode::kICmp,
      Opcode::kSelect,   Opcode::kElementPointer};
  if (Value callee = CalleeOf(instruction)) return IsMarked(callee, kWorkItemFunction);
  return std::ranges::count(kPure, OpcodeOf(instruction)) != 0;
}

class Cutter {
 public:
  Cutter(const Ir& ir, Value item, Plan& plan) : ir_(ir), item_(item), plan_(plan) {}

  Phases Cut(const std::vector<Value>& calls) {
    Block start = llvm::GetFirstBasicBlock(item_);
    MakeEntry(start);
    std::vector<Value> jumps;
    for (Value call : calls) {
      Block tail = llvm::GetInstructionParent(call);
      SplitBefore(ir_, call);
      jumps.push_back(llvm::BuildBr(ir_.builder(), tail));
      plan_.stops.push_back(StopOf(call));
      llvm::InstructionEraseFromParent(call);
    }
    for (Value jump : jumps) resumptions_.insert(llvm::GetSuccessor(jump, 0));
    for (Block block : BlocksOf(item_)) {
      for (Block next : SuccessorsOf(block)) predecessors_[next].push_back(block);
    }
    for (Value value : InstructionsOf(item_)) KeepAcrossBarriers(value);

    Value first_jump = llvm::GetBasicBlockTerminator(entry_);
    start = llvm::GetSuccessor(first_jump, 0);
    llvm::InstructionEraseFromParent(first_jump);
    ir_.AtEnd(entry_);
    Value choice = llvm::BuildSwitch(ir_.builder(), ParametersOf(item_)[0], start, 0);
    for (uint32_t phase = 1; phase <= jumps.size(); ++phase) {
      Value jump = jumps[phase - 1];
      llvm::AddCase(choice, ir_.Int32(phase), llvm::GetSuccessor(jump, 0));
      ir_.Before(jump);
      llvm::BuildRet(ir_.builder(), ir_.Int32(phase));
      llvm::InstructionEraseFromParent(jump);
    }
    return {jumps.size() + 1, AreDistinct(SuccessorsOf(entry_))};
  }

 private:
  // A block that every phase runs first. It finds the variables, which now lie in the frames.
  void MakeEntry(Block start) {
    const std::vector<Value> instructions = InstructionsOf(item_);
    entry_ = llvm::InsertBasicBlockInContext(ir_.context(), start, "");
    ir_.AtEnd(entry_);
    const auto field = [&](Type type, size_t offset) {
      Value value =
          ir_.Load(type, ir_.Element(ir_.Integer(8), ir_.Global(kStateSymbol), ir_.Int64(offset)));
      ir_.Annotate(value, "invariant.load", {});
      return value;
    };
    frames_ = field(ir_.Pointer(), offsetof(State, frames));
    frame_count_ = field(ir_.Integer(64), offsetof(State, frame_count));
    llvm::BuildBr(ir_.builder(), start);
    for (Value variable : instructions) {
      if (OpcodeOf(variable) != Opcode::kAlloca) continue;
      // The engine's own never last beyond a call.
      if (IsOwn(variable)) {
        ir_.Before(llvm::GetFirstInstruction(entry_));
        ir_.Move(variable);
      } else {
        Replace(variable, NewSlot(llvm::GetAllocatedType(variable), llvm::GetAlignment(variable)));
      }
    }
  }

  // The address of this work-item's element in a new array of the frames.
  Value NewSlot(Type type, uint64_t alignment) {
    alignment = std::max<uint64_t>(alignment, llvm::ABIAlignmentOfType(DataLayout(), type));
    const uint64_t size = RoundUp(SizeOf(type), alignment);
    const uint64_t offset = RoundUp(plan_.frame_size, alignment);
    plan_.frame_size = offset + size;
    ir_.Before(llvm::GetBasicBlockTerminator(entry_));
    Type byte = ir_.Integer(8);
    Value array =
        ir_.Element(byte, frames_, ir_.Compute(Opcode::kMul, frame_count_, ir_.Int64(offset)));
    Value index = ParametersOf(item_)[1];
    return size == SizeOf(type)
               ? ir_.Element(type, array, index)
               : ir_.Element(byte, array, ir_.Compute(Opcode::kMul, index, ir_.Int64(size)));
  }

  // Whether a barrier lies between the value and one of its uses.
  bool CrossesBarrier(Value value) {
    Block home = llvm::GetInstructionParent(value);
    std::unordered_set<Block> seen = {home};
    std::vector<Block> pending;
    const auto reach = [&](Block block) {
      if (seen.insert(block).second) pending.push_back(block);
    };
    for (Value user : UsersOf(value)) {
      if (OpcodeOf(user) != Opcode::kPhi) reach(llvm::GetInstructionParent(user));
      for (const unsigned i : PlacesOf(value, user)) {
        if (OpcodeOf(user) == Opcode::kPhi) reach(llvm::GetIncomingBlock(user, i));
      }
    }
    while (!pending.empty()) {
      Block block = pending.back();
      pending.pop_back();
      if (resumptions_.contains(block)) return true;
      for (Block earlier : predecessors_[block]) reach(earlier);
    }
    return false;
  }

  static std::vector<unsigned> PlacesOf(Value value, Value user) {
    const std::vector<Value> operands = OperandsOf(user);
    std::vector<unsigned> places;
    for (unsigned i = 0; i < operands.size(); ++i) {
      if (operands[i] == value) places.push_back(i);
    }
    return places;
  }

  // Whether it follows from IDs and arguments alone. Computing it again is then better than saving
  // it, since the optimiser sees that neighbouring work-items use neighbouring memory.
  bool CanHoist(Value value) {
    if (llvm::IsAInstruction(value) == nullptr || llvm::GetInstructionParent(value) == entry_)
      return true;
    if (const auto known = can_hoist_.find(value); known != can_hoist_.end()) return known->second;
    can_hoist_[value] = false;
    return can_hoist_[value] =
               IsRepeatable(value) &&
               std::ranges::all_of(OperandsOf(value), [&](Value each) { return CanHoist(each); });
  }

  void Hoist(Value value) {
    if (llvm::IsAInstruction(value) == nullptr || llvm::GetInstructionParent(value) == entry_)
      return;
    for (Value operand : OperandsOf(value)) Hoist(operand);
    ir_.Before(llvm::GetBasicBlockTerminator(entry_));
    ir_.Move(value);
  }

  void KeepAcrossBarriers(Value value) {
    Block home = llvm::GetInstructionParent(value);
    if (home == entry_ || !CrossesBarrier(value)) return;
    if (CanHoist(value)) return Hoist(value);

    // It moves to the frames. Each slot has a class of its own, so most loads are optimised away.
    Type type = llvm::TypeOf(value);
    const std::string name = "frame " + std::to_string(plan_.frame_size);
    Value slot = NewSlot(type, 1);
    const auto load = [&] {
      Value loaded = ir_.Load(type, slot);
      ir_.SetAliasClass(loaded, {name});
      return loaded;
    };
    for (Value user : UsersOf(value)) {
      if (llvm::GetInstructionParent(user) == home && OpcodeOf(user) != Opcode::kPhi) continue;
      for (const unsigned i : PlacesOf(value, user)) ir_.SetOperand(user, i, load);
    }
    ir_.After(value);
    ir_.SetAliasClass(ir_.Store(value, slot), {name});
  }

  bool AreDistinct(const std::vector<Block>& starts) const {
    constexpr size_t kMostGrowth = 3;
    std::unordered_map<Block, size_t> sizes;
    size_t room = 0;
    for (Block block : BlocksOf(item_))
      room += kMostGrowth * (sizes[block] = InstructionsOf(block).size());
    for (Block start : starts) {
      std::unordered_set<Block> seen = {start};
      for (std::vector<Block> pending = {start}; !pending.empty();) {
        Block block = pending.back();
        pending.pop_back();
        if (sizes[block] > room) return false;
        room -= sizes[block];
        for (Block next : SuccessorsOf(block)) {
          if (seen.insert(next).second) pending.push_back(next);
        }
      }
    }
    return true;
  }

  const Ir& ir_;
  Value item_;
  Plan& plan_;
  Block entry_ = nullptr;
  Value frames_ = nullptr;
  Value frame_count_ = nullptr;
  std::unordered_set<Block> resumptions_;  // the blocks that follow a barrier
  std::unordered_map<Block, std::vector<Block>> predecessors_;
  std::unordered_map<Value, bool> can_hoist_;
};

}  // namespace

Phases CutAtBarriers(const Ir& ir, Value item, Plan& plan) {
  std::vector<Value> calls = InstructionsOf(item);
  std::erase_if(calls, [](Value instruction) { return !IsStop(instruction); });
  return calls.empty() ? Phases() : Cutter(ir, item, plan).Cut(calls);
}

}  // namespace clrig::internal::helper
