#include "fakes/engine/llvm/helper/spaces/generic_pointers.h"

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "fakes/engine/llvm/helper/compile/accesses.h"
#include "fakes/engine/llvm/helper/compile/builtin_names.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

// Its result is undefined if the pointer is, where an undefined argument of the engine's own
// function would be a finding.
constexpr const char* kSpaceTest = "clrig.is_in";

constexpr std::string_view kSpaceTestText = R"(
declare i32 @clrig_is_in(ptr addrspace(4), i32) readnone nounwind willreturn
define i1 @clrig.is_in(ptr addrspace(4) %pointer, i32 %space) nounwind "clrig-trusted" {
  %answer = call i32 @clrig_is_in(ptr addrspace(4) %pointer, i32 %space)
  %is_in = icmp ne i32 %answer, 0
  ret i1 %is_in
}
)";

// What a generic pointer may be made from. Nothing if it comes from memory or from an integer.
std::vector<Value> MakingsOf(Value pointer) {
  if (Value source = SourceOf(pointer)) return {source};
  if (llvm::IsAArgument(pointer) == nullptr) return ChoicesOf(pointer);
  const unsigned index = IndexOfParameter(pointer);
  std::vector<Value> given = UsersOf(llvm::GetParamParent(pointer));
  for (Value& call : given) {
    if (CalleeOf(call) == nullptr) return {};
    call = llvm::GetOperand(call, index);
  }
  return given;
}

// It is true of null.
Value IsIn(const Ir& ir, Value pointer, AddressSpace space) {
  return ir.Call(kSpaceTest, ir.Integer(1), {pointer, ir.Int32(static_cast<uint32_t>(space))});
}

// What is to replace the instruction, or null.
Value WithSpaceTest(const Ir& ir, Value instruction) {
  const bool is_cast = OpcodeOf(instruction) == Opcode::kAddrSpaceCast;
  Value callee = CalleeOf(instruction);
  if (!is_cast && (callee == nullptr || llvm::IsDeclaration(callee) == 0)) return nullptr;
  Value pointer = llvm::GetOperand(instruction, 0);
  if (!IsPointer(pointer) || SpaceOf(pointer) != AddressSpace::kGeneric) return nullptr;
  const std::string name = is_cast ? "" : std::string(SplitSymbol(NameOf(callee)).first);
  ir.Before(instruction);
  if (name == "get_fence") {
    return ir.Select(IsIn(ir, pointer, AddressSpace::kLocal), ir.Int32(BitOf(Domain::kLocal)),
                     ir.Int32(BitOf(Domain::kGlobal)));
  }
  if (!is_cast && name != "__to_global" && name != "__to_local" && name != "__to_private")
    return nullptr;
  Type type = llvm::TypeOf(instruction);
  const AddressSpace space = SpaceOf(instruction);
  Value passes = IsIn(ir, pointer, space);
  return ir.Select(
      passes, llvm::BuildPointerCast(ir.builder(), pointer, type, ""),
      is_cast ? llvm::ConstIntToPtr(ir.Int64(MiscastAddress(space)), type) : llvm::ConstNull(type));
}

}  // namespace

AddressSpace SpaceBehind(Value pointer) {
  if (SpaceOf(pointer) != AddressSpace::kGeneric) return SpaceOf(pointer);
  std::optional<AddressSpace> found;
  std::unordered_set<Value> seen = {pointer};
  for (std::vector<Value> pending = {pointer}; !pending.empty();) {
    Value next = pending.back();
    pending.pop_back();
    if (PointsNowhere(next)) continue;
    if (const AddressSpace space = SpaceOf(next); space != AddressSpace::kGeneric) {
      if (found.value_or(space) != space) return AddressSpace::kGeneric;
      found = space;
      continue;
    }
    const std::vector<Value> makings = MakingsOf(next);
    if (makings.empty()) return AddressSpace::kGeneric;
    for (Value each : makings) {
      if (seen.insert(each).second) pending.push_back(each);
    }
  }
  return found.value_or(AddressSpace::kGeneric);
}

bool PointsNowhere(Value pointer) {
  pointer = WithoutSteps(pointer);
  return llvm::IsNull(pointer) != 0 ||
         (OpcodeOf(pointer) == Opcode::kIntToPtr &&
          SpaceOfMiscast(NumberOf(llvm::GetOperand(pointer, 0)).value_or(0)).has_value());
}

void LowerSpaceTests(Ir& ir) {
  for (Value function : UsersFunctions(ir)) {
    for (Value instruction : InstructionsOf(function)) {
      if (Value tested = WithSpaceTest(ir, instruction)) Replace(instruction, tested);
    }
  }
  if (llvm::GetNamedFunction(ir.module(), kSpaceTest) != nullptr) ir.Link(ir.Parse(kSpaceTestText));
}

void DropPassedSpaceTests(const Ir& ir) {
  Value function = llvm::GetNamedFunction(ir.module(), kSpaceTest);
  if (function == nullptr) return;
  for (Value test : UsersOf(function)) {
    const auto space = static_cast<uint64_t>(SpaceBehind(llvm::GetOperand(test, 0)));
    if (NumberOf(llvm::GetOperand(test, 1)) != space) continue;
    for (Value user : UsersOf(test)) {
      if (OpcodeOf(user) == Opcode::kSelect && llvm::GetOperand(user, 0) == test)
        Replace(user, llvm::GetOperand(user, 1));
    }
    Replace(test, Splat(ir.Integer(1), 1));
  }
}

}  // namespace clrig::internal::helper
