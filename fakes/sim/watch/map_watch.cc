#include "fakes/sim/watch/map_watch.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>
#include <utility>

#include "clrig/fakes/report/rules.h"

namespace clrig::internal::sim {
namespace {

MapWatch::Command CommandOf(const Event& command) {
  return {command.work->site, command.queue->raw()};
}

PageGuard::Addresses AddressesOf(std::span<const std::byte> bytes) {
  const auto begin = reinterpret_cast<uintptr_t>(bytes.data());
  return {begin, begin + bytes.size()};
}

bool Holds(PageGuard::Addresses addresses, uintptr_t address) {
  return addresses.begin <= address && address < addresses.end;
}

bool WaitsForUserEvent(const Event& command) {
  return command.work && command.work->unmet_user_events > 0;
}

Finding HostError(report::Rule rule, std::string message, std::string fix) {
  Finding finding = report::NewFinding(rule, Severity::kError, std::move(message));
  finding.fix = std::move(fix);
  return finding;
}

void AddCalls(const MapWatch::Map& map, DeviceObserver& to, Finding& finding) {
  finding.calls.push_back(map.map.site.As("mapped by", to.NameOf(map.map.queue)));
  if (map.has_unmap)
    finding.calls.push_back(map.unmap.site.As("unmapped by", to.NameOf(map.unmap.queue)));
}

void ReportUnguarded(DeviceObserver& to, const char* what, const char* fix) {
  Finding finding =
      report::NewFinding(report::Rule::kNotChecked, Severity::kWarning,
                         std::string("the host's loads and stores are not checked for ") + what);
  finding.calls = {report::CallScope::Current().As("noticed in")};
  finding.fix = fix;
  to.Found(std::move(finding));
}

}  // namespace

bool MayWaitForUserEvent(const Event& command) {
  if (WaitsForUserEvent(command)) return true;
  std::unordered_set<Event::Work*> seen;
  for (std::vector<const Event*> stack = {&command}; !stack.empty();) {
    Event::Work* const work = stack.back()->work.get();
    stack.pop_back();
    if (work == nullptr || work->is_past_user_events || !seen.insert(work).second) continue;
    std::shared_ptr<const Event> gated = work->gated.lock();
    for (const auto& prerequisite : work->prerequisites) {
      if (WaitsForUserEvent(*prerequisite)) gated = prerequisite;
      stack.push_back(prerequisite.get());
    }
    if (gated && WaitsForUserEvent(*gated)) {
      command.work->gated = gated;
      return true;
    }
  }
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): each gets the same mark
  for (Event::Work* work : seen) work->is_past_user_events = true;
  return false;
}

MapWatch::MapWatch(std::weak_ptr<DeviceObserver> observer, engine::Storage& region,
                   std::unique_ptr<engine::AddressSlot> slot, const void* handle,
                   Finding::Bytes bytes)
    : subject_{std::move(observer), handle, AddressesOf({region.data(), region.size()}), bytes},
      slot_(std::move(slot)) {
  if (slot_) {
    guard_.emplace(slot_->pages());
  } else if (const std::shared_ptr<DeviceObserver> to = subject_.observer.lock()) {
    ReportUnguarded(*to, "this mapped region, since no addresses are free to guard it with",
                    "keep fewer regions mapped at a time");
  }
}

MapWatch::MapWatch(std::weak_ptr<DeviceObserver> observer, engine::Storage& svm)
    : subject_{.observer = std::move(observer),
               .handle = svm.data(),
               .addresses = AddressesOf({svm.data(), svm.size()}),
               .created = svm.created,
               .bypassed = std::make_shared<std::atomic<bool>>(false)},
      slot_(std::make_unique<engine::AddressSlot>(svm.pages(), svm.Margin(), svm.poison())),
      guard_(std::in_place, svm.pages()) {
  Update();
}

MapWatch::~MapWatch() {
  if (!slot_) return;
  // SVM may end under any lock, and was checked when it was freed.
  if (subject_.bytes && !maps_.empty()) CheckStores(*maps_.front());
  subject_.is_gone = true;
  slot_->OnStray(subject_.addresses, Snapshot());
}

std::shared_ptr<MapWatch::Map> MapWatch::BeginMap(std::span<const std::byte> bytes,
                                                  const Event& command, bool blocking) {
  maps_.push_back(std::make_shared<Map>(Map{AddressesOf(bytes), CommandOf(command)}));
  if (!blocking) Update();
  return maps_.back();
}

