#include "fakes/engine/llvm/helper/instrument/byte_roles.h"

#include <algorithm>

#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

constexpr uint64_t kLongestRoles = 4096;

// Clang stands a union for one of its members, and writes some padding as an array of bytes.
bool IsUnclear(Type type) {
  if (KindOf(type) == TypeKind::kArray) return SizeOf(llvm::GetElementType(type)) == 1;
  const char* const name = KindOf(type) == TypeKind::kStruct ? llvm::GetStructName(type) : nullptr;
  return name != nullptr && std::string_view(name).starts_with("union.");
}

// With an attribute that aligns a struct further, clang writes one byte of padding as a member.
bool MayBePadding(Type type, unsigned member, uint64_t alignment) {
  return member != 0 && member + 1 == llvm::CountStructElementTypes(type) &&
         SizeOf(llvm::StructGetTypeAtIndex(type, member)) == 1 &&
         alignment > llvm::ABIAlignmentOfType(DataLayout(), type);
}

void AddRoles(Type type, uint64_t alignment, std::string& roles) {
  const size_t start = roles.size();
  if (IsUnclear(type)) {
    roles.append(SizeOf(type), kUnclearByte);
  } else if (KindOf(type) == TypeKind::kArray) {
    for (unsigned i = 0; i < llvm::GetArrayLength(type); ++i)
      AddRoles(llvm::GetElementType(type), alignment, roles);
  } else if (KindOf(type) == TypeKind::kStruct) {
    for (unsigned i = 0; i < llvm::CountStructElementTypes(type); ++i) {
      roles.resize(start + llvm::OffsetOfElement(DataLayout(), type, i), kPaddingByte);
      AddRoles(llvm::StructGetTypeAtIndex(type, i), alignment, roles);
      if (MayBePadding(type, i, alignment)) roles.back() = kUnclearByte;
    }
  } else {
    roles.append(llvm::StoreSizeOfType(DataLayout(), type), kValueByte);
  }
  roles.resize(start + SizeOf(type), kPaddingByte);
}

// Null unless the pointer shows the type of what is copied.
Type CopiedAggregate(Value pointer, uint64_t size) {
  while (OpcodeOf(pointer) == Opcode::kAddrSpaceCast) pointer = SourceOf(pointer);
  Type type = OpcodeOf(pointer) == Opcode::kElementPointer ? StepsOf(pointer).back().element
                                                           : VariableType(pointer);
  while (type != nullptr && IsAggregate(type) && !IsUnclear(type) && SizeOf(type) > size) {
    type = KindOf(type) == TypeKind::kArray ? llvm::GetElementType(type)
                                            : llvm::StructGetTypeAtIndex(type, 0);
  }
  return type != nullptr && IsAggregate(type) && SizeOf(type) == size ? type : nullptr;
}

}  // namespace

std::string ByteRolesOf(const MemoryAccess& write) {
  std::string roles;
  if (write.length == nullptr) {
    Type type = llvm::TypeOf(DataOf(write));
    // What an async copy brings in may be padding or unused, and so may bytes that it takes out.
    if (IsCopied(write) && (SpaceOf(write.pointer()) == AddressSpace::kLocal || write.size == 1))
      return {kUnclearByte};
    if (LanesOf(type) != 3 || write.alignment < SizeOf(type)) return {kValueByte};
    AddRoles(type, write.alignment, roles);
    return roles;
  }
  if (llvm::IsAMemSetInst(write.instruction) != nullptr) return {kValueByte};
  Type type = CopiedAggregate(write.pointer(), write.size);
  if (type == nullptr) type = CopiedAggregate(llvm::GetOperand(write.instruction, 1), write.size);
  if (type == nullptr || write.size > kLongestRoles) return {kUnclearByte};
  AddRoles(type, write.alignment, roles);
  return roles;
}

}  // namespace clrig::internal::helper
