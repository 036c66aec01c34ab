#include "fakes/engine/llvm/helper/compile/rows.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "clrig/fakes/base/pages.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/spaces/program_variables.h"

namespace clrig::internal::helper {
namespace {

constexpr std::string_view kLoop = R"(
define internal i32 @clrig.phase.$name(i32 %phase, i64 %begin, i64 %end) nounwind {
start:
  $loads
  %row = load i64, ptr $row, !invariant.load !0
  %phases = load ptr, ptr $waits, !invariant.load !0
  br label %loop
loop:
  %x = phi i64 [%begin, %start], [%x.next, %loop]
  %all = phi i32 [-1, %start], [%all.next, %loop]
  %any = phi i32 [0, %start], [%any.next, %loop]
  store i64 %x, ptr $x, !tbaa !1
  %index = add i64 %row, %x
  %next = call i32 @clrig.item(i32 $phase, i64 %index$arguments)
  $note
  %all.next = and i32 %all, %next
  %any.next = or i32 %any, %next
  %x.next = add nuw nsw i64 %x, 1
  %has_more = icmp ne i64 %x.next, %end
  br i1 %has_more, label %loop, label %done
done:
  %agree = icmp eq i32 %all.next, %any.next
  %result = select i1 %agree, i32 %next, i32 -1
  ret i32 %result
}
)";

constexpr std::string_view kNoteNextPhase = R"(
  %next.at = getelementptr i32, ptr %phases, i64 %index
  store i32 %next, ptr %next.at, !tbaa !2
)";

}  // namespace

Value MakeItemFunction(const Ir& ir, Value kernel, Plan& plan) {
  std::vector<Type> types = {ir.Integer(32), ir.Integer(64)};
  const std::vector<Value> parameters = ParametersOf(kernel);
  plan.program_variables = std::ranges::count_if(
      ir.Globals(), [](Value each) { return NumberOfProgramVariable(each).has_value(); });
  const size_t arguments = parameters.size() + plan.program_variables;
  uint64_t end = sizeof(State) + arguments * sizeof(Bounds);
  for (unsigned i = 0; i < parameters.size(); ++i) {
    types.push_back(llvm::TypeOf(parameters[i]));
    Type by_value = StructByValue(kernel, i);
    plan.value_offsets.push_back(RoundUp(end, kMostAlignment));
    plan.value_sizes.push_back(SizeOf(by_value != nullptr ? by_value : types.back()));
    plan.is_struct.push_back(by_value != nullptr ? 1 : 0);
    end = plan.value_offsets.back() + plan.value_sizes.back();
  }
  plan.accesses.resize(arguments + 1);
  plan.image_accesses.resize(parameters.size());
  plan.cell_shifts.resize(arguments + 1, kMostCellShift);
  Value item = llvm::AddFunction(
      ir.module(), "clrig.item",
      llvm::FunctionType(ir.Integer(32), types.data(), static_cast<unsigned>(types.size()), 0));
  ir.Mark(item, "nounwind");
  ir.AtEnd(ir.AppendBlock(item));
  const std::vector<Value> given = ParametersOf(item);
  CopyParameterAttributes(kernel, ir.Call(kernel, {given.begin() + kItemParameters, given.end()}));
  llvm::BuildRet(ir.builder(), ir.Int32(kFinished));
  // The copy of a struct is named after what it is copied from.
  for (unsigned i = 0; i < parameters.size(); ++i)
    SetName(given[kItemParameters + i], NameOf(parameters[i]));
  return item;
}

std::string DefineRow(Value item, const Phases& phases, const Plan& plan) {
  std::string types;
  std::string loads;
  std::string arguments;
  const std::vector<Value> parameters = ParametersOf(item);
  for (size_t i = 0; i < plan.value_offsets.size(); ++i) {
    const std::string type = TextOf(llvm::TypeOf(parameters[kItemParameters + i]));
    const std::string place = InState(plan.value_offsets[i]);
    const std::string name = "%a" + std::to_string(i);
    types += ", " + type;
    arguments += ", " + type + " " + (plan.is_struct[i] != 0 ? place : name);
    loads += name + " = load " + type + ", ptr " + place + ", !invariant.load !0\n";
  }
  const auto loop = [&](const std::string& name, const std::string& phase) {
    return Fill(kLoop, {{"name", name},
                        {"phase", phase},
                        {"loads", loads},
                        {"arguments", arguments},
                        {"row", InState(offsetof(State, row_start))},
                        {"waits", InState(offsetof(State, next_phases))},
                        {"x", InState(offsetof(State, local_id))},
                        {"note", std::string(phases.count > 1 ? kNoteNextPhase : "")}});
  };
  const uint64_t state_size = CountsOffset(plan) + plan.counters.size() * sizeof(uint64_t);
  std::string text = Fill(
      "@clrig.state = global [$size x i8] zeroinitializer, align $alignment\n"
      "declare i32 @clrig.item(i32, i64$types)\n",
      {{"size", state_size + 8}, {"alignment", kMostAlignment}, {"types", types}});
  std::string cases;
  std::string calls;
  for (size_t i = 0; i < (phases.are_distinct ? phases.count : 1); ++i) {
    const std::string number = std::to_string(i);
    text += loop(number, phases.are_distinct ? number : "%phase");
    cases += Fill("i32 $i, label %phase$i ", {{"i", i}});
    calls += Fill(R"(
phase$i:
  %next$i = tail call i32 @clrig.phase.$i(i32 %phase, i64 %begin, i64 %end) $inlining
  ret i32 %next$i)",
                  {{"inlining", phases.count > 1 ? "noinline" : ""}, {"i", i}});
  }
  return text + "define i32 @clrig.row(i32 %phase, i64 %begin, i64 %end) nounwind {\n" +
         "switch i32 %phase, label %phase0 [" + cases + "]" + calls + "\n}\n";
}

}  // namespace clrig::internal::helper
