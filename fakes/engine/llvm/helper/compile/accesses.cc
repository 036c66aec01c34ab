#include "fakes/engine/llvm/helper/compile/accesses.h"

#include <algorithm>
#include <string>
#include <utility>

#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

uint64_t StoredSize(Value value) {
  return llvm::StoreSizeOfType(DataLayout(), llvm::TypeOf(value));
}

uint64_t ArgumentAlignment(Value call, unsigned operand) {
  llvm::Attribute given = llvm::GetCallSiteEnumAttribute(call, operand + 1, AttributeKind("align"));
  return given == nullptr ? 1 : llvm::GetEnumAttributeValue(given);
}

void AddAccessesOfCall(Value call, std::vector<MemoryAccess>& accesses) {
  if (llvm::IsAMemIntrinsic(call) != nullptr) {
    Value length = llvm::GetOperand(call, 2);
    const bool is_fixed = llvm::IsAConstantInt(length) != nullptr;
    const auto size = static_cast<uint64_t>(is_fixed ? llvm::ConstIntGetSExtValue(length) : 0);
    if (is_fixed && size == 0) return;
    if (llvm::IsAMemSetInst(call) == nullptr)
      accesses.push_back({call, 1, Access::kRead, size, ArgumentAlignment(call, 1), length});
    accesses.push_back({call, 0, Access::kWrite, size, ArgumentAlignment(call, 0), length});
  } else if (Value callee = CalleeOf(call)) {
    for (unsigned i = 0; i < llvm::CountParams(callee); ++i) {
      Type copied = StructByValue(callee, i);
      if (copied != nullptr && SizeOf(copied) != 0)
        accesses.push_back({call, i, Access::kRead, SizeOf(copied), 1});
    }
  }
}

bool LeavesAnArray(Value element_pointer) {
  return std::ranges::any_of(StepsOf(element_pointer), [](const IndexStep& step) {
    if (step.container == nullptr || KindOf(step.container) != TypeKind::kArray) return false;
    const int64_t index = llvm::ConstIntGetSExtValue(step.index);
    return index < 0 || std::cmp_greater_equal(index, llvm::GetArrayLength(step.container));
  });
}

bool IsEngines(Value pointer) {
  pointer = WithoutSteps(pointer);
  return llvm::IsAGlobalVariable(pointer) != nullptr && NameOf(pointer) == kStateSymbol;
}

// Nothing unless every index is a constant.
std::optional<uint64_t> FixedOffset(Value element_pointer) {
  uint64_t offset = 0;
  for (const auto& [index, container] : StepsOf(element_pointer)) {
    if (llvm::IsAConstantInt(index) == nullptr) return std::nullopt;
    const auto number = static_cast<uint64_t>(llvm::ConstIntGetSExtValue(index));
    if (container == nullptr) {
      offset += number * SizeOf(llvm::GetGEPSourceElementType(element_pointer));
    } else if (KindOf(container) == TypeKind::kStruct) {
      offset += llvm::OffsetOfElement(DataLayout(), container, static_cast<unsigned>(number));
    } else {
      offset += number * SizeOf(llvm::GetElementType(container));
    }
  }
  return offset;
}

}  // namespace

std::vector<MemoryAccess> AccessesIn(Value function) {
  std::vector<MemoryAccess> accesses;
  for (Value instruction : InstructionsOf(function)) {
    const auto add = [&](unsigned operand, Access kind, Value data) {
      accesses.push_back(
          {instruction, operand, kind, StoredSize(data), llvm::GetAlignment(instruction)});
    };
    const auto is_atomic = [&] { return llvm::GetOrdering(instruction) != 0; };
    switch (OpcodeOf(instruction)) {
      case Opcode::kLoad:
        add(0, is_atomic() ? Access::kAtomicRead : Access::kRead, instruction);
        break;
      case Opcode::kStore:
        add(1, is_atomic() ? Access::kAtomicWrite : Access::kWrite,
            llvm::GetOperand(instruction, 0));
        break;
      case Opcode::kAtomicUpdate:
      case Opcode::kCompareExchange:
        add(0, Access::kAtomicUpdate, llvm::GetOperand(instruction, 1));
        break;
      case Opcode::kCall:
        AddAccessesOfCall(instruction, accesses);
        break;
      default:
        break;
    }
  }
  std::erase_if(accesses, [](const MemoryAccess& access) { return IsEngines(access.pointer()); });
  return accesses;
}

