#include "fakes/engine/llvm/helper/instrument/taint_flow.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/hls/library_lines.h"
#include "fakes/engine/llvm/helper/instrument/choices.h"
#include "fakes/engine/llvm/helper/instrument/loops.h"
#include "fakes/engine/llvm/helper/instrument/private_shadows.h"

namespace clrig::internal::helper {
namespace {

constexpr size_t kMostInlinedDecisions = 300;

bool IsTake(Value instruction) {
  Value callee = CalleeOf(instruction);
  return callee != nullptr && NameOf(callee).starts_with(kTakePrefix);
}

class Follower : FlowContext {
 public:
  Follower(const FlowContext& context, const std::vector<SurveyedAccess>& accesses)
      : FlowContext(context), taints_(ir), privates_(ir, taints_) {
    for (const SurveyedAccess& access : accesses) accesses_[access.instruction].push_back(&access);
  }

  void Run(const std::vector<Value>& instructions) {
    for (Value function : UsersFunctions(ir)) {
      choices_.merge(FindChoices(function));
      if (function != item) TakeArguments(function);
    }
    const std::vector<Value> phis = DoubtfulPhis(instructions);
    std::unordered_map<Value, Taint> incoming;
    for (Value phi : phis) {
      ir.Before(phi);
      taints_.Set(phi, {llvm::BuildPhi(ir.builder(), taints_.ShadowType(llvm::TypeOf(phi)), ""),
                        llvm::BuildPhi(ir.builder(), ir.Integer(32), "")});
      incoming[phi] = taints_.Of(phi);
    }
    for (Value instruction : instructions) Visit(instruction);
    for (Value phi : phis) {
      const Taint merged = incoming[phi];
      const std::vector<Value> choices = OperandsOf(phi);
      for (unsigned i = 0; i < choices.size(); ++i) {
        const Taint choice = taints_.OrZero(choices[i]);
        Block from = llvm::GetIncomingBlock(phi, i);
        llvm::AddIncoming(merged.shadow, &choice.shadow, &from, 1);
        llvm::AddIncoming(merged.tag, &choice.tag, &from, 1);
      }
    }
    if (!doubts_.empty()) ir.RunPasses("function(mem2reg)");
  }

 private:
  static std::vector<Value> PhisOf(Block block) {
    std::vector<Value> phis;
    for (Value at = llvm::GetFirstInstruction(block); OpcodeOf(at) == Opcode::kPhi;
         at = llvm::GetNextInstruction(at))
      phis.push_back(at);
    return phis;
  }

  // Most are counters and addresses, which need no shadow.
  std::vector<Value> DoubtfulPhis(const std::vector<Value>& instructions) {
    std::vector<Value> pending;
    for (Value function : UsersFunctions(ir)) {
      if (function != item) std::ranges::copy(ParametersOf(function), std::back_inserter(pending));
    }
    for (Value instruction : instructions) {
      Value callee = CalleeOf(instruction);
      if (accesses_.contains(instruction) || (callee != nullptr && IsUsers(callee)) ||
          unset.TagOf(instruction, plan) || OwnVariableOf(instruction) != nullptr ||
          IsTake(instruction))
        pending.push_back(instruction);
    }
    std::unordered_set<Value> doubtful(pending.begin(), pending.end());
    while (!pending.empty()) {
      Value value = pending.back();
      pending.pop_back();
      const auto choice = choices_.find(value);
      for (Value user : choice != choices_.end() ? PhisOf(choice->second) : UsersOf(value)) {
        if (doubtful.insert(user).second) pending.push_back(user);
      }
    }
    std::vector<Value> phis = instructions;
    std::erase_if(phis, [&](Value each) {
      return OpcodeOf(each) != Opcode::kPhi || !doubtful.contains(each);
    });
    return phis;
  }

  // The variable of a built-in function that the instruction loads, stores or passes last.
  static Value OwnVariableOf(Value instruction) {
    Value last = nullptr;
    for (Value each : OperandsOf(instruction)) {
      if (OpcodeOf(each) == Opcode::kAlloca && IsOwn(each)) last = each;
    }
    return last;
  }

