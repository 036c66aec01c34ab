#include "fakes/engine/llvm/helper/compile/coverage.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/hls/library_lines.h"

namespace clrig::internal::helper {
namespace {

// A mark's first operand is its counter. It may go on with a value, a flag and a list, and then
// counts only if the flag tells whether the value is in the list.
constexpr unsigned kFirstListed = 3;

// From version 21, clang makes a kernel a call of a function with this and its name.
constexpr std::string_view kKernelBodyPrefix = "__clang_ocl_kern_imp_";

// Of a branch or a switch with several ways.
Value ConditionOfJump(Value jump) {
  return llvm::IsASwitchInst(jump) != nullptr ? llvm::GetOperand(jump, 0)
                                              : llvm::GetCondition(jump);
}

// Whether it loads or stores one of clang's own variables, which lead out of scopes.
bool ServesAJump(Value instruction) {
  const Opcode opcode = OpcodeOf(instruction);
  if (opcode != Opcode::kLoad && opcode != Opcode::kStore) return false;
  const std::string name = NameOf(llvm::GetOperand(instruction, opcode == Opcode::kLoad ? 0 : 1));
  return name == "cleanup.dest.slot" || (name == "retval" && opcode == Opcode::kLoad);
}

bool IsOnlyANote(Value instruction) {
  Value callee = CalleeOf(instruction);
  const std::string name = callee == nullptr ? "" : NameOf(callee);
  return name.starts_with("llvm.lifetime.") || name.starts_with("llvm.dbg.") ||
         name == kCountFunction || OpcodeOf(instruction) == Opcode::kPhi;
}

class FunctionMarker {
 public:
  FunctionMarker(const Ir& ir, Value mark, uint32_t unit, coverage::ProgramMap& map)
      : ir_(ir), mark_(mark), unit_(unit), map_(map) {}

  void Run(Value function, llvm::Metadata subprogram) && {
    const auto place = PlaceIn(subprogram, llvm::DISubprogramGetLine(subprogram));
    if (!place) return;
    const std::vector<Block> blocks = BlocksOf(function);
    for (Block block : blocks) {
      for (Block next : SuccessorsOf(block)) ways_in_[next].push_back(block);
    }
    function_ = {NameIn(subprogram), *place, CounterOf(blocks.front())};
    AddPart(*place, blocks.front());
    for (Block block : blocks) Visit(block);
    for (const auto& [where, block] : jumps_)
      lines_.try_emplace(where, coverage::Line{where, {}, true});
    for (auto& [where, line] : lines_) {
      if (line.only_jumps) line.counters = {CounterOf(jumps_.at(where))};
      function_.lines.push_back(std::move(line));
    }
    map_.functions.push_back(std::move(function_));
  }

 private:
  std::string NameIn(llvm::Metadata subprogram) const {
    constexpr unsigned kNameOperand = 2;
    Value name = llvm::GetOperand(llvm::MetadataAsValue(ir_.context(), subprogram), kNameOperand);
    unsigned size = 0;
    const char* const text = name == nullptr ? nullptr : llvm::GetMDString(name, &size);
    return text == nullptr ? "unnamed" : std::string(text, size);
  }

  std::optional<coverage::Place> PlaceIn(llvm::Metadata scope, uint32_t line) {
    llvm::Metadata file = llvm::DIScopeGetFile(scope);
    if (file == nullptr || line == 0) return std::nullopt;
    unsigned size = 0;
    const char* const text = llvm::DIFileGetFilename(file, &size);
    const std::string_view name(text, size);
    std::vector<coverage::Source>& sources = map_.sources;
    const auto index = std::ranges::find_if(sources,
                                            [&](const coverage::Source& source) {
                                              return source.unit == unit_ && source.name == name;
                                            }) -
                       sources.begin();
    if (std::cmp_equal(index, sources.size())) sources.push_back({unit_, std::string(name)});
    return coverage::Place{static_cast<uint32_t>(index), line};
  }

