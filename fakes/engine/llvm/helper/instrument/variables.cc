#include "fakes/engine/llvm/helper/instrument/variables.h"

#include <algorithm>
#include <cctype>
#include <sstream>
#include <string>

#include "fakes/engine/llvm/helper/compile/accesses.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/compile/lines.h"
#include "fakes/engine/llvm/helper/spaces/generic_pointers.h"

namespace clrig::internal::helper {
namespace {

// Clang calls a kernel's variable KERNEL.NAME, and LLVM appends its own words after a dot.
std::string NameInSource(Value variable) {
  std::istringstream parts(NameOf(variable));
  std::string name;
  for (std::string part; std::getline(parts, part, '.');) {
    if (part.empty() || part.find('-') != std::string::npos) return "";
    if (std::isdigit(static_cast<unsigned char>(part[0])) == 0) name = part;
    if (llvm::IsAGlobalVariable(variable) == nullptr) break;
  }
  return name;
}

// The variables with an access that is sure to be wrong, or that may have one through a pointer
// that is stored or chosen, and those that are copied out.
std::vector<Value> VariablesToKeepWhole(Value function) {
  std::vector<Value> variables;
  for (const MemoryAccess& access : AccessesIn(function)) {
    const std::optional<FixedPlace> place = FixedPlaceOf(access);
    if (place && !place->is_sound) variables.push_back(place->variable);
    if (access.length != nullptr && Reads(access.kind) &&
        SpaceBehind(WithoutSteps(llvm::GetOperand(access.instruction, 0))) !=
            AddressSpace::kPrivate)
      variables.push_back(WithoutSteps(access.pointer()));
  }
  for (Value instruction : InstructionsOf(function)) {
    const Opcode opcode = OpcodeOf(instruction);
    if (opcode == Opcode::kStore)
      variables.push_back(WithoutSteps(llvm::GetOperand(instruction, 0)));
    if (opcode != Opcode::kPhi && opcode != Opcode::kSelect) continue;
    for (Value choice : OperandsOf(instruction)) variables.push_back(WithoutSteps(choice));
  }
  std::erase_if(variables, [](Value each) { return OpcodeOf(each) != Opcode::kAlloca; });
  return variables;
}

}  // namespace

Variable DescribeVariable(const Ir& ir, Value variable) {
  Type type = VariableType(variable);
  Variable described{
      .name = NameInSource(variable), .space = SpaceOf(variable), .size = SizeOf(type)};
  for (; KindOf(type) == TypeKind::kArray; type = llvm::GetElementType(type))
    described.strides.push_back(SizeOf(llvm::GetElementType(type)));
  if (llvm::IsAGlobalVariable(variable) == nullptr) return described;
  if (const std::vector<Value> notes = ir.MetadataOf(variable, "dbg"); !notes.empty()) {
    llvm::Metadata note = llvm::ValueAsMetadata(notes[0]);
    described.declared = LineIn(llvm::DIVariableGetFile(note), llvm::DIVariableGetLine(note));
  }
  return described;
}

void CopyStructArguments(const Ir& ir) {
  const unsigned by_value = AttributeKind("byval");
  for (Value function : UsersFunctions(ir)) {
    const std::vector<Value> parameters = ParametersOf(function);
    for (unsigned i = 0; i < parameters.size(); ++i) {
      Type type = StructByValue(function, i);
      if (type == nullptr) continue;
      llvm::RemoveEnumAttributeAtIndex(function, i + 1, by_value);
      for (Value call : UsersOf(function)) {
        llvm::RemoveCallSiteEnumAttribute(call, i + 1, by_value);
        Value copy = ir.Temporary(FunctionOf(call), type);
        SetName(copy, NameOf(parameters[i]));
        llvm::SetAlignment(copy, kMostAlignment);
        ir.Before(call);
        llvm::BuildMemCpy(ir.builder(), copy, 1, llvm::GetOperand(call, i), 1,
                          ir.Int64(SizeOf(type)));
        llvm::SetOperand(call, i, copy);
      }
    }
  }
}

void SplitSoundVariables(const Ir& ir) {
  // Splitting a struct brings to light the accesses through the pointers that were in it.
  constexpr int kMostRounds = 3;
  for (int round = 0; round < kMostRounds; ++round) {
    std::vector<Value> pins;
    for (Value function : UsersFunctions(ir)) {
      for (Value variable : VariablesToKeepWhole(function)) {
        ir.Before(llvm::GetBasicBlockTerminator(llvm::GetInstructionParent(variable)));
        pins.push_back(ir.Call("clrig.pin", ir.Void(), {variable}));
      }
    }
    ir.RunPasses("function(sroa)");
    for (Value pin : pins) llvm::InstructionEraseFromParent(pin);
    if (pins.empty()) break;
  }
}

void AddRoomForShadows(const Ir& ir, const Plan& plan) {
  const auto bytes = [&](uint64_t size) {
    return llvm::ArrayType(ir.Integer(64), static_cast<unsigned>(size / sizeof(uint64_t)));
  };
  for (Value function : UsersFunctions(ir)) {
    for (Value variable : InstructionsOf(function)) {
      if (OpcodeOf(variable) != Opcode::kAlloca || IsOwn(variable)) continue;
      const uint64_t distance = ShadowDistance(SizeOf(VariableType(variable)));
      ir.Before(variable);
      Value longer = llvm::BuildAlloca(ir.builder(), bytes(2 * distance + sizeof(uint64_t)), "");
      llvm::SetAlignment(longer, std::max(llvm::GetAlignment(variable), 8U));
      Replace(variable, longer);
    }
  }
  for (Value variable : ir.Globals()) {
    if (SpaceOf(variable) != AddressSpace::kLocal) continue;
    Type type = bytes(LocalRoom(SizeOf(VariableType(variable)), plan.local_cell_shift));
    Value longer = llvm::AddGlobalInAddressSpace(ir.module(), type, "",
                                                 static_cast<unsigned>(AddressSpace::kLocal));
    llvm::SetInitializer(longer, llvm::ConstNull(type));
    llvm::SetLinkage(longer, llvm::Linkage::kInternal);
    llvm::SetAlignment(longer, kMostAlignment);
    llvm::ReplaceAllUsesWith(variable, longer);
    llvm::DeleteGlobal(variable);
  }
}

}  // namespace clrig::internal::helper
