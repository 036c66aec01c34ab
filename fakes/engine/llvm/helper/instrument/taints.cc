#include "fakes/engine/llvm/helper/instrument/taints.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string>

#include "fakes/engine/llvm/helper/compile/builtin_names.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"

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
  for (size_t i = taints.size(); i-- > 0;) {
    const Taint& each = taints[i];
    if (!each || each.tag == tag) continue;
    tag = tag == nullptr ? each.tag : ir_.Select(Any(each.shadow), each.tag, tag);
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

Taints::Range Taints::RangeOf(Value value, bool is_signed) const {
  Value shadow = OrZero(value).shadow;
  Type type = llvm::TypeOf(shadow);
  Value bits = ir_.Reinterpret(value, type);
  if (!Of(value)) return {shadow, bits, bits};
  Value greatest = ir_.Compute(Opcode::kOr, bits, shadow);
  if (is_signed) {
    const uint64_t width = llvm::SizeOfTypeInBits(DataLayout(), LaneOf(type));
    Value sign = ir_.Compute(Opcode::kShl, Splat(type, 1), Splat(type, width - 1));
    greatest = ir_.Compute(Opcode::kXor, greatest, ir_.Compute(Opcode::kAnd, shadow, sign));
  }
  return {shadow, ir_.Compute(Opcode::kXor, greatest, shadow), greatest};
}

Value Taints::ShadowOfSum(const Range& left, const Range& right) const {
  Value carries = ir_.Compute(Opcode::kXor, ir_.Compute(Opcode::kAdd, left.least, right.least),
                              ir_.Compute(Opcode::kAdd, left.greatest, right.greatest));
  return ir_.Compute(Opcode::kOr, carries, ir_.Compute(Opcode::kOr, left.shadow, right.shadow));
}

// Of the first two operands. Kernels mask a value by multiplying it with 0 or 1.
Taints::Range Taints::ProductOf(Value instruction) const {
  const std::array factors = {RangeOf(llvm::GetOperand(instruction, 0)),
                              RangeOf(llvm::GetOperand(instruction, 1))};
  Value zero = llvm::ConstNull(llvm::TypeOf(instruction));
  Value least = ir_.Compute(Opcode::kMul, factors[0].least, factors[1].least);
  Value greatest = ir_.Compute(Opcode::kMul, factors[0].greatest, factors[1].greatest);
  Value shadow = ir_.Compute(Opcode::kXor, least, greatest);
  for (const unsigned i : {0U, 1U}) {
    if (!Of(llvm::GetOperand(instruction, i))) continue;
    Value other = factors.at(1 - i).greatest;
    Value lowest_bit = ir_.Compute(Opcode::kAnd, other, ir_.Compute(Opcode::kSub, zero, other));
    shadow = ir_.Compute(Opcode::kOr, shadow,
                         ir_.Compute(Opcode::kMul, factors.at(i).shadow, lowest_bit));
  }
  return {shadow, least, greatest};
}

// Exact where it is a shift or a mask.
Value Taints::ShadowOfQuotient(Value instruction) const {
  const Opcode opcode = OpcodeOf(instruction);
  Value divisor = llvm::GetOperand(instruction, 1);
  if ((opcode == Opcode::kUDiv || opcode == Opcode::kURem) &&
      std::has_single_bit(NumberOf(divisor).value_or(0)))
    return ir_.Compute(opcode, Operand(instruction, 0), divisor);
  Value either = ir_.Compute(Opcode::kOr, Operand(instruction, 0), Operand(instruction, 1));
  return Spread(either, llvm::TypeOf(either));
}

Value Taints::ShadowOfComparison(Value instruction) const {
  const Predicate predicate = llvm::GetICmpPredicate(instruction);
  const bool is_signed = predicate >= Predicate::kFirstSigned;
  const Range left = RangeOf(llvm::GetOperand(instruction, 0), is_signed);
  const Range right = RangeOf(llvm::GetOperand(instruction, 1), is_signed);
  if (predicate != Predicate::kEqual && predicate != Predicate::kUnequal) {
    return ir_.Compute(Opcode::kXor, ir_.Compare(predicate, left.least, right.greatest),
                       ir_.Compare(predicate, left.greatest, right.least));
  }
  // A defined bit that differs decides it.
  Value either = ir_.Compute(Opcode::kOr, left.shadow, right.shadow);
  Value any = ir_.Compare(Predicate::kUnequal, either, llvm::ConstNull(llvm::TypeOf(either)));
  return ir_.Compute(Opcode::kAnd, any,
                     ir_.Compare(Predicate::kEqual, ir_.Compute(Opcode::kOr, left.least, either),
                                 ir_.Compute(Opcode::kOr, right.least, either)));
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

// For the functions that mix a vector's lanes. Null for any other.
Value Taints::ShadowOfLaneFunction(Value call, std::string_view name) const {
  Type type = ShadowType(llvm::TypeOf(call));
  Value zero = llvm::ConstNull(type);
  if (name.ends_with("normalize"))
    return ir_.Select(Any(Operand(call, 0)), llvm::ConstAllOnes(type), zero);
  if (name == "cross") {
    Value either = ir_.Compute(Opcode::kOr, Operand(call, 0), Operand(call, 1));
    const auto turned = [&](uint32_t by) {
      std::array lanes = {ir_.Int32(by), ir_.Int32((by + 1) % 3), ir_.Int32((by + 2) % 3),
                          ir_.Int32(4)};
      return llvm::BuildShuffleVector(ir_.builder(), either, zero,
                                      llvm::ConstVector(lanes.data(), LanesOf(type)), "");
    };
    return ir_.Compute(Opcode::kOr, turned(1), turned(2));
  }
  if (name != "any" && name != "all") return nullptr;
  const Range lanes = RangeOf(llvm::GetOperand(call, 0));
  return ir_.Compute(Opcode::kXor, ir_.Call(CalleeOf(call), {lanes.least}),
                     ir_.Call(CalleeOf(call), {lanes.greatest}));
}

// Null if the general rule holds.
Value Taints::ShadowOfCall(Value call) const {
  Value callee = CalleeOf(call);
  const std::string symbol = NameOf(callee);
  const std::string_view name = SplitSymbol(symbol).first;
  Type type = ShadowType(llvm::TypeOf(call));
  if (Value shadow = ShadowOfLaneFunction(call, name)) return shadow;
  if (name == "mul24") return ProductOf(call).shadow;
  if (name == "mad24") return ShadowOfSum(ProductOf(call), RangeOf(llvm::GetOperand(call, 2)));
  if (name == "upsample") return ir_.Call(callee, {Operand(call, 0), Operand(call, 1)});
  // The functions that only move bits move their shadows too.
  if (name == "select" || name == "bitselect" || name == "rotate" || name.starts_with("shuffle")) {
    const unsigned choice = llvm::GetNumArgOperands(call) - 1;
    std::vector<Value> arguments;
    arguments.reserve(choice + 1);
    for (unsigned i = 0; i < choice; ++i)
      arguments.push_back(
          ir_.Reinterpret(Operand(call, i), llvm::TypeOf(llvm::GetOperand(call, i))));
    arguments.push_back(llvm::GetOperand(call, choice));
    Value chosen = ir_.Reinterpret(ir_.Call(callee, arguments), type);
    Value doubt = Operand(call, choice);
    return ir_.Compute(Opcode::kOr, chosen, name == "bitselect" ? doubt : Spread(doubt, type));
  }
  // Arithmetic on floats moves no bits, so there the general rule loses none.
  if (KindOf(LaneOf(llvm::TypeOf(call))) != TypeKind::kInteger) return nullptr;
  std::vector<Taint> operands;
  for (Value operand : OperandsOf(call)) operands.push_back(Of(operand));
  return Spread(Merge(operands, llvm::TypeOf(call)).shadow, type);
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
    case Opcode::kAdd:
      return ShadowOfSum(RangeOf(given(0)), RangeOf(given(1)));
    case Opcode::kSub: {
      const auto negated = [&](Value each) {
        return ir_.Compute(Opcode::kSub, llvm::ConstNull(type), each);
      };
      const auto [shadow, least, greatest] = RangeOf(given(1));
      return ShadowOfSum(RangeOf(given(0)), {shadow, negated(greatest), negated(least)});
    }
    case Opcode::kMul:
      return ProductOf(instruction).shadow;
    case Opcode::kUDiv:
    case Opcode::kSDiv:
    case Opcode::kURem:
    case Opcode::kSRem:
      return ShadowOfQuotient(instruction);
    case Opcode::kFPToUI:
    case Opcode::kFPToSI:
      return Spread(Operand(instruction, 0), type);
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

// For a sum or a product. It takes the operands and then their shadows. Only its test for defined
// operands is inlined, if anything. It moves the builder's place.
Value Taints::ShadowFunction(Opcode opcode, Type type, bool is_inlined) {
  const std::string name = "clrig.shadow." + std::to_string(static_cast<int>(opcode)) +
                           TextOf(type) + (is_inlined ? ".test" : "");
  if (Value known = llvm::GetNamedFunction(ir_.module(), name.c_str())) return known;
  Value whole = is_inlined ? ShadowFunction(opcode, type, false) : nullptr;
  std::array<Type, 4> types{};
  types.fill(type);
  Value function = llvm::AddFunction(ir_.module(), name.c_str(),
                                     llvm::FunctionType(type, types.data(), types.size(), 0));
  ir_.Mark(function, kTrusted);
  ir_.Mark(function, is_inlined ? "alwaysinline" : "noinline");
  const std::vector<Value> given = ParametersOf(function);
  Block start = ir_.AppendBlock(function);
  Block defined = ir_.AppendBlock(function);
  Block undefined = ir_.AppendBlock(function);
  ir_.AtEnd(start);
  llvm::BuildCondBr(ir_.builder(), Any(ir_.Compute(Opcode::kOr, given[2], given[3])), undefined,
                    defined);
  ir_.AtEnd(defined);
  llvm::BuildRet(ir_.builder(), llvm::ConstNull(type));
  ir_.AtEnd(undefined);
  if (is_inlined) {
    llvm::BuildRet(ir_.builder(), ir_.Call(whole, given));
    return function;
  }
  ir_.Mark(function, "cold");
  Set(given[0], {given[2], nullptr});
  Set(given[1], {given[3], nullptr});
  llvm::BuildRet(ir_.builder(), ShadowOf(ir_.Compute(opcode, given[0], given[1])));
  return function;
}

Taint Taints::Derive(Value instruction) {
  std::vector<Taint> operands;
  for (Value operand : OperandsOf(instruction)) {
    if (const Taint taint = Of(operand)) operands.push_back(taint);
  }
  // The parts of a struct in a register cannot be told apart.
  if (operands.empty() || IsAggregate(llvm::TypeOf(instruction))) return {};
  const Opcode opcode = OpcodeOf(instruction);
  if (opcode == Opcode::kAdd || opcode == Opcode::kSub || opcode == Opcode::kMul) {
    // Each test is a branch, and many take long to compile.
    constexpr size_t kMostInlinedTests = 200;
    Value function =
        ShadowFunction(opcode, llvm::TypeOf(instruction), ++tests_ <= kMostInlinedTests);
    ir_.Before(instruction);
    return {ir_.Call(function, {llvm::GetOperand(instruction, 0), llvm::GetOperand(instruction, 1),
                                Operand(instruction, 0), Operand(instruction, 1)}),
            FirstTag(operands)};
  }
  Value shadow = ShadowOf(instruction);
  return shadow == nullptr ? Merge(operands, llvm::TypeOf(instruction))
                           : Taint{shadow, FirstTag(operands)};
}

}  // namespace clrig::internal::helper
