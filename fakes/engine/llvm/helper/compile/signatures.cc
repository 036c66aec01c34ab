#include "fakes/engine/llvm/helper/compile/signatures.h"

#include <array>
#include <map>
#include <string>
#include <unordered_set>

#include "clrig/runtime/opencl.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

// The operands of one of a function's lists; none if it lacks that.
std::string StringIn(Value metadata) {
  unsigned size = 0;
  const char* const text = llvm::GetMDString(metadata, &size);
  return {text, size};
}

std::string SourceNameOf(Type type, bool is_signed) {
  static const std::map<std::string, std::string> kIntegers = {
      {"i8", "char"}, {"i16", "short"}, {"i32", "int"}, {"i64", "long"}};
  std::string name = TextOf(LaneOf(type));
  if (kIntegers.contains(name)) name = (is_signed ? "" : "u") + kIntegers.at(name);
  return LanesOf(type) == 1 ? name : name + std::to_string(LanesOf(type));
}

std::string AttributesOf(const Ir& ir, Value kernel) {
  std::string text;
  for (const char* const name : {"reqd_work_group_size", "work_group_size_hint"}) {
    std::string sizes;
    for (Value size : ir.MetadataOf(kernel, name))
      sizes += (sizes.empty() ? "" : ",") + std::to_string(llvm::ConstIntGetSExtValue(size));
    if (!sizes.empty()) text += std::string(" ") + name + "(" + sizes + ")";
  }
  if (const std::vector<Value> hint = ir.MetadataOf(kernel, "vec_type_hint"); !hint.empty()) {
    const bool is_signed = llvm::ConstIntGetSExtValue(hint.at(1)) != 0;
    text += " vec_type_hint(" + SourceNameOf(llvm::TypeOf(hint[0]), is_signed) + ")";
  }
  return text.erase(0, 1);
}

