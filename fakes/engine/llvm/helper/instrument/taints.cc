#include "fakes/engine/llvm/helper/instrument/taints.h"

#include <algorithm>
#include <array>
#include <string>

#include "fakes/engine/llvm/helper/compile/builtin_names.h"

namespace clrig::internal::helper {

using llvm::Predicate;

Taint Taints::Of(Value value) const {
  const auto found = known_.find(value);
  return found == known_.end() ? Taint() : found->second;
}

Taint Taints::OrZero(Value value) const {
  const Taint taint = Of(value);
  return taint ? taint : Taint{llvm::ConstNull(ShadowType(llvm::TypeOf(value))), ir_.Int32(0)};
}

void Taints::Set(Value value, Taint taint) {
  if (taint) known_[value] = taint;
}

Type Taints::ShadowType(Type type) const {
  if (IsAggregate(type)) return ir_.Integer(1);
  Type lane =
      ir_.Integer(static_cast<unsigned>(llvm::SizeOfTypeInBits(DataLayout(), LaneOf(type))));
  return type == LaneOf(type) ? lane : llvm::VectorType(lane, LanesOf(type));
}

Value Taints::Any(Value shadow) const {
  Type bits = ir_.Integer(
      static_cast<unsigned>(llvm::SizeOfTypeInBits(DataLayout(), llvm::TypeOf(shadow))));
  return ir_.Compare(Predicate::kUnequal, ir_.Reinterpret(shadow, bits), llvm::ConstNull(bits));
}

// A lane with one undefined bit is all undefined, and so is everything if the lanes do not match.
Value Taints::Spread(Value shadow, Type shadow_type) const {
  Type type = llvm::TypeOf(shadow);
  if (KindOf(type) == KindOf(shadow_type) && LanesOf(type) == LanesOf(shadow_type))
    return ir_.Resize(ir_.Compare(Predicate::kUnequal, shadow, llvm::ConstNull(type)), shadow_type,
                      true);
  return ir_.Select(Any(shadow), llvm::ConstAllOnes(shadow_type), llvm::ConstNull(shadow_type));
}

Taint Taints::WithoutFourthLane(Taint taint) const {
  if (!taint || LanesOf(llvm::TypeOf(taint.shadow)) != 4) return taint;
  Value zero = llvm::ConstNull(LaneOf(llvm::TypeOf(taint.shadow)));
  return {llvm::BuildInsertElement(ir_.builder(), taint.shadow, zero, ir_.Int32(3), ""), taint.tag};
}

Value Taints::FirstTag(const std::vector<Taint>& taints) const {
  Value tag = nullptr;
  for (auto each = taints.rbegin(); each != taints.rend(); ++each) {
    if (!*each || each->tag == tag) continue;
    tag = tag == nullptr ? each->tag : ir_.Select(Any(each->shadow), each->tag, tag);
  }
  return tag;
}

Taint Taints::Merge(const std::vector<Taint>& taints, Type type) const {
  Type shadow_type = ShadowType(type);
  Value merged = nullptr;
  for (const Taint& each : taints) {
    if (!each) continue;
    Value shadow =
        llvm::TypeOf(each.shadow) == shadow_type ? each.shadow : Spread(each.shadow, shadow_type);
    merged = merged == nullptr ? shadow : ir_.Compute(Opcode::kOr, merged, shadow);
  }
  return {merged, FirstTag(taints)};
}

Value Taints::Operand(Value instruction, unsigned index) const {
  return OrZero(llvm::GetOperand(instruction, index)).shadow;
}

// A defined 0 decides an `and`, and a defined 1 an `or`.
Value Taints::ShadowOfBits(Value instruction) const {
  const auto undecided = [&](unsigned i) {
    Value bits = llvm::GetOperand(instruction, i);
    if (OpcodeOf(instruction) == Opcode::kOr)
      bits = ir_.Compute(Opcode::kXor, bits, llvm::ConstAllOnes(llvm::TypeOf(bits)));
    return ir_.Compute(Opcode::kOr, bits, Operand(instruction, i));
  };
  Value either = ir_.Compute(Opcode::kOr, Operand(instruction, 0), Operand(instruction, 1));
  return ir_.Compute(Opcode::kAnd, ir_.Compute(Opcode::kAnd, either, undecided(0)), undecided(1));
}

// Kernels mask a value by multiplying it with 0 or 1, and shift it by multiplying with a constant.
Value Taints::ShadowOfProduct(Value instruction) const {
  Value zero = llvm::ConstNull(llvm::TypeOf(instruction));
  Value shadow = zero;
  for (const unsigned i : {0U, 1U}) {
    const Taint own = Of(llvm::GetOperand(instruction, i));
    if (!own) continue;
    Value other =
        ir_.Compute(Opcode::kOr, llvm::GetOperand(instruction, 1 - i), Operand(instruction, 1 - i));
    Value lowest_bit = ir_.Compute(Opcode::kAnd, other, ir_.Compute(Opcode::kSub, zero, other));
    Value part = NumberOf(other)
                     ? ir_.Compute(Opcode::kMul, own.shadow, lowest_bit)
                     : ir_.Select(ir_.Compare(Predicate::kEqual, other, zero), zero, own.shadow);
    shadow = ir_.Compute(Opcode::kOr, part, shadow);
  }
  return shadow;
}

Value Taints::ShadowOfComparison(Value instruction) const {
  const Predicate predicate = llvm::GetICmpPredicate(instruction);
  const std::array shadows = {Operand(instruction, 0), Operand(instruction, 1)};
  Type type = llvm::TypeOf(shadows[0]);
  Value zero = llvm::ConstNull(type);
  const auto operand = [&](unsigned i) {
    return ir_.Reinterpret(llvm::GetOperand(instruction, i), type);
  };
  const auto without = [&](Value bits, Value mask) {
    return ir_.Compute(Opcode::kAnd, bits,
                       ir_.Compute(Opcode::kXor, mask, llvm::ConstAllOnes(type)));
  };
  Value either = ir_.Compute(Opcode::kOr, shadows[0], shadows[1]);
  Value any = ir_.Compare(Predicate::kUnequal, either, zero);
  if (predicate == Predicate::kEqual || predicate == Predicate::kUnequal) {
    Value sure_difference = without(ir_.Compute(Opcode::kXor, operand(0), operand(1)), either);
    return ir_.Compute(Opcode::kAnd, any, ir_.Compare(Predicate::kEqual, sure_difference, zero));
  }
  if (!NumberOf(operand(1))) return any;
  // It is defined if the least and the greatest that the value can be agree.
  const uint64_t sign = uint64_t{1}
                        << std::min<uint64_t>(llvm::SizeOfTypeInBits(DataLayout(), type) - 1, 63);
  Value flipped = ir_.Compute(Opcode::kAnd, either,
                              Splat(type, predicate >= Predicate::kFirstSigned ? sign : 0));
  Value least = ir_.Compute(Opcode::kOr, without(operand(0), either), flipped);
  Value greatest = ir_.Compute(Opcode::kXor, least, either);
  return ir_.Compute(Opcode::kXor, ir_.Compare(predicate, least, operand(1)),
                     ir_.Compare(predicate, greatest, operand(1)));
}

// A lane that the mask leaves open is one that the source does not have.
Value Taints::ShadowOfShuffle(Value instruction) const {
  Type lane = LaneOf(ShadowType(llvm::TypeOf(instruction)));
  std::vector<Value> indices;
  std::vector<Value> kept;
  for (const int index : MaskOf(instruction)) {
    indices.push_back(ir_.Int32(static_cast<uint32_t>(std::max(index, 0))));
    kept.push_back(index < 0 ? llvm::ConstNull(lane) : llvm::ConstAllOnes(lane));
  }
  const auto count = static_cast<unsigned>(indices.size());
  Value moved =
      llvm::BuildShuffleVector(ir_.builder(), Operand(instruction, 0), Operand(instruction, 1),
                               llvm::ConstVector(indices.data(), count), "");
  return ir_.Compute(Opcode::kAnd, moved, llvm::ConstVector(kept.data(), count));
}

// The functions that only choose among bits choose among their shadows too. Null for any other.
Value Taints::ShadowOfCall(Value call) const {
  Value callee = CalleeOf(call);
  const std::string symbol = NameOf(callee);
  const std::string_view name = SplitSymbol(symbol).first;
  Type type = ShadowType(llvm::TypeOf(call));
  if (name == "cross") {
    const Taint merged =
        Merge({Of(llvm::GetOperand(call, 0)), Of(llvm::GetOperand(call, 1))}, type);
    return WithoutFourthLane(merged).shadow;
  }
  if (name != "select" && name != "bitselect" && name != "shuffle" && name != "shuffle2")
    return nullptr;
  std::vector<Value> arguments;
  const unsigned choice = llvm::GetNumArgOperands(call) - 1;
  for (unsigned i = 0; i < choice; ++i)
    arguments.push_back(ir_.Reinterpret(Operand(call, i), llvm::TypeOf(llvm::GetOperand(call, i))));
  arguments.push_back(llvm::GetOperand(call, choice));
  Value chosen = ir_.Reinterpret(ir_.Call(callee, arguments), type);
  Value doubt = Operand(call, choice);
  return ir_.Compute(Opcode::kOr, chosen, name == "bitselect" ? doubt : Spread(doubt, type));
}

// Null if the general rule holds.
Value Taints::ShadowOf(Value instruction) const {
  Type type = ShadowType(llvm::TypeOf(instruction));
  const auto given = [&](unsigned i) { return llvm::GetOperand(instruction, i); };
  // All is in doubt if the operand that steers is.
  const auto steered = [&](Value shadow, unsigned i) {
    const Taint steering = Of(given(i));
    return steering ? ir_.Compute(Opcode::kOr, shadow, Spread(steering.shadow, type)) : shadow;
  };
  switch (const Opcode opcode = OpcodeOf(instruction)) {
    case Opcode::kAnd:
    case Opcode::kOr:
      return ShadowOfBits(instruction);
    case Opcode::kMul:
      return ShadowOfProduct(instruction);
    case Opcode::kShl:
    case Opcode::kLShr:
    case Opcode::kAShr:
      return steered(ir_.Compute(opcode, Operand(instruction, 0), given(1)), 1);
    case Opcode::kTrunc:
    case Opcode::kZExt:
    case Opcode::kSExt:
    case Opcode::kPtrToInt:
    case Opcode::kIntToPtr:
      return ir_.Resize(Operand(instruction, 0), type, opcode == Opcode::kSExt);
    case Opcode::kBitCast:
      return ir_.Reinterpret(Operand(instruction, 0), type);
    case Opcode::kICmp:
      return HasPointerLanes(llvm::TypeOf(given(0))) ? nullptr : ShadowOfComparison(instruction);
    case Opcode::kSelect:
      return steered(ir_.Select(given(0), Operand(instruction, 1), Operand(instruction, 2)), 0);
    case Opcode::kExtractElement:
      return steered(
          llvm::BuildExtractElement(ir_.builder(), Operand(instruction, 0), given(1), ""), 1);
    case Opcode::kInsertElement:
      return steered(llvm::BuildInsertElement(ir_.builder(), Operand(instruction, 0),
                                              Operand(instruction, 1), given(2), ""),
                     2);
    case Opcode::kShuffleVector:
      return ShadowOfShuffle(instruction);
    case Opcode::kCall:
      return ShadowOfCall(instruction);
    default:
      return nullptr;
  }
}

Taint Taints::Derive(Value instruction) const {
  std::vector<Taint> operands;
  for (Value operand : OperandsOf(instruction)) {
    if (const Taint taint = Of(operand)) operands.push_back(taint);
  }
  if (operands.empty()) return {};
  Value shadow = ShadowOf(instruction);
  return shadow == nullptr ? Merge(operands, llvm::TypeOf(instruction))
                           : Taint{shadow, FirstTag(operands)};
}

}  // namespace clrig::internal::helper
