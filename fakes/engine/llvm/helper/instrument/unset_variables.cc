#include "fakes/engine/llvm/helper/instrument/unset_variables.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <unordered_set>

#include "fakes/engine/llvm/helper/compile/accesses.h"
#include "fakes/engine/llvm/helper/compile/builtin_names.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/compile/defined_values.h"
#include "fakes/engine/llvm/helper/compile/lines.h"
#include "fakes/engine/llvm/helper/instrument/variables.h"

namespace clrig::internal::helper {
namespace {

// A number follows. Passes delete globals, so only their names can be kept.
constexpr std::string_view kUnsetPrefix = "clrig.unset.";

bool IsLifetimeMark(Value instruction, std::string_view which = "") {
  Value callee = CalleeOf(instruction);
  return callee != nullptr && NameOf(callee).starts_with("llvm.lifetime." + std::string(which));
}

// Clang's own, for parameters and for leaving scopes.
bool IsAlwaysWrittenFirst(Value variable) {
  const std::string name = NameOf(variable);
  return IsOwn(variable) || name.find(".addr") != std::string::npos || name.starts_with("cleanup.");
}

std::optional<size_t> NumberOfUnset(Value instruction) {
  const bool is_copy = llvm::IsAMemIntrinsic(instruction) != nullptr;
  if (!is_copy && OpcodeOf(instruction) != Opcode::kLoad) return std::nullopt;
  Value source = WithoutSteps(llvm::GetOperand(instruction, is_copy ? 1 : 0));
  if (llvm::IsAGlobalVariable(source) == nullptr) return std::nullopt;
  const std::string name = NameOf(source);
  if (!name.starts_with(kUnsetPrefix)) return std::nullopt;
  return std::stoul(name.substr(kUnsetPrefix.size()));
}

std::vector<Value> ReadsOfUnset(const Ir& ir) {
  std::vector<Value> reads;
  for (Value function : UsersFunctions(ir)) {
    for (Value instruction : InstructionsOf(function)) {
      if (NumberOfUnset(instruction)) reads.push_back(instruction);
    }
  }
  return reads;
}

}  // namespace

void EraseLifetimes(Value function) {
  for (Value instruction : InstructionsOf(function)) {
    if (IsLifetimeMark(instruction)) llvm::InstructionEraseFromParent(instruction);
  }
}

void UnsetVariables::AddTo(Value function) {
  std::unordered_set<Value> marked;
  for (Value mark : InstructionsOf(function)) {
    if (!IsLifetimeMark(mark, "start")) continue;
    Value variable = WithoutSteps(llvm::GetOperand(mark, llvm::GetNumArgOperands(mark) - 1));
    marked.insert(variable);
    Add(variable, mark);
  }
  // Clang marks none that a jump may pass. The inliner wants all variables at the very start.
  const std::vector<Value> start = InstructionsOf(llvm::GetFirstBasicBlock(function));
  const auto rest =
      std::ranges::find_if(start, [](Value each) { return OpcodeOf(each) != Opcode::kAlloca; });
  for (auto variable = start.begin(); variable != rest; ++variable) {
    if (!marked.contains(*variable) && !IsAlwaysWrittenFirst(*variable)) Add(*variable, *rest);
  }
  EraseLifetimes(function);
}

void UnsetVariables::Add(Value variable, Value before) {
  Value source = ir_.Global(std::string(kUnsetPrefix) + std::to_string(all_.size()));
  Variable& described = all_.emplace_back(Unset{DescribeVariable(ir_, variable)}).variable;
  if (described.name == "retval" && !IsLifetimeMark(before)) {
    const std::string symbol = NameOf(FunctionOf(before));
    described.name = std::string(SplitSymbol(symbol.substr(symbol.find('.') + 1)).first) + "()";
  }
  const std::vector<SourceLine> lines = LinesOf(before);
  if (IsLifetimeMark(before) && !lines.empty()) described.declared = lines.front();
  Type type = VariableType(variable);
  ir_.Before(before);
  if (IsAggregate(type)) {
    llvm::BuildMemCpy(ir_.builder(), variable, 1, source, 1, ir_.Int64(SizeOf(type)));
  } else {
    ir_.Store(ir_.Load(type, source), variable);
  }
}

void UnsetVariables::EraseUnused() const {
  for (Value read : ReadsOfUnset(ir_)) {
    if (OpcodeOf(read) == Opcode::kLoad && UsersOf(read).empty())
      llvm::InstructionEraseFromParent(read);
  }
}

std::optional<uint32_t> UnsetVariables::TagOf(Value instruction, Plan& plan) {
  const std::optional<size_t> number = NumberOfUnset(instruction);
  if (!number) return std::nullopt;
  Unset& unset = all_.at(*number);
  if (unset.tag == 0) {
    unset.tag = kFirstVariableTag + static_cast<uint32_t>(plan.unset_variables.size());
    plan.unset_variables.push_back(unset.variable);
  }
  return unset.tag;
}

void UnsetVariables::Lower() const {
  for (Value read : ReadsOfUnset(ir_)) {
    if (OpcodeOf(read) == Opcode::kLoad) {
      ir_.Before(read);
      Replace(read, LoadPoison(ir_, llvm::TypeOf(read)));
    } else {
      llvm::InstructionEraseFromParent(read);
    }
  }
}

}  // namespace clrig::internal::helper
