#include "fakes/engine/llvm/helper/instrument/origins.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <optional>
#include <unordered_set>

#include "fakes/engine/llvm/helper/compile/accesses.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/compile/rows.h"
#include "fakes/engine/llvm/helper/instrument/variables.h"
#include "fakes/engine/llvm/helper/spaces/generic_pointers.h"
#include "fakes/engine/llvm/helper/spaces/program_variables.h"

namespace clrig::internal::helper {
namespace {

Value DefineConstant(const Ir& ir, const std::string& name, Type element,
                     const std::vector<Value>& values) {
  Value array = llvm::ConstArray(element, values.data(), static_cast<unsigned>(values.size()));
  Value global = llvm::AddGlobal(ir.module(), llvm::TypeOf(array), name.c_str());
  llvm::SetInitializer(global, array);
  llvm::SetGlobalConstant(global, 1);
  return global;
}

Value DefineBounds(const Ir& ir, const std::string& name, const Bounds& bounds) {
  if (Value known = llvm::GetNamedGlobal(ir.module(), name.c_str())) return known;
  const auto words = std::bit_cast<std::array<uint64_t, sizeof(Bounds) / 8>>(bounds);
  std::vector<Value> values;
  values.reserve(words.size());
  for (const uint64_t word : words) values.push_back(ir.Int64(word));
  Value defined = DefineConstant(ir, name, ir.Integer(64), values);
  llvm::SetLinkage(defined, llvm::Linkage::kInternal);
  return defined;
}

}  // namespace

std::vector<Value> ListGlobals(const Ir& ir, Plan& plan) {
  std::vector<Value> globals;
  std::vector<Value> addresses;
  for (Value global : ir.Globals()) {
    // The library's are not in any of OpenCL's address spaces.
    if (SpaceOf(global) == AddressSpace::kPrivate || NumberOfProgramVariable(global)) continue;
    globals.push_back(global);
    addresses.push_back(llvm::ConstPtrToInt(global, ir.Integer(64)));
    plan.variables.push_back(DescribeVariable(ir, global));
  }
  plan.global_count = globals.size();
  if (!globals.empty()) DefineConstant(ir, kGlobalsSymbol, ir.Integer(64), addresses);
  return globals;
}

Origins::Origins(const Ir& ir, Value item, const std::vector<Value>& globals, Plan& plan)
    : ir_(ir), item_(item), plan_(plan) {
  for (Value global : globals) variables_.emplace(global, variables_.size());
}

Value Origins::RootOf(Value pointer) {
  pointer = WithoutSteps(pointer);
  if (const auto known = roots_.find(pointer); known != roots_.end()) return known->second;
  std::unordered_set<Value> seen = {pointer};
  std::vector<Value> pending = {pointer};
  Value root = nullptr;
  while (!pending.empty()) {
    Value next = pending.back();
    pending.pop_back();
    const auto known = roots_.find(next);
    const std::vector<Value> choices =
        known == roots_.end() ? ChoicesOf(next) : std::vector<Value>();
    for (Value choice : choices) {
      if (seen.insert(WithoutSteps(choice)).second) pending.push_back(WithoutSteps(choice));
    }
    if (!choices.empty()) continue;
    Value found = known == roots_.end() ? next : known->second;
    if (found == nullptr || (root != nullptr && root != found)) return roots_[pointer] = nullptr;
    root = found;
  }
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): the order has no effect
  for (Value each : seen) roots_[each] = root;
  return root;
}

int Origins::ParameterOf(Value root) const {
  if (root == nullptr) return -1;
  if (const std::optional<size_t> number = NumberOfProgramVariable(root))
    return static_cast<int>(plan_.value_offsets.size() + *number);
  if (llvm::IsAArgument(root) == nullptr || llvm::GetParamParent(root) != item_) return -1;
  return static_cast<int>(IndexOfParameter(root) - kItemParameters);
}

AddressSpace Origins::MemoryOf(Value pointer) {
  Value root = RootOf(pointer);
  AddressSpace space = SpaceBehind(pointer);
  if (plan_.manner.is_hls && (root == nullptr || OpcodeOf(root) != Opcode::kAlloca)) {
    const bool is_told = root != nullptr && SpaceOf(root) != AddressSpace::kPrivate;
    space = is_told ? SpaceOf(root) : AddressSpace::kGeneric;
  }
  return space == AddressSpace::kConstant ? AddressSpace::kGlobal : space;
}

Origin Origins::In(Value function, Value pointer) {
  Value root = RootOf(pointer);
  Value key = root != nullptr ? root : WithoutSteps(pointer);
  if (const auto known = origins_.find(key); known != origins_.end()) return known->second;
  if (root == nullptr) return OfChoice(key);
  const Origin origin = OfRoot(root, function);
  // A constant belongs to no one function.
  if (llvm::IsAInstruction(root) != nullptr || llvm::IsAArgument(root) != nullptr)
    origins_[root] = origin;
  return origin;
}

