#include "fakes/engine/llvm/helper/instrument/rounds.h"

#include <algorithm>
#include <map>
#include <vector>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/instrument/loops.h"

namespace clrig::internal::helper {
namespace {

Value AddCounter(const Ir& ir, const Loops& loops, Loops::Loop loop) {
  Block head = loops.blocks[loop.head];
  Value counter = ir.Temporary(llvm::GetBasicBlockParent(head), ir.Integer(64));
  ir.Store(ir.Int64(0), counter);
  ir.Before(llvm::GetFirstInstruction(head));
  Value repeats = llvm::BuildPhi(ir.builder(), ir.Integer(1), "");
  for (Value jump : UsersOf(llvm::BasicBlockAsValue(head))) {
    Block from = llvm::GetInstructionParent(jump);
    Value is_back = Splat(ir.Integer(1), loop.Holds(loops.places.at(from)) ? 1 : 0);
    llvm::AddIncoming(repeats, &is_back, &from, 1);
  }
  ir.After(repeats);
  Value next = ir.Compute(Opcode::kAdd, ir.Load(ir.Integer(64), counter), ir.Int64(1));
  ir.Store(ir.Select(repeats, next, ir.Int64(0)), counter);
  return counter;
}

}  // namespace

void CountRounds(const Ir& ir, Value item) {
  const Loops loops(item);
  std::map<size_t, Value> counters;
  for (Value stop : InstructionsOf(item)) {
    if (!IsStop(stop)) continue;
    const Stop::Kind kind = StopOf(stop).kind;
    if (kind != Stop::Kind::kBarrier && kind != Stop::Kind::kCollective) continue;
    std::vector<Value> counted;
    const std::vector<Loops::Loop>& around = loops.Around(stop);
    for (size_t i = 0; i < around.size(); ++i) {
      const size_t place = loops.PlaceOf(stop);
      if (!loops.MaySkip(around[i],
                         i + 1 < around.size() ? around[i + 1] : Loops::Loop{place, place + 1}))
        continue;
      Value& counter = counters[around[i].head];
      if (counter == nullptr) counter = AddCounter(ir, loops, around[i]);
      counted.push_back(counter);
    }
    if (counted.empty()) continue;
    ir.Before(stop);
    Value rounds = ir.Int64(0);
    for (Value counter : counted) {
      constexpr uint64_t kPrime = 1000003;
      rounds = ir.Compute(Opcode::kAdd, ir.Compute(Opcode::kMul, rounds, ir.Int64(kPrime)),
                          ir.Load(ir.Integer(64), counter));
    }
    ir.Mark(CalleeOf(ir.Call("clrig_rounds", ir.Void(),
                             {ir.Int32(0), ir.Int32(StopCode(kind)), rounds})),
            kTakesSite);
  }
}

}  // namespace clrig::internal::helper
