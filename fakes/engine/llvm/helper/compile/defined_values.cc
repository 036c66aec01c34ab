#include "fakes/engine/llvm/helper/compile/defined_values.h"

#include <cstddef>
#include <vector>

#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

void GuardDivision(const Ir& ir, Value division, bool is_signed) {
  Type type = llvm::TypeOf(division);
  Value divisor = llvm::GetOperand(division, 1);
  if (llvm::IsAConstantInt(divisor) != nullptr && llvm::ConstIntGetSExtValue(divisor) > 0) return;
  const auto equals = [&](Value value, Value constant) {
    return ir.Compare(llvm::Predicate::kEqual, value, constant);
  };
  ir.Before(division);
  Value traps = equals(divisor, llvm::ConstNull(type));
  if (is_signed) {
    Value least = Splat(type, uint64_t{1} << (SizeOf(LaneOf(type)) * 8 - 1));
    Value overflows = ir.Compute(Opcode::kAnd, equals(divisor, llvm::ConstAllOnes(type)),
                                 equals(llvm::GetOperand(division, 0), least));
    traps = ir.Compute(Opcode::kOr, traps, overflows);
  }
  llvm::SetOperand(division, 1, ir.Select(traps, Splat(type, 1), divisor));
}

void Freeze(const Ir& ir, Value value) {
  ir.After(value);
  Value frozen = llvm::BuildFreeze(ir.builder(), value, "");
  llvm::ReplaceAllUsesWith(value, frozen);
  llvm::SetOperand(frozen, 0, value);
}

}  // namespace

Value LoadPoison(const Ir& ir, Type type) {
  static_assert(offsetof(State, poison) == 0);
  Value poison = ir.Load(type, ir.Global(kStateSymbol));
  ir.Annotate(poison, "invariant.load", {});
  return poison;
}

void GuardArithmetic(const Ir& ir, Value function) {
  for (Value instruction : InstructionsOf(function)) {
    const Opcode opcode = OpcodeOf(instruction);
    if (opcode == Opcode::kSDiv || opcode == Opcode::kSRem) GuardDivision(ir, instruction, true);
    if (opcode == Opcode::kUDiv || opcode == Opcode::kURem) GuardDivision(ir, instruction, false);
    if (opcode == Opcode::kFPToSI || opcode == Opcode::kFPToUI) Freeze(ir, instruction);
  }
}

void PoisonUndefinedOperands(const Ir& ir, Value function) {
  for (Value user : InstructionsOf(function)) {
    // A shuffle of one vector has no use for its second.
    const size_t count = OpcodeOf(user) == Opcode::kShuffleVector ? 1 : OperandsOf(user).size();
    for (unsigned i = 0; i < count; ++i) {
      Value operand = llvm::GetOperand(user, i);
      if (llvm::IsUndef(operand) != 0 && !IsAggregate(llvm::TypeOf(operand)))
        ir.SetOperand(user, i, [&] { return LoadPoison(ir, llvm::TypeOf(operand)); });
    }
  }
}

}  // namespace clrig::internal::helper
