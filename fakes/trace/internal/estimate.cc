#include "fakes/trace/internal/estimate.h"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <unordered_map>

namespace clrig::internal::trace {
namespace {

constexpr uint64_t kNever = UINT64_MAX;

struct Unmeasured {
  uint64_t latest = kNever;
  uint64_t chain = 1;  // it and the commands after it that have the same bound
  std::vector<size_t> prerequisites;
};

using Commands = std::unordered_map<size_t, Unmeasured>;

void FindLatestEnds(std::span<const Arrow> arrows, const std::vector<Slice>& slices,
                    Commands& commands) {
  for (const Arrow& arrow : std::views::reverse(arrows)) {
    if (arrow.kind == Arrow::Kind::kEnqueues || arrow.kind == Arrow::Kind::kSets) continue;
    const Slice& next = slices[arrow.to];
    uint64_t latest = arrow.kind == Arrow::Kind::kHostWait ? next.end : next.begin;
    uint64_t chain = 1;
    if (const auto later = commands.find(arrow.to); later != commands.end()) {
      later->second.prerequisites.push_back(arrow.from);
      latest = later->second.latest;
      chain += later->second.chain;
    } else if (next.look == Slice::Look::kUnfinished) {
      continue;
    }
    const auto earlier = commands.find(arrow.from);
    if (earlier == commands.end() || latest > earlier->second.latest) continue;
    Unmeasured& command = earlier->second;
    command.chain = latest < command.latest ? chain : std::max(chain, command.chain);
    command.latest = latest;
  }
}

void Place(Slice& slice, const Unmeasured& command, const std::vector<Slice>& slices) {
  uint64_t start = slice.earliest = slice.begin;
  for (const size_t index : command.prerequisites) {
    const Slice& before = slices[index];
    if (before.look == Slice::Look::kUnfinished) continue;
    start = std::max(start, before.end);
    slice.earliest = std::max(slice.earliest, before.latest > 0 ? before.earliest : before.end);
  }
  slice.latest = std::max(command.latest, slice.earliest + Slice::kShortest);
  const uint64_t share = (slice.latest - std::min(start, slice.latest)) / command.chain;
  slice.begin = start + share / 16;
  slice.end = std::max(start + share - share / 16, slice.begin + Slice::kShortest);
  // Only a poll tells how a command ended.
  if (slice.status == kNotSeenToEnd) slice.status = "ended";
  slice.look =
      slice.status.find(':') == std::string::npos ? Slice::Look::kEstimated : Slice::Look::kFailed;
}

}  // namespace

void EstimateTimes(std::span<const Arrow> arrows, std::vector<Slice>& slices,
                   std::vector<size_t>& commands) {
  Commands unmeasured;
  for (const size_t index : commands) unmeasured.try_emplace(index);
  FindLatestEnds(arrows, slices, unmeasured);
  for (const size_t index : commands) {
    if (unmeasured[index].latest != kNever) Place(slices[index], unmeasured[index], slices);
  }
  std::erase_if(commands, [&](size_t index) { return unmeasured[index].latest != kNever; });
}

}  // namespace clrig::internal::trace
