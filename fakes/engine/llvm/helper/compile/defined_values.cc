#include "fakes/engine/llvm/helper/compile/defined_values.h"

#include <cstddef>
#include <vector>

#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

Value Splat(Type type, uint64_t bits) {
  Value lane = llvm::ConstInt(LaneOf(type), bits, 0);
  const std::vector<Value> lanes(LanesOf(type), lane);
  return LanesOf(type) == 1 ? lane : llvm::ConstVector(lanes.data(), LanesOf(type));
}

}  // namespace

void EraseLifetimes(Value function) {
  for (Value instruction : InstructionsOf(function)) {
    Value callee = CalleeOf(instruction);
    if (callee != nullptr && NameOf(callee).starts_with("llvm.lifetime."))
      llvm::InstructionEraseFromParent(instruction);
  }
}

void PoisonVariables(const Ir& ir, Value function) {
  static_assert(offsetof(State, poison) == 0);
  EraseLifetimes(function);
  std::vector<Value> variables = InstructionsOf(llvm::GetFirstBasicBlock(function));
  std::erase_if(variables, [](Value each) { return OpcodeOf(each) != Opcode::kAlloca; });
  for (Value variable : variables) {
    Type type = llvm::GetAllocatedType(variable);
    if (KindOf(type) == TypeKind::kArray || KindOf(type) == TypeKind::kStruct) continue;
    // The inliner wants all variables at the very start.
    ir.After(variables.back());
    Value poison = ir.Load(type, ir.Global(kStateSymbol));
    ir.Annotate(poison, "invariant.load", {});
    ir.Store(poison, variable);
  }
}

void GuardDivisions(const Ir& ir, Value function) {
  for (Value division : InstructionsOf(function)) {
    const Opcode opcode = OpcodeOf(division);
    const bool is_signed = opcode == Opcode::kSDiv || opcode == Opcode::kSRem;
    if (!is_signed && opcode != Opcode::kUDiv && opcode != Opcode::kURem) continue;
    Type type = llvm::TypeOf(division);
    Value divisor = llvm::GetOperand(division, 1);
    if (llvm::IsAConstantInt(divisor) != nullptr && llvm::ConstIntGetSExtValue(divisor) > 0) continue;
    const auto equals = [&](Value value, Value constant) {
      return llvm::BuildICmp(ir.builder(), llvm::Predicate::kEqual, value, constant, "");
    };
    ir.Before(division);
    Value traps = equals(divisor, llvm::ConstNull(type));
    if (is_signed) {
      Value least = Splat(type, uint64_t{1} << (SizeOf(LaneOf(type)) * 8 - 1));
      Value overflows = ir.Compute(Opcode::kAnd, equals(divisor, llvm::ConstAllOnes(type)),
                                   equals(llvm::GetOperand(division, 0), least));
      traps = ir.Compute(Opcode::kOr, traps, overflows);
    }
    llvm::SetOperand(division, 1,
                     llvm::BuildSelect(ir.builder(), traps, Splat(type, 1), divisor, ""));
  }
}

}  // namespace clrig::internal::helper
