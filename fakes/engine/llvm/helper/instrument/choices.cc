#include "fakes/engine/llvm/helper/instrument/choices.h"

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_set>

#include "fakes/engine/llvm/helper/compile/accesses.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/instrument/loops.h"

namespace clrig::internal::helper {
namespace {

constexpr size_t kMostBlocks = 64;

bool IsNamed(Block block, std::initializer_list<std::string_view> prefixes) {
  const std::string name = NameOf(llvm::BasicBlockAsValue(block));
  return std::ranges::any_of(prefixes,
                             [&](std::string_view each) { return name.starts_with(each); });
}

std::unordered_set<Block> BlocksWithEffects(Value function) {
  std::unordered_set<Block> blocks;
  for (const MemoryAccess& access : AccessesIn(function)) {
    if (access.kind != Access::kRead && !IsOwn(WithoutSteps(access.pointer())))
      blocks.insert(llvm::GetInstructionParent(access.instruction));
  }
  for (Value instruction : InstructionsOf(function)) {
    Value callee = CalleeOf(instruction);
    if (OpcodeOf(instruction) == Opcode::kRet || IsStop(instruction) ||
        (callee != nullptr &&
         (IsUsers(callee) || NameOf(callee) == "printf" || NameOf(callee) == kWriteImageFunction)))
      blocks.insert(llvm::GetInstructionParent(instruction));
  }
  return blocks;
}

// The place at which all ways from that block meet, if they only compute on the way.
std::optional<size_t> MeetingAfter(size_t start, const Loops& loops,
                                   const std::unordered_set<Block>& with_effects) {
  size_t furthest = 0;
  bool is_expression = false;
  for (size_t place = start; place < start + kMostBlocks; ++place) {
    if (place != start && place == furthest)
      return is_expression ? std::optional(place) : std::nullopt;
    Block block = loops.blocks[place];
    if (place != start) {
      if (with_effects.contains(block) || IsNamed(block, {"if.", "sw."})) break;
      is_expression |= IsNamed(block, {"cond.true", "land.rhs", "lor.rhs"});
    }
    for (Block next : SuccessorsOf(block)) {
      if (loops.places.at(next) <= place) return std::nullopt;
      furthest = std::max(furthest, loops.places.at(next));
    }
  }
  return std::nullopt;
}

}  // namespace

std::unordered_map<Value, Block> FindChoices(Value function) {
  const Loops loops(function);
  const std::unordered_set<Block> with_effects = BlocksWithEffects(function);
  std::unordered_map<Value, Block> choices;
  for (size_t place = 0; place < loops.reachable; ++place) {
    Value branch = llvm::GetBasicBlockTerminator(loops.blocks[place]);
    if (OpcodeOf(branch) != Opcode::kBranch || llvm::GetNumSuccessors(branch) != 2) continue;
    if (const std::optional<size_t> meeting = MeetingAfter(place, loops, with_effects))
      choices[branch] = loops.blocks[*meeting];
  }
  return choices;
}

}  // namespace clrig::internal::helper