  void Visit(Value instruction) {
    const Opcode opcode = OpcodeOf(instruction);
    if (opcode == Opcode::kPhi) return VisitPhi(instruction);
    if (opcode == Opcode::kAlloca) return;
    ir.Before(instruction);
    if (const auto found = accesses_.find(instruction); found != accesses_.end())
      return VisitAccesses(instruction, found->second);
    const auto operand = [&] { return taints_.Of(llvm::GetOperand(instruction, 0)); };
    switch (opcode) {
      case Opcode::kBranch:
      case Opcode::kSwitch:
        if (choices_.contains(instruction)) return VisitChoice(instruction, operand());
        return Decide(instruction, operand(), UndefinedUse::kBranch);
      case Opcode::kRet:
        if (FunctionOf(instruction) != item && llvm::GetNumOperands(instruction) == 1)
          Pass("result", llvm::GetOperand(instruction, 0));
        return;
      case Opcode::kLoad:
        return VisitUncheckedLoad(instruction);
      case Opcode::kStore:
        if (Value variable = OwnVariableOf(instruction)) in_own_variables_[variable] = operand();
        return;
      case Opcode::kCall:
        return VisitCall(instruction);
      case Opcode::kExtractValue:
        if (IsTake(llvm::GetOperand(instruction, 0))) return VisitTaken(instruction);
        [[fallthrough]];
      default:
        return taints_.Set(instruction, taints_.Derive(instruction));
    }
  }

  // Two variables carry the condition's taint to where the ways meet, which clears them.
  void VisitChoice(Value branch, Taint condition) {
    if (!condition) return;
    Taint& doubt = doubts_[choices_[branch]];
    if (!doubt) {
      for (auto [variable, bits] : {std::pair(&doubt.shadow, 1U), std::pair(&doubt.tag, 32U)}) {
        *variable = ir.Temporary(FunctionOf(branch), ir.Integer(bits));
        ir.Store(Splat(ir.Integer(bits), 0), *variable);
      }
    }
    ir.Before(branch);
    const Taint merged = taints_.Merge({Load(doubt), condition}, ir.Integer(1));
    ir.Store(merged.shadow, doubt.shadow);
    ir.Store(merged.tag, doubt.tag);
  }

  void VisitPhi(Value phi) {
    const auto found = doubts_.find(llvm::GetInstructionParent(phi));
    if (found == doubts_.end()) return;
    const auto [entry, is_first] = met_.try_emplace(found->first);
    if (is_first) {
      ir.After(phi);
      entry->second = Load(found->second);
      ir.Store(Splat(ir.Integer(1), 0), found->second.shadow);
    }
    ir.After(entry->second.tag);
    taints_.Set(phi, taints_.Merge({entry->second, taints_.Of(phi)}, llvm::TypeOf(phi)));
  }

  Taint Load(Taint doubt) const {
    return {ir.Load(ir.Integer(1), doubt.shadow), ir.Load(ir.Integer(32), doubt.tag)};
  }

  void VisitUncheckedLoad(Value load) {
    Type type = llvm::TypeOf(load);
    if (const std::optional<uint32_t> tag = unset.TagOf(load, plan)) {
      taints_.Set(load, {llvm::ConstAllOnes(taints_.ShadowType(type)), ir.Int32(*tag)});
    } else if (Value variable = OwnVariableOf(load)) {
      taints_.Set(load, taints_.Merge({in_own_variables_[variable]}, type));
    }
  }

