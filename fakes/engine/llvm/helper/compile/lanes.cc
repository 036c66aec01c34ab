#include "fakes/engine/llvm/helper/compile/lanes.h"

#include <algorithm>
#include <map>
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
  Value LaneAddress(Value index) const {
    return ir_.Element(lane_, pointer_,
                       llvm::BuildIntCast2(ir_.builder(), index, ir_.Integer(64), 1, ""));
  }

  Value AsLaneAccess(Value access) const {
    llvm::SetAlignment(access,
                       std::min(llvm::GetAlignment(load_), static_cast<unsigned>(SizeOf(lane_))));
    llvm::SetVolatile(access, llvm::GetVolatile(load_));
    return access;
  }

  Value Index(int lane) const { return ir_.Int32(static_cast<uint32_t>(lane)); }

  static std::vector<int> MaskOf(Value shuffle) {
    std::vector<int> mask(llvm::GetNumMaskElements(shuffle));
    for (unsigned i = 0; i < mask.size(); ++i) mask[i] = llvm::GetMaskValue(shuffle, i);
    return mask;
  }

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
      AsLaneAccess(ir_.Store(fresh, LaneAddress(llvm::GetOperand(merge, 2))));
    } else {
      const std::vector<int> mask = MaskOf(merge);
      for (int i = 0; i < lanes_; ++i) {
        if (mask[i] >= 0 && mask[i] < lanes_ && mask[i] != i) return false;
      }
      for (int i = 0; i < lanes_; ++i) {
        if (mask[i] < lanes_) continue;
        Value lane = llvm::BuildExtractElement(ir_.builder(), fresh, Index(mask[i] - lanes_), "");
        AsLaneAccess(ir_.Store(lane, LaneAddress(Index(i))));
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
      Replace(pick, AsLaneAccess(ir_.Load(lane_, LaneAddress(index))));
      return true;
    }
    if (opcode != Opcode::kShuffleVector) return false;
    const std::vector<int> mask = MaskOf(pick);
    std::map<int, Value> lanes;
    for (const int lane : mask) {
      if (lane >= 0 && lane < lanes_) lanes[lane] = nullptr;
    }
    if (std::ssize(lanes) == lanes_) return false;
    ir_.Before(load_);
    Value some = llvm::ConstNull(llvm::TypeOf(load_));
    for (const auto& [lane, unused] : lanes) {
      Value value = AsLaneAccess(ir_.Load(lane_, LaneAddress(Index(lane))));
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

}  // namespace

void NarrowToLanes(const Ir& ir, Value function) {
  std::vector<Value> loads = InstructionsOf(function);
  // A plain variable is better off whole, in a register.
  std::erase_if(loads, [](Value load) {
    return OpcodeOf(load) != Opcode::kLoad || LanesOf(llvm::TypeOf(load)) == 1 ||
           OpcodeOf(llvm::GetOperand(load, 0)) == Opcode::kAlloca;
  });
  for (Value load : loads) LaneNarrower(ir, load).Narrow();
}

}  // namespace clrig::internal::helper
