#include "fakes/engine/llvm/helper/compile/lanes.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <vector>

namespace clrig::internal::helper {
namespace {

class LaneNarrower {
 public:
  LaneNarrower(const Ir& ir, Value load)
      : ir_(ir),
        load_(load),
        pointer_(llvm::GetOperand(load, 0)),
        lane_(LaneOf(llvm::TypeOf(load))),
        lanes_(static_cast<int>(LanesOf(llvm::TypeOf(load)))) {}

  void Narrow() const {
    const std::vector<Value> users = UsersOf(load_);
    if (users.size() > 1) return;
    if (!users.empty() && !NarrowStore(users[0]) && !NarrowLoad(users[0])) return;
    llvm::InstructionEraseFromParent(load_);
  }

 private:
  // Loads the lane, or stores `value` in it. It is as aligned as its place in the vector makes it.
  Value AccessLane(Value index, Value value = nullptr) const {
    Value address = ir_.Element(lane_, pointer_,
                                llvm::BuildIntCast2(ir_.builder(), index, ir_.Integer(64), 1, ""));
    Value access = value == nullptr ? ir_.Load(lane_, address) : ir_.Store(value, address);
    const uint64_t lane =
        llvm::IsAConstantInt(index) != nullptr ? llvm::ConstIntGetSExtValue(index) : 1;
    llvm::SetAlignment(access, std::gcd<uint64_t>(llvm::GetAlignment(load_), lane * SizeOf(lane_)));
    llvm::SetVolatile(access, llvm::GetVolatile(load_));
    return access;
  }

  Value Index(int lane) const { return ir_.Int32(static_cast<uint32_t>(lane)); }

  bool NarrowStore(Value merge) const {
    const Opcode opcode = OpcodeOf(merge);
    const std::vector<Value> users = UsersOf(merge);
    if ((opcode != Opcode::kInsertElement && opcode != Opcode::kShuffleVector) ||
        llvm::GetOperand(merge, 0) != load_ || users.size() != 1 ||
        OpcodeOf(users[0]) != Opcode::kStore || llvm::GetOperand(users[0], 1) != pointer_ ||
        llvm::TypeOf(merge) != llvm::TypeOf(load_))
      return false;
    Value fresh = llvm::GetOperand(merge, 1);
    ir_.Before(users[0]);
    if (opcode == Opcode::kInsertElement) {
      AccessLane(llvm::GetOperand(merge, 2), fresh);
    } else {
      const std::vector<int> mask = MaskOf(merge);
      for (int i = 0; i < lanes_; ++i) {
        if (mask[i] >= 0 && mask[i] < lanes_ && mask[i] != i) return false;
      }
      for (int i = 0; i < lanes_; ++i) {
        if (mask[i] < lanes_) continue;
        Value lane = llvm::BuildExtractElement(ir_.builder(), fresh, Index(mask[i] - lanes_), "");
        AccessLane(Index(i), lane);
      }
    }
    llvm::InstructionEraseFromParent(users[0]);
    llvm::InstructionEraseFromParent(merge);
    return true;
  }

  bool NarrowLoad(Value pick) const {
    const Opcode opcode = OpcodeOf(pick);
    if (llvm::GetOperand(pick, 0) != load_) return false;
    if (opcode == Opcode::kExtractElement) {
      // An index that is computed may come after the load.
      Value index = llvm::GetOperand(pick, 1);
      ir_.Before(llvm::IsAConstantInt(index) != nullptr ? load_ : pick);
      Replace(pick, AccessLane(index));
      return true;
    }
    if (opcode != Opcode::kShuffleVector) return false;
    const std::vector<int> mask = MaskOf(pick);
    std::set<int> lanes;
    for (const int lane : mask) {
      if (lane >= 0 && lane < lanes_) lanes.insert(lane);
    }
    if (std::ssize(lanes) == lanes_) return false;
    ir_.Before(load_);
    Value some = llvm::ConstNull(llvm::TypeOf(load_));
    for (const int lane : lanes) {
      Value value = AccessLane(Index(lane));
      some = llvm::BuildInsertElement(ir_.builder(), some, value, Index(lane), "");
    }
    llvm::SetOperand(pick, 0, some);
    return true;
  }

  const Ir& ir_;
  Value load_;
  Value pointer_;
  Type lane_;
  const int lanes_;
};

bool HasComputedLane(Value user) {
  const Opcode opcode = OpcodeOf(user);
  return (opcode == Opcode::kExtractElement || opcode == Opcode::kInsertElement) &&
         llvm::IsAConstantInt(OperandsOf(user).back()) == nullptr;
}

}  // namespace

void NarrowToLanes(const Ir& ir, Value function) {
  std::vector<Value> loads = InstructionsOf(function);
  // A plain variable is better off whole, in a register, unless its lane has to be checked.
  std::erase_if(loads, [](Value load) {
    return OpcodeOf(load) != Opcode::kLoad || LanesOf(llvm::TypeOf(load)) == 1 ||
           (OpcodeOf(llvm::GetOperand(load, 0)) == Opcode::kAlloca &&
            std::ranges::none_of(UsersOf(load), HasComputedLane));
  });
  for (Value load : loads) LaneNarrower(ir, load).Narrow();
}

}  // namespace clrig::internal::helper