  // A copy has its read first.
  void VisitAccesses(Value instruction, const std::vector<const SurveyedAccess*>& accesses) {
    for (const SurveyedAccess* const access : accesses)
      Decide(instruction, taints_.Of(access->pointer()), UndefinedUse::kAddress);
    const SurveyedAccess& last = *accesses.back();
    if (last.length == nullptr) {
      Value data = DataOf(last);
      Taint written = Writes(last.kind) ? taints_.Of(data) : Taint();
      if (OpcodeOf(instruction) == Opcode::kCompareExchange) {
        Decide(instruction, written, UndefinedUse::kBranch);
        written = taints_.Of(llvm::GetOperand(instruction, 2));
      }
      const Taint read = Transfer(last, written, taints_.ShadowType(llvm::TypeOf(data)));
      if (OpcodeOf(instruction) == Opcode::kCompareExchange) {
        ir.Before(instruction);
        Decide(instruction, read, UndefinedUse::kBranch);
      }
      if (read) taints_.Set(instruction, taints_.Merge({read}, llvm::TypeOf(instruction)));
      return;
    }
    const auto is_beside = [](const SurveyedAccess* each) {
      return each->passage == Passage::kBeside;
    };
    if (std::ranges::all_of(accesses, is_beside) && Writes(last.kind)) {
      for (const SurveyedAccess* const access : accesses) {
        if (access->site) placer.Place(*access);
      }
      ir.Before(instruction);
      return privates_.Overwrite(last, accesses.size() == 2 ? accesses[0] : nullptr,
                                 unset.TagOf(instruction, plan));
    }
    const bool fits = last.size != 0 && last.size <= Parcel::kSize;
    Taint carried;
    for (const SurveyedAccess* const access : accesses)
      carried = Transfer(*access, carried, fits ? ParcelType(ir, last.size) : nullptr);
  }

  // Checks the access, stores `written` if it writes, and returns what it reads, as `type`.
  Taint Transfer(const SurveyedAccess& access, Taint written, Type type) {
    const auto as = [&](Taint taint, Type wanted) {
      return taint ? Taint{ir.Reinterpret(taint.shadow, wanted), taint.tag} : taint;
    };
    if (access.passage == Passage::kParcel)
      return as(placer.Place(access, as(written, ParcelType(ir, access.size))), type);
    if (access.site) placer.Place(access);
    if (access.passage != Passage::kBeside) return {};
    ir.Before(access.instruction);
    if (access.length == nullptr && IsAggregate(llvm::TypeOf(DataOf(access)))) {
      if (Writes(access.kind)) privates_.Overwrite(access, nullptr, std::nullopt);
      return {};
    }
    if (!Writes(access.kind)) return privates_.Load(access, type);
    privates_.Store(access, written, type);
    return {};
  }

  void VisitCall(Value call) {
    Value callee = CalleeOf(call);
    if (callee == nullptr) return;
    std::vector<Value> arguments = OperandsOf(call);
    arguments.pop_back();
    const std::string name = NameOf(callee);
    if (IsUsers(callee)) {
      for (size_t i = 0; i < arguments.size(); ++i) Pass(std::to_string(i), arguments[i]);
      ir.After(call);
      if (KindOf(llvm::TypeOf(call)) != TypeKind::kVoid) Take("result", call);
    } else if (name == kReadImageFunction || name == kWriteImageFunction) {
      VisitImageCall(call, name == kReadImageFunction);
    } else if (name.starts_with(kGivePrefix)) {
      const Taint given = taints_.OrZero(arguments[0]);
      llvm::SetOperand(call, 1, given.shadow);
      llvm::SetOperand(call, 2, given.tag);
    } else if (name == "printf" || (name.starts_with(kEnginePrefix) && !plan.manner.is_hls)) {
      for (Value argument : arguments)
        Decide(call, taints_.Of(argument),
               name == "printf" ? UndefinedUse::kPrinted : UndefinedUse::kAddress);
    } else if (Value variable = OwnVariableOf(call)) {
      // The library converts into it or out of it, or leaves a second result there.
      const Taint held = in_own_variables_[variable];
      if (KindOf(llvm::TypeOf(call)) != TypeKind::kVoid)
        taints_.Set(call, taints_.Merge({taints_.Derive(call), held}, llvm::TypeOf(call)));
      in_own_variables_[variable] = KindOf(llvm::TypeOf(call)) == TypeKind::kVoid
                                        ? taints_.Of(arguments[0])
                                        : taints_.Of(call);
    } else if (KindOf(llvm::TypeOf(call)) != TypeKind::kVoid && !name.starts_with(kEnginePrefix)) {
      taints_.Set(call, taints_.Derive(call));
    }
  }

  // The result of a collective function is also in doubt if the index is.
  void VisitTaken(Value result) {
    Value take = llvm::GetOperand(result, 0);
    Taint index = taints_.Of(llvm::GetOperand(take, 0));
    if (index) index.shadow = taints_.Any(index.shadow);
    taints_.Set(result,
                taints_.Merge({index, {ir.Part(take, 1), ir.Part(take, 2)}}, llvm::TypeOf(result)));
  }

