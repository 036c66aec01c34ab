#include "fakes/engine/llvm/helper/compile/print_calls.h"

#include <cstddef>
#include <vector>

#include "clrig/fakes/engine/llvm/functions/print.h"

namespace clrig::internal::helper {
namespace {

PrintArgument::Kind PrintKindOf(Type lane) {
  switch (KindOf(lane)) {
    case TypeKind::kInteger:
      return PrintArgument::Kind::kInteger;
    case TypeKind::kHalf:
    case TypeKind::kFloat:
    case TypeKind::kDouble:
      return PrintArgument::Kind::kFloat;
    case TypeKind::kPointer:
      return PrintArgument::Kind::kPointer;
    default:
      return PrintArgument::Kind::kOther;
  }
}

}  // namespace

void LowerPrintCalls(const Ir& ir) {
  Value print = llvm::GetNamedFunction(ir.module(), "printf");
  if (print == nullptr) return;
  Type byte = ir.Integer(8);
  for (Value call : UsersOf(print)) {
    const unsigned count = llvm::GetNumArgOperands(call) - 1;
    Value list = ir.Temporary(FunctionOf(call),
                              llvm::ArrayType(ir.Integer(64), count * sizeof(PrintArgument) / 8));
    for (unsigned i = 0; i < count; ++i) {
      Value value = llvm::GetOperand(call, i + 1);
      Type type = llvm::TypeOf(value);
      Value copy = ir.Temporary(FunctionOf(call), type);
      ir.Before(call);
      ir.Store(value, copy);
      const auto set = [&](size_t field, Value to) {
        ir.Store(to, ir.Element(byte, list, ir.Int64(i * sizeof(PrintArgument) + field)));
      };
      set(offsetof(PrintArgument, value), copy);
      set(offsetof(PrintArgument, kind),
          llvm::ConstInt(byte, static_cast<uint64_t>(PrintKindOf(LaneOf(type))), 0));
      set(offsetof(PrintArgument, lane_size), llvm::ConstInt(byte, SizeOf(LaneOf(type)), 0));
      set(offsetof(PrintArgument, lanes), llvm::ConstInt(byte, LanesOf(type), 0));
    }
    ir.Before(call);
    Replace(call, ir.Call("clrig_print", ir.Integer(32),
                          {ir.Address(llvm::GetOperand(call, 0)), list, ir.Int64(count)}));
  }
}

}  // namespace clrig::internal::helper