  std::optional<coverage::Place> PlaceOf(Value instruction) {
    llvm::Metadata at = llvm::InstructionGetDebugLoc(instruction);
    if (at == nullptr) return std::nullopt;
    return PlaceIn(llvm::DILocationGetScope(at), llvm::DILocationGetLine(at));
  }

  uint32_t AddMark(Value before, std::vector<Value> condition = {}) {
    condition.insert(condition.begin(), ir_.Int32(map_.counters));
    ir_.Before(before);
    ir_.Call(mark_, condition);
    return map_.counters++;
  }

  uint32_t CounterOf(Block block) {
    const auto [entry, is_new] = counters_.try_emplace(block);
    if (!is_new) return entry->second;
    Value first = llvm::GetFirstInstruction(block);
    while (OpcodeOf(first) == Opcode::kPhi || OpcodeOf(first) == Opcode::kAlloca)
      first = llvm::GetNextInstruction(first);
    return entry->second = AddMark(first);
  }

  void AddPart(coverage::Place place, Block block) {
    std::vector<uint32_t>& counters = lines_.try_emplace(place, place).first->second.counters;
    const uint32_t counter = CounterOf(block);
    if (counters.empty() || counters.back() != counter) counters.push_back(counter);
  }

  void Visit(Block block) {
    Value end = llvm::GetBasicBlockTerminator(block);
    // A jump that ends a statement has the statement's last line, whether that has run or not. It
    // comes after the jumps which that line really has, unless it leaves a `for` loop.
    const bool ends_loop = NameOf(llvm::BasicBlockAsValue(block)).starts_with("for.cond.cleanup");
    for (Value instruction : InstructionsOf(block)) {
      const auto place = IsOnlyANote(instruction) ? std::nullopt : PlaceOf(instruction);
      if (!place) continue;
      if (instruction != end && !ServesAJump(instruction)) {
        AddPart(*place, block);
      } else if (!ends_loop) {
        jumps_.try_emplace(*place, block);
      }
    }
    if (llvm::GetNumSuccessors(end) > 1) AddBranch(block, end);
  }

  void AddBranch(Block block, Value jump) {
    Value condition = ConditionOfJump(jump);
    if (llvm::IsAInstruction(condition) == nullptr || ServesAJump(condition)) return;
    Value shown = !IsOnlyANote(condition) && PlaceOf(condition) ? condition : jump;
    const auto place = PlaceOf(shown);
    if (!place) return;
    AddPart(*place, block);

    // As a switch has them: the first way is for the values that lead to no other.
    std::vector<Block> ways = SuccessorsOf(block);
    std::vector<Value> values = {nullptr};
    const bool is_switch = llvm::IsASwitchInst(jump) != nullptr;
    for (unsigned i = 1; i < ways.size(); ++i) {
      values.push_back(!is_switch ? llvm::ConstNull(llvm::TypeOf(condition))
                       : llvm::GetSwitchCaseValue.Exists() ? llvm::GetSwitchCaseValue(jump, i)
                                                           : llvm::GetOperand(jump, 2 * i));
    }
    coverage::Branch branch{*place, llvm::DILocationGetColumn(llvm::InstructionGetDebugLoc(shown))};
    for (auto way = ways.begin(); way != ways.end(); ++way) {
      if (std::find(ways.begin(), way, *way) != way) continue;
      if (std::ranges::all_of(ways_in_[*way], [&](Block from) { return from == block; })) {
        branch.counters.push_back(CounterOf(*way));
        continue;
      }
      const bool is_listed = way != ways.begin();
      std::vector<Value> operands = {condition, ir_.Int32(is_listed ? 1 : 0)};
      for (size_t i = 1; i < ways.size(); ++i) {
        if ((ways[i] == *way) == is_listed) operands.push_back(values[i]);
      }
      branch.counters.push_back(AddMark(jump, std::move(operands)));
    }
    if (is_switch) std::ranges::rotate(branch.counters, branch.counters.begin() + 1);
    if (branch.counters.size() > 1) function_.branches.push_back(std::move(branch));
  }

