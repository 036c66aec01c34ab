#include "fakes/engine/llvm/helper/compile/checks.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <iterator>
#include <numeric>

#include "fakes/engine/llvm/helper/compile/accesses.h"
#include "fakes/engine/llvm/helper/compile/check_functions.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/compile/origins.h"
#include "fakes/engine/llvm/helper/compile/work.h"

namespace clrig::internal::helper {
namespace {

// A check that is inlined runs up to twice as fast as one that is called, and takes ten times as
// long to compile. The deepest loops come first.
constexpr size_t kMostInlinedChecks = 150;

// Innermost first, through the calls that were inlined.
std::vector<SourceLine> LinesOf(Value instruction) {
  std::vector<SourceLine> lines;
  for (llvm::Metadata at = llvm::InstructionGetDebugLoc(instruction); at != nullptr;
       at = llvm::DILocationGetInlinedAt(at)) {
    llvm::Metadata file = llvm::DIScopeGetFile(llvm::DILocationGetScope(at));
    SourceLine line{.line = llvm::DILocationGetLine(at)};
    if (file == nullptr || line.line == 0) continue;
    unsigned size = 0;
    const char* text = llvm::DIFileGetFilename(file, &size);
    line.file.assign(text, size);
    text = llvm::DIFileGetDirectory(file, &size);
    std::from_chars(text, text + size, line.unit);
    lines.push_back(std::move(line));
  }
  return lines;
}

// The size of what `p[i]` counts.
uint64_t ElementSize(const MemoryAccess& access) {
  uint64_t size = access.size;
  for (Value at = access.pointer(); SourceOf(at) != nullptr; at = SourceOf(at)) {
    if (OpcodeOf(at) == Opcode::kElementPointer) size = SizeOf(llvm::GetGEPSourceElementType(at));
  }
  return std::max<uint64_t>(size, 1);
}

bool MayBeGlobal(Value pointer) {
  return SpaceOf(pointer) != AddressSpace::kPrivate && SpaceOf(pointer) != AddressSpace::kLocal;
}

// The optimiser may assume neither that a pointer is inside its object, nor that it is aligned.
void DropAssumptions(const MemoryAccess& access) {
  if (OpcodeOf(access.instruction) == Opcode::kCall) {
    if (llvm::IsAMemIntrinsic(access.instruction) != nullptr)
      llvm::RemoveCallSiteEnumAttribute(access.instruction, access.operand + 1,
                                        AttributeKind("align"));
  } else if (access.kind == Access::kRead || access.kind == Access::kWrite) {
    llvm::SetAlignment(access.instruction, 1);
  }
}

void DropAssumptions(Value instruction) {
  if (OpcodeOf(instruction) != Opcode::kElementPointer) return;
  llvm::SetIsInBounds(instruction, 0);
  if (llvm::GEPSetNoWrapFlags.Exists()) llvm::GEPSetNoWrapFlags(instruction, 0);
}

// The private variables with an access that is sure to be wrong, or that may have one through a
// pointer that is stored or chosen.
std::vector<Value> DoubtfulVariables(Value function) {
  std::vector<Value> variables;
  for (const MemoryAccess& access : AccessesIn(function)) {
    const std::optional<FixedPlace> place = FixedPlaceOf(access);
    if (place && !place->is_sound) variables.push_back(place->variable);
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

class Instrumenter {
 public:
  Instrumenter(const Ir& ir, Value item, const std::vector<Value>& globals, Checks checks,
               Plan& plan)
      : ir_(ir), item_(item), checks_(checks), plan_(plan), origins_(ir, item, globals, plan) {}

  std::string Run() {
    std::vector<Value> instructions;
    for (Value function : UsersFunctions(ir_)) {
      std::ranges::copy(InstructionsOf(function), std::back_inserter(instructions));
      Survey(function);
    }
    origins_.FollowEscapes(instructions);
    std::ranges::sort(wanted_, std::less<>(),
                      [](const Wanted& each) { return std::pair(-each.depth, each.site); });
    for (size_t i = 0; i < wanted_.size(); ++i) Check(wanted_[i], i < kMostInlinedChecks);
    uint64_t alignment = 1;
    for (const Site& site : plan_.sites) alignment = std::max(alignment, site.alignment);
    origins_.AlignVariables(std::min<unsigned>(alignment, kMostAlignment));
    return functions_.Text(plan_.mark_shift);
  }

 private:
  struct Wanted {
    MemoryAccess access;
    uint32_t site;
    int depth;
  };

  uint32_t AddSite(Site site) {
    plan_.sites.push_back(std::move(site));
    return static_cast<uint32_t>(plan_.sites.size() - 1);
  }

  void Survey(Value function) {
    for (Value instruction : InstructionsOf(function)) {
      DropAssumptions(instruction);
      Value callee = CalleeOf(instruction);
      if (callee != nullptr && IsMarked(callee, kTakesSite))
        llvm::SetOperand(instruction, 0, ir_.Int32(AddSite({.lines = LinesOf(instruction)})));
    }
    const std::unordered_map<Block, int> depths = LoopDepths(function);
    for (const MemoryAccess& access : AccessesIn(function)) {
      DropAssumptions(access);
      const std::optional<FixedPlace> place = FixedPlaceOf(access);
      // The second is the copy that each work-item gets of a struct argument.
      if ((place && place->is_sound) ||
          (origins_.ParameterOf(origins_.RootOf(access.pointer())) >= 0 &&
           SpaceOf(access.pointer()) == AddressSpace::kPrivate))
        continue;
      const uint32_t site = AddSite(
          {access.kind, access.alignment, ElementSize(access), LinesOf(access.instruction)});
      const int depth = depths.at(llvm::GetInstructionParent(access.instruction));
      wanted_.push_back({access, site, function == item_ ? depth : depth + 1});
      if (MayReachArgument(access)) NoteGlobalAccess(access);
    }
  }

  bool MayReachArgument(const MemoryAccess& access) {
    Value root = origins_.RootOf(access.pointer());
    return MayBeGlobal(access.pointer()) && (root == nullptr || VariableType(root) == nullptr);
  }

  void NoteGlobalAccess(const MemoryAccess& access) {
    const uint64_t granule = access.size == 0 ? 1 : std::gcd(access.size, access.alignment);
    plan_.mark_shift = std::min<uint32_t>(plan_.mark_shift, std::countr_zero(granule));
    if (const int parameter = origins_.ParameterOf(origins_.RootOf(access.pointer()));
        parameter >= 0) {
      plan_.accesses.at(parameter) |= BitOf(access.kind);
    } else {
      for (uint32_t& accesses : plan_.accesses) accesses |= BitOf(access.kind);
    }
  }

  void Check(const Wanted& wanted, bool is_inlined) {
    const MemoryAccess& access = wanted.access;
    Value pointer = access.pointer();
    const Origin origin = origins_.In(FunctionOf(access.instruction), pointer);
    CheckShape shape{SpaceOf(pointer),         access.kind, access.size, access.alignment,
                     CheckShape::Marks::kNone, is_inlined};
    if (checks_ == Checks::kBoundsAndMarks && MayReachArgument(access)) {
      const bool is_argument = origins_.ParameterOf(origins_.RootOf(pointer)) >= 0;
      shape.marks = is_argument ? CheckShape::Marks::kAlways : CheckShape::Marks::kIfWanted;
    }
    ir_.Before(access.instruction);
    CheckIndices(pointer, origin, wanted.site, is_inlined);
    std::vector<Value> arguments = {pointer, origin.base, origin.bounds, ir_.Int32(wanted.site)};
    if (access.size == 0)
      arguments.push_back(
          llvm::BuildIntCast2(ir_.builder(), access.length, ir_.Integer(64), 0, ""));
    llvm::SetOperand(access.instruction, access.operand,
                     ir_.Call(functions_.ForAccess(shape), llvm::TypeOf(pointer), arguments));
  }

  // In `a[i][j]` or `s.a[j]`, a wrong `j` may stay inside the object. Past arithmetic on a pointer,
  // as in `(&a[0][0])[k]`, the arrays before it no longer count.
  void CheckIndices(Value pointer, const Origin& origin, uint32_t site, bool is_inlined) {
    for (Value at = pointer;
         llvm::IsAInstruction(at) != nullptr && OpcodeOf(at) == Opcode::kElementPointer;
         at = SourceOf(at)) {
      const std::vector<IndexStep> steps = StepsOf(at);
      for (const auto& [index, container] : steps) {
        if (container == nullptr || KindOf(container) != TypeKind::kArray ||
            container == VariableType(SourceOf(at)))
          continue;
        // An array of one is the old way to end a struct with an array of any length.
        const int64_t length = llvm::GetArrayLength(container);
        if (length <= 1 || IsConstantBelow(index, length)) continue;
        ir_.Call(CheckFunctions::ForIndex(is_inlined), ir_.Void(),
                 {llvm::BuildIntCast2(ir_.builder(), index, ir_.Integer(64), 1, ""),
                  ir_.Int64(static_cast<uint64_t>(length)), ir_.Address(pointer), origin.base,
                  origin.bounds, ir_.Int32(site)});
      }
      if (steps.size() < 2 || !IsConstantBelow(steps[0].index, 1)) break;
    }
  }

  static bool IsConstantBelow(Value index, int64_t limit) {
    return llvm::IsAConstantInt(index) != nullptr && llvm::ConstIntGetSExtValue(index) >= 0 &&
           llvm::ConstIntGetSExtValue(index) < limit;
  }

  const Ir& ir_;
  Value item_;
  const Checks checks_;
  Plan& plan_;
  Origins origins_;
  CheckFunctions functions_;
  std::vector<Wanted> wanted_;
};

}  // namespace

void SplitSoundVariables(const Ir& ir) {
  // Splitting a struct brings to light the accesses through the pointers that were in it.
  constexpr int kMostRounds = 3;
  for (int round = 0; round < kMostRounds; ++round) {
    std::vector<Value> pins;
    for (Value function : UsersFunctions(ir)) {
      for (Value variable : DoubtfulVariables(function)) {
        ir.Before(llvm::GetBasicBlockTerminator(llvm::GetInstructionParent(variable)));
        pins.push_back(ir.Call("clrig.pin", ir.Void(), {variable}));
      }
    }
    ir.RunPasses("function(sroa)");
    for (Value pin : pins) llvm::InstructionEraseFromParent(pin);
    if (pins.empty()) break;
  }
}

std::string AddChecks(const Ir& ir, Value item, const std::vector<Value>& globals, Checks checks,
                      Plan& plan) {
  return Instrumenter(ir, item, globals, checks, plan).Run();
}

}  // namespace clrig::internal::helper