Type VariableType(Value value) {
  if (OpcodeOf(value) == Opcode::kAlloca) return llvm::GetAllocatedType(value);
  if (llvm::IsAGlobalVariable(value) != nullptr) return llvm::GlobalGetValueType(value);
  if (llvm::IsAArgument(value) == nullptr) return nullptr;
  return StructByValue(llvm::GetParamParent(value), IndexOfParameter(value));
}

Value SourceOf(Value pointer) {
  const Opcode opcode = OpcodeOf(pointer);
  const bool is_derived = opcode == Opcode::kElementPointer || opcode == Opcode::kBitCast ||
                          opcode == Opcode::kAddrSpaceCast;
  return is_derived ? llvm::GetOperand(pointer, 0) : nullptr;
}

Value WithoutSteps(Value pointer) {
  while (Value source = SourceOf(pointer)) pointer = source;
  return pointer;
}

std::optional<FixedPlace> FixedPlaceOf(const MemoryAccess& access) {
  uint64_t offset = 0;
  bool has_odd_index = false;
  Value pointer = access.pointer();
  for (; SourceOf(pointer) != nullptr; pointer = SourceOf(pointer)) {
    if (OpcodeOf(pointer) != Opcode::kElementPointer) continue;
    const std::optional<uint64_t> step = FixedOffset(pointer);
    if (!step) return std::nullopt;
    offset += *step;
    has_odd_index |= LeavesAnArray(pointer);
  }
  Type type = VariableType(pointer);
  if (type == nullptr || access.size == 0) return std::nullopt;
  const bool is_inside = offset < SizeOf(type) && access.size <= SizeOf(type) - offset;
  const bool writes_constant = Writes(access.kind) && SpaceOf(pointer) == AddressSpace::kConstant;
  return FixedPlace{
      pointer, is_inside && offset % access.alignment == 0 && !writes_constant && !has_odd_index};
}

std::vector<IndexStep> StepsOf(Value element_pointer) {
  const std::vector<Value> operands = OperandsOf(element_pointer);
  std::vector<IndexStep> steps;
  Type type = nullptr;
  for (size_t i = 1; i < operands.size(); ++i) {
    steps.push_back({operands[i], type});
    if (type == nullptr) {
      type = llvm::GetGEPSourceElementType(element_pointer);
    } else if (KindOf(type) == TypeKind::kStruct) {
      type = llvm::StructGetTypeAtIndex(
          type, static_cast<unsigned>(llvm::ConstIntGetSExtValue(operands[i])));
    } else {
      type = llvm::GetElementType(type);
    }
  }
  return steps;
}

void SeparateAddressSpaces(const Ir& ir, Value function) {
  for (const MemoryAccess& access : AccessesIn(function)) {
    const AddressSpace space = SpaceOf(access.pointer());
    if (OpcodeOf(access.instruction) == Opcode::kCall || space == AddressSpace::kGeneric) {
      if (OpcodeOf(access.instruction) != Opcode::kCall ||
          llvm::IsAMemIntrinsic(access.instruction) != nullptr)
        ir.SetAliasClass(access.instruction, {"memory"});
    } else {
      // One buffer may be both a `global` and a `constant` argument.
      const char* const name = space == AddressSpace::kPrivate ? "private"
                               : space == AddressSpace::kLocal ? "local"
                                                               : "global";
      ir.SetAliasClass(access.instruction, {"memory", name});
    }
  }
}

}  // namespace clrig::internal::helper