  const Ir& ir_;
  Value mark_;
  const uint32_t unit_;
  coverage::ProgramMap& map_;

  coverage::Function function_;
  std::unordered_map<Block, std::vector<Block>> ways_in_;
  std::unordered_map<Block, uint32_t> counters_;
  std::map<coverage::Place, coverage::Line> lines_;
  std::map<coverage::Place, Block> jumps_;  // the first of each line
};

// 1 or 0.
Value StepOfMark(const Ir& ir, Value mark) {
  const unsigned operands = llvm::GetNumArgOperands(mark);
  if (operands == 1) return ir.Int64(1);
  Value is_listed = llvm::ConstNull(ir.Integer(1));
  for (unsigned i = kFirstListed; i < operands; ++i) {
    Value is_equal = llvm::BuildICmp(ir.builder(), llvm::Predicate::kEqual,
                                     llvm::GetOperand(mark, 1), llvm::GetOperand(mark, i), "");
    is_listed = ir.Compute(Opcode::kOr, is_listed, is_equal);
  }
  const bool must_be_listed = llvm::ConstIntGetSExtValue(llvm::GetOperand(mark, 2)) != 0;
  return ir.Compute(Opcode::kXor,
                    llvm::BuildIntCast2(ir.builder(), is_listed, ir.Integer(64), 0, ""),
                    ir.Int64(must_be_listed ? 0 : 1));
}

}  // namespace

void MarkForCounting(const Ir& ir, llvm::Module unit, uint32_t number, coverage::ProgramMap& map) {
  Type counter = ir.Integer(32);
  Value mark = llvm::AddFunction(unit, std::string(kCountFunction).c_str(),
                                 llvm::FunctionType(ir.Void(), &counter, 1, /*and more*/ 1));
  ir.Mark(mark, "nounwind");
  for (Value f = llvm::GetFirstFunction(unit); f != nullptr; f = llvm::GetNextFunction(f)) {
    const std::string body = std::string(kKernelBodyPrefix) + NameOf(f);
    if (llvm::IsDeclaration(f) != 0 || llvm::GetNamedFunction(unit, body.c_str()) != nullptr)
      continue;
    if (llvm::Metadata subprogram = llvm::GetSubprogram(f);
        subprogram != nullptr && !IsOfLibrary(subprogram))
      FunctionMarker(ir, mark, number, map).Run(f, subprogram);
  }
}

bool IsCountMark(Value instruction) {
  Value callee = CalleeOf(instruction);
  return callee != nullptr && NameOf(callee) == kCountFunction;
}

void LowerCountMarks(const Ir& ir, Plan& plan) {
  Value function = llvm::GetNamedFunction(ir.module(), std::string(kCountFunction).c_str());
  if (function == nullptr) return;
  std::unordered_map<uint32_t, size_t> slots;
  for (Value mark : UsersOf(function)) {
    const auto counter =
        static_cast<uint32_t>(llvm::ConstIntGetSExtValue(llvm::GetOperand(mark, 0)));
    const auto [slot, is_new] = slots.try_emplace(counter, slots.size());
    if (is_new) plan.counters.push_back(counter);
    ir.Before(mark);
    Value count = ir.Element(ir.Integer(8), ir.Global(kStateSymbol),
                             ir.Int64(CountsOffset(plan) + slot->second * sizeof(uint64_t)));
    Value before = ir.Load(ir.Integer(64), count);
    ir.SetAliasClass(before, {"state"});
    ir.SetAliasClass(ir.Store(ir.Compute(Opcode::kAdd, before, StepOfMark(ir, mark)), count),
                     {"state"});
    llvm::InstructionEraseFromParent(mark);
  }
}

}  // namespace clrig::internal::helper
