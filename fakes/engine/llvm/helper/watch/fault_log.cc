#include "fakes/engine/llvm/helper/watch/fault_log.h"

#include <algorithm>
#include <utility>

namespace clrig::internal::helper {

uint64_t GroupsAlong(const LaunchRequest& request, size_t dimension) {
  if (dimension >= request.dimensions) return 1;
  return (request.global[dimension] - 1) / request.local[dimension] + 1;
}

Ids GroupWithNumber(const LaunchRequest& request, uint64_t number) {
  Ids group{};
  for (size_t i = 0; i < group.size(); number /= GroupsAlong(request, i++))
    group[i] = number % GroupsAlong(request, i);
  return group;
}

Ids WorkItemOf(const LaunchRequest& request, const Ids& group, uint64_t index) {
  Ids item{};
  for (size_t i = 0; i < request.dimensions; ++i) {
    const uint64_t before = group[i] * request.local[i];
    const uint64_t width = std::min(request.local[i], request.global[i] - before);
    item[i] = request.offset[i] + before + index % width;
    index /= width;
  }
  return item;
}

void FaultLog::Clear() {
  faults_.clear();
  noted_.clear();
}

std::vector<SourceLine> FaultLog::LinesAt(uint32_t site) const {
  const std::vector<Site>& sites = scene_.plan->sites;
  if (site >= sites.size()) return {};
  const bool has_caller = sites[site].lines.empty() && scene_.state->caller != 0;
  return sites[has_caller ? scene_.state->caller : site].lines;
}

Ids FaultLog::Group() const {
  const State::Table& group = scene_.state->group_id;
  return {group[0], group[1], group[2]};
}

Ids FaultLog::WorkItem(uint64_t index) const { return WorkItemOf(*scene_.request, Group(), index); }

SeenFault* FaultLog::Note(SeenFault::Kind kind, bool is_mild, const Touch& touch,
                          const std::array<int64_t, 3>& details) {
  noted_.resize(scene_.plan->sites.size());
  const uint32_t bit = 1U << (static_cast<unsigned>(kind) * 2 + (is_mild ? 1 : 0));
  if ((noted_[touch.place.site] & bit) != 0) return nullptr;
  noted_[touch.place.site] |= bit;
  return &Add(kind, is_mild, touch, details);
}

SeenFault* FaultLog::Note(SeenFault::Kind kind, bool is_mild, uint32_t site, uint64_t index,
                          const std::array<int64_t, 3>& details) {
  if (!scene_.sees_all) return nullptr;
  const Place place{site, index - scene_.state->row_start};
  return Note(kind, is_mild, {Access::kRead, Bounds::kNoObject, 0, 0, place}, details);
}

SeenFault& FaultLog::Add(SeenFault::Kind kind, bool is_mild, const Touch& touch,
                         const std::array<int64_t, 3>& details) {
  const Site& site = scene_.SiteOf(touch);
  SeenFault fault{.kind = kind,
                  .is_mild = is_mild,
                  .access = touch.access,
                  .offset = static_cast<int64_t>(touch.offset),
                  .size = touch.size,
                  .element_size = site.element_size,
                  .details = details,
                  .lines = LinesAt(touch.place.site),
                  .work_item = WorkItem(scene_.IndexOf(touch.place)),
                  .group = Group(),
                  .is_copy = site.sharing.is_copy};
  if (touch.object < Bounds::kFirstVariable) fault.argument = touch.object;
  if (const Variable* const variable = scene_.VariableOf(touch.object)) fault.variable = *variable;
  return faults_.emplace_back(std::move(fault));
}

}  // namespace clrig::internal::helper