Origin Origins::OfRoot(Value root, Value function) {
  if (llvm::IsAInstruction(root) != nullptr) {
    ir_.After(root);
  } else {
    ir_.Before(llvm::GetFirstInstruction(llvm::GetFirstBasicBlock(function)));
  }
  if (PointsNowhere(root)) return {ir_.Int64(0), DefineBounds(ir_, "clrig.nowhere", kNowhere)};
  if (VariableType(root) != nullptr) return {ir_.Address(root), BoundsOfVariable(root)};
  if (const int parameter = ParameterOf(root); parameter >= 0) {
    return {ir_.Address(root), ir_.Element(ir_.Integer(8), ir_.Global(kStateSymbol),
                                           ir_.Int64(sizeof(State) + parameter * sizeof(Bounds)))};
  }
  if (llvm::IsAArgument(root) != nullptr) {
    const Origin place = PassingPlace(IndexOfParameter(root));
    return {ir_.Load(ir_.Integer(64), place.base), ir_.Load(ir_.Pointer(), place.bounds)};
  }
  Value found =
      ir_.Call("clrig.find", ir_.Struct({ir_.Integer(64), ir_.Pointer()}), {ir_.Address(root)});
  return {ir_.Part(found, 0), ir_.Part(found, 1)};
}

Origin Origins::OfChoice(Value choice) {
  Value function = FunctionOf(choice);
  const std::vector<Value> choices = ChoicesOf(choice);
  if (OpcodeOf(choice) == Opcode::kSelect) {
    const Origin yes = In(function, choices[0]);
    const Origin no = In(function, choices[1]);
    Value condition = llvm::GetOperand(choice, 0);
    ir_.Before(choice);
    return origins_[choice] = {ir_.Select(condition, yes.base, no.base),
                               ir_.Select(condition, yes.bounds, no.bounds)};
  }
  ir_.Before(choice);
  const Origin merged = origins_[choice] = {llvm::BuildPhi(ir_.builder(), ir_.Integer(64), ""),
                                            llvm::BuildPhi(ir_.builder(), ir_.Pointer(), "")};
  // A block may be listed twice, and must then bring the same value.
  std::unordered_map<Block, Origin> brought;
  for (unsigned i = 0; i < choices.size(); ++i) {
    Block from = llvm::GetIncomingBlock(choice, i);
    if (!brought.contains(from)) brought[from] = In(function, choices[i]);
    llvm::AddIncoming(merged.base, &brought[from].base, &from, 1);
    llvm::AddIncoming(merged.bounds, &brought[from].bounds, &from, 1);
  }
  return merged;
}

Value Origins::BoundsOfVariable(Value variable) {
  const auto [entry, is_new] = variables_.try_emplace(variable, plan_.variables.size());
  if (is_new) plan_.variables.push_back(DescribeVariable(ir_, variable));
  return DefineBounds(ir_, "clrig.bounds." + std::to_string(entry->second),
                      BoundsOf(plan_.variables[entry->second], entry->second));
}

void Origins::AlignVariables(unsigned alignment) const {
  for (const auto& [variable, index] : variables_)
    llvm::SetAlignment(variable, std::max(llvm::GetAlignment(variable), alignment));
}

// Two variables, which a caller sets just before the call, and the callee reads at once.
Origin Origins::PassingPlace(unsigned parameter) const {
  const std::string number = std::to_string(parameter);
  return {ir_.OwnGlobal("clrig.passed_base." + number, ir_.Integer(64)),
          ir_.OwnGlobal("clrig.passed_bounds." + number, ir_.Pointer())};
}

void Origins::FollowEscapes(const std::vector<Value>& instructions) {
  for (Value instruction : instructions) {
    Value function = FunctionOf(instruction);
    const Opcode opcode = OpcodeOf(instruction);
    if (Value callee = CalleeOf(instruction); callee != nullptr && IsUsers(callee)) {
      for (unsigned i = 0; i < llvm::CountParams(callee); ++i) {
        Value argument = llvm::GetOperand(instruction, i);
        if (!IsPointer(argument)) continue;
        const Origin origin = In(function, argument);
        ir_.Before(instruction);
        ir_.Store(origin.base, PassingPlace(i).base);
        ir_.Store(origin.bounds, PassingPlace(i).bounds);
      }
    } else if (opcode == Opcode::kStore || opcode == Opcode::kPtrToInt ||
               (opcode == Opcode::kRet && llvm::GetNumOperands(instruction) == 1)) {
      // The engine knows enough of the arguments.
      Value pointer = llvm::GetOperand(instruction, 0);
      if (!IsPointer(pointer) || ParameterOf(RootOf(pointer)) >= 0 ||
          SpaceBehind(pointer) == AddressSpace::kGlobal)
        continue;
      const Origin origin = In(function, pointer);
      ir_.Before(instruction);
      // An integer may be moved anywhere.
      Value offset = opcode == Opcode::kPtrToInt
                         ? ir_.Int64(UINT64_MAX)
                         : ir_.Compute(Opcode::kSub, ir_.Address(pointer), origin.base);
      ir_.Call("clrig.expose", ir_.Void(), {origin.base, origin.bounds, offset});
    }
  }
}

}  // namespace clrig::internal::helper
