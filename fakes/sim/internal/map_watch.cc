#include "clrig/fakes/sim/internal/map_watch.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "clrig/fakes/report/internal/rules.h"

namespace clrig::internal::sim {
namespace {

MapWatch::Command CommandOf(const Event& command) {
  return {command.work->site, command.queue->raw()};
}

}  // namespace

bool MayWaitForUserEvent(const Event& command) {
  constexpr size_t kMostSteps = 256;
  std::vector<const Event*> stack = {&command};
  for (size_t steps = 0; !stack.empty();) {
    const Event::Work* const work = stack.back()->work.get();
    stack.pop_back();
    if (work == nullptr) continue;
    steps += work->prerequisites.size();
    if (work->unmet_user_events > 0 || steps > kMostSteps) return true;
    for (const auto& prerequisite : work->prerequisites) stack.push_back(prerequisite.get());
  }
  return false;
}

MapWatch::MapWatch(std::weak_ptr<Observer> observer, Storage& pages, const void* handle,
                   Finding::Bytes bytes, bool guarded)
    : subject_{std::move(observer), handle, bytes} {
  if (guarded) guard_.emplace(pages.pages());
}

MapWatch::MapWatch(std::weak_ptr<Observer> observer, Storage& svm)
    : subject_{std::move(observer), svm.data(), std::nullopt, svm.created},
      guard_(std::in_place, svm.pages()) {
  Update();
}

std::shared_ptr<MapWatch::Map> MapWatch::BeginMap(const void* pointer, const Event& command,
                                                  bool blocking) {
  maps_.push_back(std::make_shared<Map>(Map{pointer, CommandOf(command)}));
  if (!blocking) Update();
  return maps_.back();
}

std::shared_ptr<MapWatch::Map> MapWatch::BeginUnmap(const void* pointer, const Event& command) {
  // Of several maps at one pointer, the choice that leaves the region open for longest.
  std::shared_ptr<Map> chosen;
  for (const auto& map : std::views::reverse(maps_)) {
    if (map->pointer == pointer && !map->has_unmap &&
        (!chosen || (chosen->has_run && !map->has_run)))
      chosen = map;
  }
  if (!chosen) return nullptr;
  chosen->has_unmap = true;
  chosen->unmap = CommandOf(command);
  ++pending_unmaps_;
  return chosen;
}

void MapWatch::MapRan(Map& map) {
  map.has_run = true;
  Update();
}

void MapWatch::MapFailed(const std::shared_ptr<Map>& map) {
  maps_.remove(map);
  Update();
}

void MapWatch::UnmapSubmitted(const std::shared_ptr<Map>& map, const Event& command) {
  if (!MayWaitForUserEvent(command)) End(map);
}

void MapWatch::UnmapRan(const std::shared_ptr<Map>& map) {
  --pending_unmaps_;
  End(map);
}

void MapWatch::End(const std::shared_ptr<Map>& map) {
  if (maps_.remove(map) > 0) last_ended_ = *map;
  Update();
}

void MapWatch::Update() {
  if (!guard_) return;
  if (std::ranges::any_of(maps_, &Map::has_run)) return guard_->Open();
  const bool is_early = !maps_.empty();
  guard_->Close(
      [subject = subject_, is_early, map = is_early ? *maps_.front() : last_ended_](
          Finding::Call culprit, size_t offset) {
        if (const std::shared_ptr<Observer> observer = subject.observer.lock())
          observer->Found(subject.Blame(map, is_early, *observer, std::move(culprit), offset));
      },
      /*for_good=*/subject_.bytes && IsIdle());
}

Finding MapWatch::Subject::Blame(const std::optional<Map>& map, bool is_early, Observer& to,
                                 Finding::Call culprit, size_t offset) const {
  using report::NewFinding;
  using report::Rule;
  Finding finding;
  if (is_early) {
    finding = NewFinding(Rule::kMapNotWaited, Severity::kError,
                         "the host uses a region before its non-blocking map is complete");
    finding.fix = "wait for the map's event first, or make the map blocking";
  } else if (bytes) {
    finding = NewFinding(Rule::kUseAfterUnmap, Severity::kError,
                         "a mapped pointer is used after its unmap");
    finding.fix = "finish with the pointer before the unmap, or map again and use the new pointer";
  } else {
    finding = NewFinding(Rule::kSvmNotMapped, Severity::kError,
                         "the host uses coarse-grained SVM that is not mapped");
    finding.fix = "put the access between a blocking clEnqueueSVMMap and clEnqueueSVMUnmap";
  }
  finding.objects = {{to.NameOf(handle), bytes.value_or(Finding::Bytes{offset, offset + 1})}};
  finding.calls = {std::move(culprit)};
  if (!map) {
    if (created.serial != 0) finding.calls.push_back(created.As("allocated by"));
    return finding;
  }
  finding.calls.push_back(map->map.site.As("mapped by", to.NameOf(map->map.queue)));
  if (!is_early)
    finding.calls.push_back(map->unmap.site.As("unmapped by", to.NameOf(map->unmap.queue)));
  return finding;
}

}  // namespace clrig::internal::sim