  // The engine takes and gives an ImageTaint.
  void VisitImageCall(Value call, bool reads) {
    Value color = OwnVariableOf(call);
    const Taint coordinates = in_own_variables_[llvm::GetOperand(call, reads ? 4 : 3)];
    Decide(call, taints_.WithoutFourthLane(coordinates), UndefinedUse::kAddress);
    Type lanes = llvm::VectorType(ir.Integer(1), 4);
    if (reads) {
      ir.After(call);
      Value bits = ir.Resize(ir.Compute(Opcode::kLShr, call, ir.Int64(32)), ir.Integer(4), false);
      in_own_variables_[color] = {ir.Reinterpret(bits, lanes),
                                  ir.Resize(call, ir.Integer(32), false)};
    } else if (const Taint taint = taints_.Merge({in_own_variables_[color]}, lanes)) {
      Value bits = ir.Resize(ir.Reinterpret(taint.shadow, ir.Integer(4)), ir.Integer(64), false);
      llvm::SetOperand(call, llvm::GetNumArgOperands(call) - 1,
                       ir.Compute(Opcode::kOr, ir.Compute(Opcode::kShl, bits, ir.Int64(32)),
                                  ir.Resize(taint.tag, ir.Integer(64), false)));
    }
  }

  void Decide(Value instruction, Taint taint, UndefinedUse use) {
    // The library copies and normalises values with branches, whether they are used or not.
    if (!taint || IsOfLibrary(instruction)) return;
    ir.Call(CheckFunctions::ForDecision(++decisions_ <= kMostInlinedDecisions), ir.Void(),
            {taints_.Any(taint.shadow), taint.tag, ir.Int32(AddSite(plan, instruction)),
             ir.Int32(static_cast<uint32_t>(use))});
  }

  // Two variables, which one side of a call sets just before the other reads them.
  Taint PassingPlace(const std::string& name, Value value) const {
    Type type = taints_.ShadowType(llvm::TypeOf(value));
    return {ir.OwnGlobal("clrig.passed_shadow." + name + "." + TextOf(type), type),
            ir.OwnGlobal("clrig.passed_tag." + name, ir.Integer(32))};
  }

  void Pass(const std::string& name, Value value) const {
    const Taint place = PassingPlace(name, value);
    const Taint taint = taints_.OrZero(value);
    ir.Store(taint.shadow, place.shadow);
    ir.Store(taint.tag, place.tag);
  }

  void Take(const std::string& name, Value value) {
    const Taint place = PassingPlace(name, value);
    taints_.Set(value, {ir.Load(taints_.ShadowType(llvm::TypeOf(value)), place.shadow),
                        ir.Load(ir.Integer(32), place.tag)});
  }

  void TakeArguments(Value function) {
    ir.Before(llvm::GetFirstInstruction(llvm::GetFirstBasicBlock(function)));
    const std::vector<Value> parameters = ParametersOf(function);
    for (size_t i = 0; i < parameters.size(); ++i) Take(std::to_string(i), parameters[i]);
  }

  Taints taints_;
  PrivateShadows privates_;
  std::unordered_map<Value, std::vector<const SurveyedAccess*>> accesses_;
  std::unordered_map<Value, Taint> in_own_variables_;  // their code has no branches
  std::unordered_map<Value, Block> choices_;
  std::unordered_map<Block, Taint> doubts_;  // as variables
  std::unordered_map<Block, Taint> met_;     // as they were loaded
  size_t decisions_ = 0;
};

}  // namespace

std::vector<Value> InstructionsInFlowOrder(Value function) {
  const Loops loops(function);
  std::vector<Value> instructions;
  for (size_t place = 0; place < loops.reachable; ++place)
    std::ranges::copy(InstructionsOf(loops.blocks[place]), std::back_inserter(instructions));
  return instructions;
}

void FollowUndefinedValues(const FlowContext& context, const std::vector<Value>& instructions,
                           const std::vector<SurveyedAccess>& accesses) {
  Follower(context, accesses).Run(instructions);
}

}  // namespace clrig::internal::helper