std::vector<engine::ParameterInfo> DescribeParameters(const Ir& ir, Value kernel) {
  constexpr std::array<uint32_t, 4> kSpaces = {
      CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ADDRESS_CONSTANT,
      CL_KERNEL_ARG_ADDRESS_LOCAL};
  static const std::map<std::string, uint32_t> kAccesses = {
      {"none", CL_KERNEL_ARG_ACCESS_NONE},
      {"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
      {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
      {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE}};
  const std::vector<Value> names = ir.MetadataOf(kernel, "kernel_arg_name");
  const std::vector<Value> types = ir.MetadataOf(kernel, "kernel_arg_type");
  const std::vector<Value> base_types = ir.MetadataOf(kernel, "kernel_arg_base_type");
  const std::vector<Value> spaces = ir.MetadataOf(kernel, "kernel_arg_addr_space");
  const std::vector<Value> accesses = ir.MetadataOf(kernel, "kernel_arg_access_qual");
  const std::vector<Value> qualifiers = ir.MetadataOf(kernel, "kernel_arg_type_qual");

  std::vector<engine::ParameterInfo> all;
  for (Value parameter : ParametersOf(kernel)) {
    const auto i = static_cast<unsigned>(all.size());
    engine::ParameterInfo info{
        .name = StringIn(names.at(i)),
        .type_name = StringIn(types.at(i)),
        .address = kSpaces.at(static_cast<size_t>(llvm::ConstIntGetSExtValue(spaces.at(i)))),
        .access = kAccesses.at(StringIn(accesses.at(i))),
        .is_sampler = StringIn(base_types.at(i)) == "sampler_t"};
    for (const auto& [word, bit] : {std::pair{"const", CL_KERNEL_ARG_TYPE_CONST},
                                    {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
                                    {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE}}) {
      if (StringIn(qualifiers.at(i)).find(word) != std::string::npos) info.qualifiers |= bit;
    }
    if (Type by_value = StructByValue(kernel, i)) {
      info.size = SizeOf(by_value);
    } else if (!IsPointer(parameter)) {
      info.size = SizeOf(llvm::TypeOf(parameter));
    }
    all.push_back(std::move(info));
  }
  return all;
}

// The values that `user` passes a pointer on to. Clang keeps each variable in memory, so they
// include the loads of a variable that it is stored in.
std::vector<Value> HeirsOf(Value pointer, Value user) {
  std::vector<Value> heirs;
  if (Value callee = CalleeOf(user)) {
    const std::vector<Value> parameters = ParametersOf(callee);
    for (unsigned i = 0; i < parameters.size(); ++i) {
      if (llvm::GetOperand(user, i) == pointer) heirs.push_back(parameters[i]);
    }
  } else if (OpcodeOf(user) == Opcode::kRet) {
    heirs = UsersOf(FunctionOf(user));
  } else if (OpcodeOf(user) == Opcode::kStore) {
    heirs = UsersOf(llvm::GetOperand(user, 1));
    std::erase_if(heirs, [](Value each) { return OpcodeOf(each) != Opcode::kLoad; });
  } else if (OpcodeOf(user) != Opcode::kLoad && IsPointer(user)) {
    heirs = {user};
  }
  return heirs;
}

bool WritesThrough(Value pointer, Value user) {
  const Opcode opcode = OpcodeOf(user);
  if (opcode == Opcode::kStore) return llvm::GetOperand(user, 1) == pointer;
  return (opcode == Opcode::kAtomicUpdate || opcode == Opcode::kCompareExchange ||
          llvm::IsAMemIntrinsic(user) != nullptr) &&
         llvm::GetOperand(user, 0) == pointer;
}

bool IsWrittenThrough(Value parameter) {
  std::unordered_set<Value> seen = {parameter};
  for (std::vector<Value> pending = {parameter}; !pending.empty();) {
    Value pointer = pending.back();
    pending.pop_back();
    for (Value user : UsersOf(pointer)) {
      if (WritesThrough(pointer, user)) return true;
      for (Value heir : HeirsOf(pointer, user)) {
        if (seen.insert(heir).second) pending.push_back(heir);
      }
    }
  }
  return false;
}

// The functions that refer to it, and all that call those.
std::unordered_set<Value> FunctionsThatReach(Value global) {
  std::unordered_set<Value> seen;
  for (std::vector<Value> pending = {global}; !pending.empty();) {
    Value used = pending.back();
    pending.pop_back();
    for (Value user : UsersOf(used)) {
      if (llvm::IsAInstruction(user) != nullptr) user = FunctionOf(user);
      if (seen.insert(user).second) pending.push_back(user);
    }
  }
  return seen;
}

// A compiler makes operands of scalars. Clang's own, as for a string, have such names.
std::multimap<Value, uint64_t> ConstantsByFunction(const Ir& ir) {
  std::multimap<Value, uint64_t> sizes;
  for (Value global : ir.Globals()) {
    Type type = llvm::GlobalGetValueType(global);
    const std::string name = NameOf(global);
    if (SpaceOf(global) != AddressSpace::kConstant || name.starts_with(".str") ||
        name.starts_with("__") ||
        (KindOf(type) != TypeKind::kArray && KindOf(type) != TypeKind::kStruct))
      continue;
    // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): the order has no effect
    for (Value function : FunctionsThatReach(global)) sizes.emplace(function, SizeOf(type));
  }
  return sizes;
}

}  // namespace

void NoteWritesThroughConst(const Ir& ir, std::vector<engine::KernelInfo>& kernels) {
  for (engine::KernelInfo& kernel : kernels) {
    const std::string name = std::string(kKernelPrefix) + kernel.name;
    const std::vector<Value> parameters =
        ParametersOf(llvm::GetNamedFunction(ir.module(), name.c_str()));
    for (size_t i = 0; i < parameters.size(); ++i) {
      engine::ParameterInfo& info = kernel.parameters[i];
      if (info.address == CL_KERNEL_ARG_ADDRESS_GLOBAL &&
          (info.qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0 && IsWrittenThrough(parameters[i]))
        info.qualifiers |= engine::ParameterInfo::kWrittenAnyway;
    }
  }
}

std::vector<engine::KernelInfo> DescribeKernels(const Ir& ir) {
  // Clang calls a kernel's own `local` variable KERNEL.NAME.
  std::map<std::string, uint64_t> local_bytes;
  for (Value global : ir.Globals()) {
    if (SpaceOf(global) != AddressSpace::kLocal || llvm::GetFirstUse(global) == nullptr) continue;
    const std::string name = NameOf(global);
    local_bytes[name.substr(0, name.find('.'))] += SizeOf(llvm::GlobalGetValueType(global));
  }
  const std::multimap<Value, uint64_t> constants = ConstantsByFunction(ir);
  std::vector<engine::KernelInfo> kernels;
  for (Value function : UsersFunctions(ir)) {
    if (llvm::GetFunctionCallConv(function) != llvm::kKernelConvention) continue;
    engine::KernelInfo& info = kernels.emplace_back();
    info.name = NameOf(function);
    info.attributes = AttributesOf(ir, function);
    const std::vector<Value> required = ir.MetadataOf(function, "reqd_work_group_size");
    for (size_t i = 0; i < required.size(); ++i)
      info.required_local.at(i) = static_cast<size_t>(llvm::ConstIntGetSExtValue(required[i]));
    info.local_bytes = local_bytes[info.name];
    for (auto [each, end] = constants.equal_range(function); each != end; ++each)
      info.constant_sizes.push_back(each->second);
    info.parameters = DescribeParameters(ir, function);
  }
  return kernels;
}

}  // namespace clrig::internal::helper
