#include "fakes/engine/llvm/helper/instrument/dependence.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "fakes/engine/llvm/helper/compile/accesses.h"

namespace clrig::internal::helper {
namespace {

bool AreAlikeWithin(int depth, Value one, Value other) {
  if (one == other) return true;
  const Opcode opcode = OpcodeOf(one);
  if (depth == 0 || opcode != OpcodeOf(other) || opcode == Opcode::kNone ||
      opcode == Opcode::kPhi || opcode == Opcode::kAlloca)
    return false;
  return std::ranges::equal(OperandsOf(one), OperandsOf(other),
                            [&](Value a, Value b) { return AreAlikeWithin(depth - 1, a, b); });
}

}  // namespace

bool Reaches(Value value, const std::function<bool(Value user)>& passes,
             const std::function<bool(Value user, Value used)>& is_meant) {
  std::unordered_set<Value> seen = {value};
  for (std::vector<Value> pending = {value}; !pending.empty();) {
    Value used = pending.back();
    pending.pop_back();
    for (Value user : UsersOf(used)) {
      if (is_meant(user, used)) return true;
      const Opcode opcode = OpcodeOf(user);
      Value next = user;
      if (opcode == Opcode::kStore) {
        next = WithoutSteps(llvm::GetOperand(user, 1));
        if (OpcodeOf(next) != Opcode::kAlloca) continue;
      } else if (const bool is_in_variable = OpcodeOf(WithoutSteps(used)) == Opcode::kAlloca;
                 !is_in_variable && !passes(user)) {
        continue;
      }
      if (seen.insert(next).second) pending.push_back(next);
    }
    // Only what lies near can be part of an idiom.
    constexpr size_t kMostSeen = 256;
    if (seen.size() > kMostSeen) break;
  }
  return false;
}

bool ComesFrom(Value value, const std::function<bool(Value source)>& is_meant) {
  constexpr size_t kMostSources = 64;
  std::vector<Value> sources = {value};
  for (size_t i = 0; i < std::min(sources.size(), kMostSources); ++i) {
    Value source = sources[i];
    if (llvm::IsAInstruction(source) == nullptr) continue;
    if (is_meant(source)) return true;
    if (OpcodeOf(source) == Opcode::kLoad) continue;
    for (Value operand : OperandsOf(source)) {
      if (std::ranges::count(sources, operand) == 0) sources.push_back(operand);
    }
  }
  return false;
}

bool AreAlike(Value one, Value other) {
  constexpr int kMostDepth = 6;
  return AreAlikeWithin(kMostDepth, one, other);
}

}  // namespace clrig::internal::helper
