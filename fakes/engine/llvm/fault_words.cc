#include "fakes/engine/llvm/fault_words.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "fakes/engine/llvm/access_words.h"
#include "fakes/engine/llvm/fault_scene.h"
#include "fakes/engine/llvm/group_call_words.h"
#include "fakes/engine/llvm/hls_words.h"
#include "fakes/engine/llvm/race_words.h"

namespace clrig::internal::engine {
namespace {

using helper::SeenFault;

KernelFault DescribeFault(const FaultScene& scene) {
  switch (scene.seen().kind) {
    case SeenFault::Kind::kRace:
      return DescribeRace(scene);
    case SeenFault::Kind::kDivergence:
      return DescribeDivergence(scene);
    case SeenFault::Kind::kCopyNotWaited:
      return DescribeCopyNotWaited(scene);
    case SeenFault::Kind::kUnknownEvent:
      return DescribeUnknownEvent(scene);
    case SeenFault::Kind::kStreamBlocked:
      return DescribeBlockedStream(scene);
    case SeenFault::Kind::kAborted:
      return DescribeAbort(scene);
    default:
      return DescribeAccess(scene);
  }
}

auto InnermostOf(std::span<const helper::SourceLine> lines) {
  const helper::SourceLine line = lines.empty() ? helper::SourceLine() : lines.front();
  return std::tuple(line.unit, line.file, line.line);
}

// What tells one finding from another. It does not matter which of two lines came first.
auto KeyOf(const SeenFault& fault, const Launch& launch) {
  const auto line = InnermostOf(fault.lines);
  const auto other_line = fault.other ? InnermostOf(fault.other->lines) : line;
  const bool is_index = fault.kind == SeenFault::Kind::kBadIndex;
  std::optional<uint64_t> argument = fault.argument;
  if (fault.kind == SeenFault::Kind::kAliased)
    argument = std::min<uint64_t>(*argument, fault.details[0]);
  if (fault.kind == SeenFault::Kind::kRace && argument)
    argument = RacingArguments(fault, launch).front();
  return std::tuple(is_index ? SeenFault::Kind::kOutside : fault.kind, std::min(line, other_line),
                    std::max(line, other_line), argument,
                    fault.variable ? fault.variable->name : "");
}

int GravityOf(const SeenFault& fault) {
  const bool is_worse = fault.kind == SeenFault::Kind::kDivergence
                            ? fault.details[2] != 0
                            : fault.kind != SeenFault::Kind::kRace && Writes(fault.access);
  return (fault.is_mild ? 0 : 2) + (is_worse ? 1 : 0);
}

}  // namespace

std::vector<KernelFault> DescribeFaults(std::span<const SeenFault> seen, const Launch& launch,
                                        SourceLines& lines) {
  std::vector<const SeenFault*> chosen;
  std::map<decltype(KeyOf(seen[0], launch)), size_t> places;
  for (const SeenFault& fault : seen) {
    const auto [place, is_new] = places.try_emplace(KeyOf(fault, launch), chosen.size());
    if (is_new) chosen.push_back(&fault);
    if (GravityOf(fault) > GravityOf(*chosen[place->second])) chosen[place->second] = &fault;
  }
  std::vector<KernelFault> faults;
  faults.reserve(chosen.size());
  for (const SeenFault* const each : chosen)
    faults.push_back(DescribeFault(FaultScene(*each, launch, lines)));
  if (!launch.request)
    std::erase_if(faults, [](const KernelFault& each) { return !each.fails_launch; });
  return faults;
}

}  // namespace clrig::internal::engine
