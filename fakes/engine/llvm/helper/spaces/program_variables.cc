#include "fakes/engine/llvm/helper/spaces/program_variables.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "clrig/fakes/base/pages.h"
#include "fakes/engine/llvm/helper/compile/accesses.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/instrument/variables.h"

namespace clrig::internal::helper {
namespace {

constexpr std::string_view kProgramVariablePrefix = "clrig.variable.";

// Before each, so that a stored pointer which is a little outside one is not taken for another's.
constexpr uint64_t kVariableGap = 1024;

bool HoldsPointerToConstant(Type type) {
  if (KindOf(type) == TypeKind::kPointer)
    return static_cast<AddressSpace>(llvm::GetPointerAddressSpace(type)) == AddressSpace::kConstant;
  if (KindOf(type) == TypeKind::kArray) return HoldsPointerToConstant(llvm::GetElementType(type));
  for (unsigned i = 0; KindOf(type) == TypeKind::kStruct && i < llvm::CountStructElementTypes(type);
       ++i) {
    if (HoldsPointerToConstant(llvm::StructGetTypeAtIndex(type, i))) return true;
  }
  return false;
}

// Each kernel has a copy of its own of the `constant` variables, unless one may leave the address
// of such a variable for another.
std::vector<Value> SharedVariables(const Ir& ir) {
  std::vector<Value> variables = ir.Globals();
  std::erase_if(variables, [](Value each) {
    return VariableType(each) == nullptr || NameOf(each).starts_with("llvm.");
  });
  const bool shares_constants = std::ranges::any_of(variables, [](Value each) {
    return SpaceOf(each) == AddressSpace::kGlobal && HoldsPointerToConstant(VariableType(each));
  });
  std::erase_if(variables, [&](Value each) {
    return SpaceOf(each) != AddressSpace::kGlobal &&
           !(shares_constants && SpaceOf(each) == AddressSpace::kConstant);
  });
  return variables;
}

// Replaces its initial value with instructions that store it.
void StoreInitialValue(const Ir& ir, Value variable, uint64_t size) {
  Value value = llvm::GetInitializer(variable);
  if (llvm::IsNull(value) != 0) {
    llvm::BuildMemSet(ir.builder(), variable, Splat(ir.Integer(8), 0), ir.Int64(size), 1);
  } else {
    Value source = llvm::AddGlobalInAddressSpace(ir.module(), llvm::TypeOf(value), "initial",
                                                 static_cast<unsigned>(AddressSpace::kConstant));
    llvm::SetInitializer(source, value);
    llvm::SetLinkage(source, llvm::Linkage::kInternal);
    llvm::BuildMemCpy(ir.builder(), variable, 1, source, 1, ir.Int64(size));
  }
  llvm::SetInitializer(variable, nullptr);
  llvm::SetGlobalConstant(variable, 0);
  llvm::SetLinkage(variable, llvm::Linkage::kExternal);
}

}  // namespace

std::string SymbolOfProgramVariable(size_t number) {
  return std::string(kProgramVariablePrefix) + std::to_string(number);
}

std::optional<size_t> NumberOfProgramVariable(Value value) {
  if (llvm::IsAGlobalVariable(value) == nullptr || llvm::IsDeclaration(value) == 0)
    return std::nullopt;
  const std::string name = NameOf(value);
  if (!name.starts_with(kProgramVariablePrefix)) return std::nullopt;
  return std::stoul(name.substr(kProgramVariablePrefix.size()));
}

std::vector<engine::ProgramVariable> ExtractProgramVariables(const Ir& ir) {
  const std::vector<Value> shared = SharedVariables(ir);
  if (shared.empty()) return {};
  const std::string name = std::string(kKernelPrefix) + kInitializerKernel;
  ir.AtEnd(ir.AppendBlock(
      llvm::AddFunction(ir.module(), name.c_str(), llvm::FunctionType(ir.Void(), nullptr, 0, 0))));
  std::vector<engine::ProgramVariable> variables;
  uint64_t end = 0;
  for (Value variable : shared) {
    Variable described = DescribeVariable(ir, variable);
    const uint64_t offset = RoundUp(
        end + kVariableGap, std::max<uint64_t>(llvm::GetAlignment(variable), kMostAlignment));
    end = offset + described.size;
    variables.push_back({.name = std::move(described.name),
                         .offset = offset,
                         .size = described.size,
                         .strides = std::move(described.strides),
                         .is_global = described.space == AddressSpace::kGlobal,
                         .is_read_only = llvm::IsGlobalConstant(variable) != 0});
    StoreInitialValue(ir, variable, described.size);
    SetName(variable, SymbolOfProgramVariable(variables.size() - 1));
  }
  llvm::BuildRetVoid(ir.builder());
  return variables;
}

}  // namespace clrig::internal::helper
