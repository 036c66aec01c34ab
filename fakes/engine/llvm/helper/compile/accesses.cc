#include "fakes/engine/llvm/helper/compile/accesses.h"

#include <algorithm>
#include <string>
#include <utility>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/spaces/generic_pointers.h"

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
  if (llvm::IsAMemIntrinsic(call) == nullptr) return;
  Value length = llvm::GetOperand(call, 2);
  if (NumberOf(length) == 0) return;
  const uint64_t size = NumberOf(length).value_or(0);
  if (llvm::IsAMemSetInst(call) == nullptr)
    accesses.push_back({call, 1, Access::kRead, size, ArgumentAlignment(call, 1), length});
  accesses.push_back({call, 0, Access::kWrite, size, ArgumentAlignment(call, 0), length});
}

bool LeavesAnArray(Value element_pointer) {
  return std::ranges::any_of(StepsOf(element_pointer), [](const IndexStep& step) {
    if (step.container == nullptr || KindOf(step.container) != TypeKind::kArray) return false;
    const int64_t index = llvm::ConstIntGetSExtValue(step.index);
    return index < 0 || std::cmp_greater_equal(index, llvm::GetArrayLength(step.container));
  });
}

// No variable of the user's is both private and of the program.
bool IsEngines(Value pointer) {
  pointer = WithoutSteps(pointer);
  return llvm::IsAGlobalVariable(pointer) != nullptr && SpaceOf(pointer) == AddressSpace::kPrivate;
}

// Nothing unless every index is a constant.
std::optional<uint64_t> FixedOffset(Value element_pointer) {
  uint64_t offset = 0;
  for (const auto& [index, container, element] : StepsOf(element_pointer)) {
    if (llvm::IsAConstantInt(index) == nullptr) return std::nullopt;
    const auto number = static_cast<uint64_t>(llvm::ConstIntGetSExtValue(index));
    offset += container != nullptr && KindOf(container) == TypeKind::kStruct
                  ? llvm::OffsetOfElement(DataLayout(), container, static_cast<unsigned>(number))
                  : number * SizeOf(element);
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

Value DataOf(const MemoryAccess& access) {
  const Opcode opcode = OpcodeOf(access.instruction);
  if (opcode == Opcode::kLoad) return access.instruction;
  return llvm::GetOperand(access.instruction, opcode == Opcode::kStore ? 0 : 1);
}

bool IsCopied(const MemoryAccess& access) {
  return OpcodeOf(DataOf(access)) == Opcode::kLoad && IsOwn(DataOf(access));
}

Type VariableType(Value value) {
  if (OpcodeOf(value) == Opcode::kAlloca) return llvm::GetAllocatedType(value);
  const bool is_global =
      llvm::IsAGlobalVariable(value) != nullptr && llvm::IsDeclaration(value) == 0;
  return is_global ? llvm::GlobalGetValueType(value) : nullptr;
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

std::vector<Value> ChoicesOf(Value pointer) {
  if (llvm::IsAInstruction(pointer) == nullptr) return {};
  if (OpcodeOf(pointer) == Opcode::kPhi) return OperandsOf(pointer);
  if (OpcodeOf(pointer) != Opcode::kSelect) return {};
  return {llvm::GetOperand(pointer, 1), llvm::GetOperand(pointer, 2)};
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
    Type container = type;
    if (type == nullptr) {
      type = llvm::GetGEPSourceElementType(element_pointer);
    } else if (KindOf(type) == TypeKind::kStruct) {
      type = llvm::StructGetTypeAtIndex(
          type, static_cast<unsigned>(llvm::ConstIntGetSExtValue(operands[i])));
    } else {
      type = llvm::GetElementType(type);
    }
    steps.push_back({operands[i], container, type});
  }
  return steps;
}

void SeparateAddressSpaces(const Ir& ir, Value function) {
  for (const MemoryAccess& access : AccessesIn(function)) {
    const AddressSpace space = SpaceBehind(access.pointer());
    if (access.length != nullptr || space == AddressSpace::kGeneric) {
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
