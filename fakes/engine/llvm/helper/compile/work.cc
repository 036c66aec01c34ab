#include "fakes/engine/llvm/helper/compile/work.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/compile/coverage.h"

namespace clrig::internal::helper {
namespace {

uint64_t WeightOf(Value instruction) {
  constexpr uint64_t kCallWeight = 10;
  if (IsCountMark(instruction)) return 0;
  Value callee = CalleeOf(instruction);
  if (callee != nullptr && !IsMarked(callee, kWorkItemFunction) &&
      !NameOf(callee).starts_with("llvm."))
    return kCallWeight;
  const Opcode opcode = OpcodeOf(instruction);
  return opcode == Opcode::kPhi || opcode == Opcode::kAlloca ? 0 : 1;
}

}  // namespace

void CountWork(const Ir& ir, Value function) {
  Type number = ir.Integer(64);
  Value count = ir.Temporary(function, number);
  ir.Store(ir.Int64(0), count);
  const auto add = [&](Value total, Value more) {
    Value before = ir.Load(number, total);
    return std::pair(before, ir.Store(ir.Compute(Opcode::kAdd, before, more), total));
  };
  for (Block block : BlocksOf(function)) {
    uint64_t weight = 0;
    Value end = llvm::GetBasicBlockTerminator(block);
    for (Value instruction : InstructionsOf(block)) {
      weight += WeightOf(instruction);
      const bool leaves = IsStop(instruction) || OpcodeOf(instruction) == Opcode::kRet;
      // A block that only jumps is soon gone, unless it has to count.
      if (!leaves && (instruction != end || weight == 1)) continue;
      ir.Before(instruction);
      add(count, ir.Int64(std::exchange(weight, 0)));
      if (!leaves) continue;
      Value total =
          ir.Element(ir.Integer(8), ir.Global(kStateSymbol), ir.Int64(offsetof(State, work)));
      const auto [load, store] = add(total, ir.Load(number, count));
      ir.SetAliasClass(load, {"state"});
      ir.SetAliasClass(store, {"state"});
      ir.Store(ir.Int64(0), count);
    }
  }
}

}  // namespace clrig::internal::helper
