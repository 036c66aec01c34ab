#include "fakes/engine/llvm/helper/instrument/loops.h"

#include <algorithm>
#include <unordered_set>
#include <utility>
#include <vector>

namespace clrig::internal::helper {
namespace {

// Those that can run, each before its successors unless they begin a loop.
std::vector<Block> ReversePostorder(Value function) {
  std::vector<Block> finished;
  Block start = llvm::GetFirstBasicBlock(function);
  std::unordered_set<Block> seen = {start};
  std::vector<std::pair<Block, std::vector<Block>>> path = {{start, SuccessorsOf(start)}};
  while (!path.empty()) {
    auto& [block, rest] = path.back();
    if (rest.empty()) {
      finished.push_back(block);
      path.pop_back();
      continue;
    }
    Block next = rest.back();
    rest.pop_back();
    if (seen.insert(next).second) path.emplace_back(next, SuccessorsOf(next));
  }
  std::ranges::reverse(finished);
  return finished;
}

// Sorts each block by the heads of the loops that it is in, and then by its own place.
std::vector<Block> WithLoopsTogether(const std::vector<Block>& blocks) {
  std::unordered_map<Block, size_t> places;
  for (Block block : blocks) places.emplace(block, places.size());
  std::vector<std::vector<size_t>> predecessors(blocks.size());
  for (size_t i = 0; i < blocks.size(); ++i) {
    for (Block next : SuccessorsOf(blocks[i])) predecessors[places[next]].push_back(i);
  }
  std::vector<std::vector<size_t>> keys(blocks.size());
  for (size_t head = 0; head < blocks.size(); ++head) {
    keys[head].push_back(head);
    for (std::vector<size_t> pending = predecessors[head]; !pending.empty();) {
      const size_t place = pending.back();
      pending.pop_back();
      if (place < head || (!keys[place].empty() && keys[place].back() == head)) continue;
      keys[place].push_back(head);
      pending.insert(pending.end(), predecessors[place].begin(), predecessors[place].end());
    }
  }
  std::ranges::sort(keys);
  std::vector<Block> sorted;
  sorted.reserve(keys.size());
  for (const std::vector<size_t>& key : keys) sorted.push_back(blocks[key.back()]);
  return sorted;
}

}  // namespace

Loops::Loops(Value function)
    : blocks(WithLoopsTogether(ReversePostorder(function))), reachable(blocks.size()) {
  std::vector<size_t> ends(reachable);
  for (size_t i = 0; i < reachable; ++i) {
    places[blocks[i]] = i;
    for (Block next : SuccessorsOf(blocks[i])) {
      if (places.contains(next)) ends[places[next]] = i + 1;
    }
  }
  std::vector<Loop> open;
  for (size_t i = 0; i < reachable; ++i) {
    std::erase_if(open, [&](const Loop& loop) { return loop.end == i; });
    if (ends[i] != 0) open.push_back({i, ends[i]});
    around.push_back(open);
  }
  for (Block block : BlocksOf(function)) {
    if (places.try_emplace(block, blocks.size()).second) blocks.push_back(block);
  }
  around.resize(blocks.size());
}

bool Loops::MaySkip(Loop loop, Loop held) const {
  for (size_t place = loop.head; place < held.head; ++place) {
    for (Block next : SuccessorsOf(blocks[place])) {
      const size_t target = places.at(next);
      if (target == loop.head || (target >= held.end && target < loop.end)) return true;
    }
  }
  return false;
}

}  // namespace clrig::internal::helper
