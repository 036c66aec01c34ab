#include "fakes/check/rules/map_overruns.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {
namespace {

constexpr size_t kSurroundings = 4096;  // on each side
constexpr const char* kOverrunFix =
    "map all that is used; the size is in bytes, and the pointer already includes the offset";

// An image's region has whole pitches.
Range PaddedRangeOf(const Rect& rect) {
  return {rect.offset, std::max({rect.End(), rect.offset + rect.row_step * rect.rows,
                                 rect.offset + rect.slice_step * rect.slices})};
}

// Of the object's bytes just before and just after the region.
std::optional<uint64_t> ChecksumAround(const Mapping& mapping) {
  const Range region = RangeOf(mapping.host);
  if (!mapping.backing || !mapping.backing->Contains(region)) return std::nullopt;
  const size_t before = std::min(kSurroundings, region.begin - mapping.backing->begin);
  const size_t after = std::min(kSurroundings, mapping.backing->end - region.end);
  uint64_t sum = 0;
  for (const Rect& side :
       {Rect::Run(region.begin - before, before), Rect::Run(region.end, after)}) {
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

void WatchSurroundings(const Command& map) {
  Mapping& mapping = *map.mapping;
  if (mapping.watches_surroundings && std::ranges::all_of(map.accesses, IsAloneOnItsMemory))
    mapping.surroundings = ChecksumAround(mapping);
}

// The simulator cannot guard the host's own memory. The host may have meant to change it directly.
void CheckSurroundings(Mapping& mapping, const char* role, Reporter& reporter) {
  const std::optional<uint64_t> before = std::exchange(mapping.surroundings, std::nullopt);
  if (!before || ChecksumAround(mapping).value_or(*before) == *before) return;
  reporter.Report({Rule::kMapOverrun, Severity::kWarning, mapping.site.stack.id()},
                  [&](Finding& finding) {
                    finding.message = "the host wrote beside the mapped region of " + mapping.name +
                                      ", so the change may not reach the device";
                    finding.objects = {ObjectOf(mapping)};
                    finding.calls = {mapping.site.As("mapped by", mapping.queue),
                                     report::CallScope::Current().As(role)};
                    finding.fix = kOverrunFix;
                  });
}

void StopWatchingSurroundings(Mapping& mapping) {
  mapping.watches_surroundings = false;
  mapping.surroundings.reset();
}

void StopWatchingSurroundings(Range addresses, const OpenMappings& open) {
  const Range near{addresses.begin - std::min(addresses.begin, kSurroundings),
                   addresses.end + std::min(SIZE_MAX - addresses.end, kSurroundings)};
  open.ForEach(near, [addresses](const std::shared_ptr<Mapping>& mapping) {
    if (!RangeOf(mapping->host).Contains(addresses)) StopWatchingSurroundings(*mapping);
    return true;
  });
}

}  // namespace clrig::internal::check
