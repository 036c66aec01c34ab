#include "fakes/check/rules/map_overruns.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fakes/check/rules/host_pointers.h"
#include "fakes/check/rules/mappings.h"
#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {
namespace {

constexpr const char* kOverrunFix =
    "map all that is used; the size is in bytes, and the pointer already includes the offset";

// An image's region has whole pitches.
Range PaddedRangeOf(const Rect& rect) {
  return {rect.offset, std::max({rect.End(), rect.offset + rect.row_step * rect.rows,
                                 rect.offset + rect.slice_step * rect.slices})};
}

std::optional<uint64_t> ChecksumAround(Range region, Range all) {
  uint64_t sum = 0;
  for (const Rect& side : {Rect::Run(all.begin, region.begin - all.begin),
                           Rect::Run(region.end, all.end - region.end)}) {
    const std::optional<uint64_t> checksum = side.width == 0 ? 0 : ChecksumOf(side);
    if (!checksum) return std::nullopt;
    sum = 3 * sum + *checksum;
  }
  return sum;
}

// Whether each other command on the object's family is complete, or has run before this one.
bool IsAloneOnItsMemory(const Access& access) {
  const Command& command = *access.command;
  return std::ranges::all_of(access.memory->Root().users.Pending(), [&](const CommandPtr& user) {
    const bool is_in_order =
        (user->queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    return user->IsKnownComplete() || (is_in_order && user->queue == command.queue);
  });
}

}  // namespace

void CheckOverrun(Range addresses, const OpenMappings& open, Reporter& reporter) {
  std::vector<const Mapping*> met;
  open.ForEach(addresses, [&](const std::shared_ptr<Mapping>& mapping) {
    met.push_back(mapping.get());
    return !PaddedRangeOf(mapping->host).Contains(addresses);
  });
  if (met.empty()) return;
  // Regions may adjoin, where a device maps in place.
  std::ranges::sort(met, {}, [](const Mapping* mapping) { return mapping->host.offset; });
  size_t covered = addresses.begin;
  for (const Mapping* mapping : met) {
    if (mapping->host.offset <= covered)
      covered = std::max(covered, PaddedRangeOf(mapping->host).end);
  }
  const Mapping& mapping = *met.front();
  // Memory of the host's own need not have been reached through the mapping.
  if (covered >= addresses.end || (mapping.backing && addresses.begin < mapping.host.offset))
    return;
  const Site site = report::CallScope::Current();
  reporter.Report(
      {Rule::kMapOverrun, mapping.backing ? Severity::kWarning : Severity::kError, site.stack.id(),
       mapping.site.stack.id()},
      [&](Finding& finding) {
        const auto from_start = [&mapping](size_t address) {
          return std::to_string(static_cast<ptrdiff_t>(address - mapping.host.offset));
        };
        finding.message = std::string(site.function) + " uses bytes " +
                          from_start(addresses.begin) + ".." + from_start(addresses.end) +
                          " of a mapped region of size " + from_start(mapping.host.End());
        finding.objects = {ObjectOf(mapping)};
        finding.calls = {site.As("used by"), mapping.site.As("mapped by", mapping.queue)};
        finding.fix = kOverrunFix;
      });
}

void SurroundingsWatch::Begin(const Command& map) {
  constexpr size_t kLeastReach = 4096;
  Mapping& mapping = *map.mapping;
  const Range region = RangeOf(mapping.host);
  if (!mapping.watches_surroundings || !mapping.backing || !mapping.backing->Contains(region) ||
      map.accesses.empty() || !IsAloneOnItsMemory(map.accesses.front()))
    return;
  Range all = *mapping.backing;
  if (const size_t cost = all.size() - region.size(); cost <= budget_) {
    budget_ -= cost;
  } else {
    // A change further away is still named once a command reads it.
    const size_t reach = std::max(kLeastReach, region.size());
    all = {region.begin - std::min(reach, region.begin - all.begin),
           region.end + std::min(reach, all.end - region.end)};
  }
  const std::optional<uint64_t> checksum = ChecksumAround(region, all);
  if (!checksum) return;
  Watched& watched = watched_[&mapping];
  watched = {&mapping, map.accesses.front().memory->Root().host_pointer, all, *checksum,
             index_.Insert(all, &watched)};
}

void SurroundingsWatch::Check(Mapping& mapping) {
  const auto found = watched_.find(&mapping);
  if (found == watched_.end()) return;
  const Watched& watched = found->second;
  if (ChecksumAround(RangeOf(mapping.host), watched.addresses).value_or(watched.checksum) ==
      watched.checksum)
    return;
  watched.owner->unsent_change = reporter_.Report(
      {Rule::kMapOverrun, Severity::kWarning, mapping.site.stack.id(), 0, Due::kAtEnd},
      [&](Finding& finding) {
        finding.message = "the host wrote beside the mapped region of " + mapping.name +
                          ", so the change may not reach the device";
        finding.objects = {ObjectOf(mapping)};
        finding.calls = {mapping.site.As("mapped by", mapping.queue),
                         report::CallScope::Current().As("unmapped by")};
        finding.fix = kOverrunFix;
      });
}

void SurroundingsWatch::Stop(Mapping& mapping) {
  if (!std::exchange(mapping.watches_surroundings, false)) return;
  if (const auto watched = watched_.extract(&mapping)) index_.Erase(watched.mapped().place);
}

void SurroundingsWatch::Stop(Range addresses) {
  std::vector<Mapping*> met;
  index_.ForEach(addresses, [&](const Watched* watched) {
    if (!RangeOf(watched->mapping->host).Contains(addresses)) met.push_back(watched->mapping);
    return true;
  });
  for (Mapping* mapping : met) Stop(*mapping);
}

void SurroundingsWatch::Sent(const Memory& root) {
  if (const auto ticket = std::exchange(root.host_pointer->unsent_change, std::nullopt))
    reporter_.Add(*ticket, -1);
}

}  // namespace clrig::internal::check