std::shared_ptr<MapWatch::Map> MapWatch::BeginUnmap(const void* pointer, const Event& command) {
  // Of several maps at one pointer, the choice that leaves the most open for longest.
  const auto rank = [](const Map& map) { return std::pair(map.has_run, map.addresses.end); };
  std::shared_ptr<Map> chosen;
  for (const auto& map : std::views::reverse(maps_)) {
    if (map->addresses.begin == reinterpret_cast<uintptr_t>(pointer) && !map->has_unmap &&
        (!chosen || rank(*map) < rank(*chosen)))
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

void MapWatch::Freed(const report::Site& site) {
  if (!maps_.empty()) CheckStores(*maps_.front());
  maps_.clear();
  subject_.freed = site;
  subject_.is_gone = true;
  Update();
}

void MapWatch::End(const std::shared_ptr<Map>& map) {
  if (maps_.remove(map) == 0) return;
  CheckStores(*map);
  subject_.last_ended = *map;
  Update();
}

void MapWatch::CheckStores(const Map& map) const {
  const std::optional<uintptr_t> address = guard_ ? guard_->TakeStrayStore() : std::nullopt;
  const std::shared_ptr<DeviceObserver> observer = subject_.observer.lock();
  if (address) subject_.NoteBypassed();
  if (address && observer) observer->Found(subject_.BlameOverrun(*observer, &map, *address));
}

MapWatch::Subject MapWatch::Snapshot() const {
  Subject subject = subject_;
  for (const auto& map : maps_) subject.maps.push_back(*map);
  return subject;
}

void MapWatch::Update() {
  if (!guard_) return;
  std::vector<PageGuard::Addresses> allowed;
  for (const auto& map : maps_) {
    if (map->has_run) allowed.push_back(map->addresses);
  }
  const engine::TouchHandler on_touch = Snapshot();
  slot_->OnStray(subject_.addresses, on_touch);
  if (guard_->Restrict(std::move(allowed), on_touch)) return;
  subject_.NoteBypassed();
  if (const std::shared_ptr<DeviceObserver> observer = subject_.observer.lock()) {
    ReportUnguarded(*observer, "some mapped memory, since Linux refuses to protect more pages",
                    "keep fewer regions mapped at a time, or raise vm.max_map_count");
  }
}

void MapWatch::Subject::operator()(Finding::Call culprit, uintptr_t address) const {
  const std::shared_ptr<DeviceObserver> to = observer.lock();
  const bool is_call = !culprit.function.empty();
  // The checker names a command on SVM as it is enqueued.
  if (!to || (is_call && !bytes && Holds(addresses, address))) return;
  NoteBypassed();
  Finding finding = Blame(*to, address, is_call ? culprit.function : "the host");
  if (!culprit.role.empty()) finding.calls.insert(finding.calls.begin(), std::move(culprit));
  to->Found(std::move(finding));
}

void MapWatch::Subject::NoteBypassed() const {
  if (bypassed) *bypassed = true;
}

Finding::Object MapWatch::Subject::ObjectAt(DeviceObserver& to, uintptr_t address) const {
  const size_t offset = address - addresses.begin;
  return {to.NameOf(handle), bytes.value_or(Finding::Bytes{offset, offset + 1})};
}

Finding MapWatch::Subject::Blame(DeviceObserver& to, uintptr_t address,
                                 const std::string& user) const {
  using report::Rule;
  const auto covering = std::ranges::find_if(
      maps, [address](const Map& map) { return Holds(map.addresses, address); });
  const Map* const latest = !maps.empty() ? &maps.back() : last_ended ? &*last_ended : nullptr;
  if (!Holds(addresses, address) ||
      (covering == maps.end() && std::ranges::any_of(maps, &Map::has_run)))
    return BlameOverrun(to, latest, address, user);

  Finding finding;
  const Map* map = last_ended ? &*last_ended : nullptr;
  if (is_gone && !bytes) {
    finding = HostError(Rule::kUseAfterRelease, "the host uses SVM after it is freed",
                        "free it after its last use");
    if (freed.serial != 0) finding.calls = {freed.As("freed by")};
    map = nullptr;
  } else if (covering != maps.end() && !is_gone) {
    finding = HostError(Rule::kMapNotWaited,
                        "the host uses a region before its non-blocking map is complete",
                        "wait for the map's event first, or make the map blocking");
    map = &*covering;
  } else if (covering != maps.end() && !covering->has_unmap) {
    finding = HostError(Rule::kUseAfterUnmap,
                        "a mapped pointer is used after the release of its memory object",
                        "finish with the pointer, unmap it, and then release the object");
    map = &*covering;
  } else if (bytes) {
    finding =
        HostError(Rule::kUseAfterUnmap, "a mapped pointer is used after its unmap",
                  "finish with the pointer before the unmap, or map again and use the new pointer");
  } else {
    finding = HostError(Rule::kSvmNotMapped, "the host uses coarse-grained SVM that is not mapped",
                        "put the access between a blocking clEnqueueSVMMap and clEnqueueSVMUnmap");
  }
  finding.objects = {ObjectAt(to, address)};
  if (map != nullptr) {
    AddCalls(*map, to, finding);
  } else if (created.serial != 0) {
    finding.calls.push_back(created.As("allocated by"));
  }
  return finding;
}

Finding MapWatch::Subject::BlameOverrun(DeviceObserver& to, const Map* map, uintptr_t address,
                                        const std::string& user) const {
  const PageGuard::Addresses region = map != nullptr ? map->addresses : addresses;
  Finding finding = HostError(
      report::Rule::kMapOverrun,
      user + " uses byte " + std::to_string(static_cast<ptrdiff_t>(address - region.begin)) +
          (map != nullptr ? " of a mapped region of size " : " of an SVM allocation of size ") +
          std::to_string(region.end - region.begin),
      "map all that is used; the size is in bytes, and the pointer already includes the offset");
  finding.objects = {{to.NameOf(handle), bytes}};
  if (map != nullptr) AddCalls(*map, to, finding);
  if (created.serial != 0) finding.calls.push_back(created.As("allocated by"));
  return finding;
}

}  // namespace clrig::internal::sim
