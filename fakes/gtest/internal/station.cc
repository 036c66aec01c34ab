#include "fakes/gtest/internal/station.h"

#include <algorithm>
#include <iostream>
#include <iterator>
#include <span>
#include <utility>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/model/kept_objects.h"
#include "clrig/fakes/report/not_checked.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/sim/handover.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/gtest/internal/owners.h"
#include "fakes/gtest/internal/statics.h"
#include "fakes/gtest/internal/test_result.h"

namespace clrig::internal {
namespace {

constinit Mutex waiting_mutex;

// Never destroyed, since static variables call them as they end.
std::vector<std::unique_ptr<Station>>& Waiting() CLRIG_REQUIRES(waiting_mutex) {
  static auto& stations = *new std::vector<std::unique_ptr<Station>>;
  return stations;
}

std::span<const std::byte> FirstByteOf(const void* object) {
  return {static_cast<const std::byte*>(object), 1};
}

}  // namespace

Station::Station(Backend backend, SimulatorOptions options) : backend_(backend) {
  if (backend == Backend::kSimulator) {
    simulator_ = std::make_unique<Simulator>(std::move(options));
  } else {
    real_driver_ = std::make_unique<RealDriver>(backend);
  }
}

std::unique_ptr<Station> Station::Open(Backend backend, SimulatorOptions options, bool checked) {
  std::unique_ptr<Station> station;
  {
    const Lock lock(waiting_mutex);
    const auto fits = [&](const std::unique_ptr<Station>& other) {
      return other->backend_ == backend && other->process_ == getpid() &&
             (!other->simulator_ || sim::Handover(*other->simulator_).CanTake(options));
    };
    if (const auto found = std::ranges::find_if(Waiting(), fits); found != Waiting().end()) {
      if ((*found)->simulator_) sim::Handover(*(*found)->simulator_).Renew(options);
      station = std::move(*found);
      Waiting().erase(found);
    }
  }
  if (!station) station = std::make_unique<Station>(backend, std::move(options));
  station->BuildStack(checked);
  return station;
}

// In the place of any earlier one, since the runtime's objects remember their table.
void Station::BuildStack(bool checked) {
  if (stack_ && (!checked || stack_->checker() != nullptr)) return;
  stack_.emplace(simulator_ ? static_cast<Api&>(*simulator_) : *real_driver_,
                 stack::Wrappers{.findings = checked ? &collector_ : nullptr, .faults = true});
  if (kept_.empty()) return;
  collector_.Enter(
      report::NotChecked("static variables keep objects that a test without the checker has made, "
                         "so their use is not checked",
                         "run that test apart from the others"),
      report::Due::kAtOnce);
}

std::vector<const void*> Station::Held() {
  std::vector<const void*> held;
  if (stack().checker() != nullptr) held = stack().checker()->Held();
  // A checker knows nothing of what was made before it.
  const bool has_unknown = std::ranges::any_of(kept_, [](const auto& one) { return !one.second; });
  if (simulator_ && (stack().checker() == nullptr || has_unknown)) {
    for (const void* const handle : sim::Handover(*simulator_).Held()) {
      if (stack().checker() == nullptr || (kept_.contains(handle) && !kept_[handle]))
        held.push_back(handle);
    }
  }
  std::erase_if(held, [this](const void* handle) { return leaked_.contains(handle); });
  return held;
}

std::set<const void*> Station::InStatics(const std::vector<const void*>& handles,
                                         Reach reach) const {
  std::vector barred = {std::as_bytes(std::span(this, 1))};
  if (simulator_) barred.push_back(std::as_bytes(std::span(simulator_.get(), 1)));
  if (real_driver_)
    std::ranges::transform(real_driver_->roots(), std::back_inserter(barred), FirstByteOf);
  return FindInStatics(handles, barred, reach);
}

Finding Station::LeakOf(const void* handle) {
  Finding leak = stack().checker()->SetAside(handle);
  leak.tests = RunningTest();
  Finding resolved = leak;
  report::Resolve(resolved);
  if (suppressions->Covers(resolved)) leak.count = 0;
  return leak;
}

void Station::SetKeptAside() {
  const std::vector<const void*> held = Held();
  auto before = std::exchange(kept_, {});
  // A driver may give a new object the handle of an old one.
  const bool is_as_before =
      (simulator_ || held.empty()) &&
      std::ranges::all_of(held, [&](const void* handle) { return before.contains(handle); });
  const std::set<const void*> found =
      is_as_before ? std::set(held.begin(), held.end()) : InStatics(held);
  for (const void* const handle : held) {
    auto known = before.extract(handle);
    if (!found.contains(handle)) {
      if (!known || !known.mapped()) continue;
      collector_.Enter(*known.mapped(), report::Due::kAtCleanEnd);
      leaked_.insert(handle);
    } else if (known && (simulator_ || !known.mapped())) {
      kept_.insert(std::move(known));
    } else if (known || may_keep_new_objects) {
      keeps_new_objects_ |= !known;
      std::optional<Finding>& leak = kept_[handle];
      if (stack().checker() == nullptr) continue;
      Finding now = LeakOf(handle);
      const bool is_same = known && known.mapped()->calls[0].serial == now.calls[0].serial;
      leak = is_same ? *std::move(known.mapped()) : std::move(now);
    }
  }
  JudgeOrphans();
}

// A test that has released a context has cleaned up, so what it has left of that is forgotten,
// unless a destructor or a cache will see to it.
void Station::JudgeOrphans() {
  const std::set<const void*> known = std::exchange(owned_orphans_, {});
  std::vector<const void*> forgotten;
  std::vector<const void*> cached;
  for (auto& [handle, leak] : kept_) {
    if (!leak) continue;
    // A driver may give a new object the handle of an old one.
    if (simulator_ && known.contains(handle)) {
      owned_orphans_.insert(handle);
      continue;
    }
    Finding now = stack().checker()->SetAside(handle);
    if (now.severity != Severity::kError) continue;
    if (leak->severity != Severity::kError) {
      now.count = leak->count;  // none if its own test has suppressed it
      now.tests = RunningTest();
      leak = now;
    }
    owned_orphans_.insert(handle);
    if (!IsMadeByOwningClass(now)) (IsProgramOrKernel(now) ? cached : forgotten).push_back(handle);
  }
  if (!cached.empty())
    std::ranges::copy(InStatics(cached, Reach::kVariables), std::back_inserter(forgotten));
  for (const void* const handle : forgotten) {
    if (auto leak = std::move(kept_.extract(handle).mapped()))
      collector_.Enter(*std::move(leak), report::Due::kAtEnd);
    leaked_.insert(handle);
  }
}

void Station::EndTest() {
  SetKeptAside();
  if (!simulator_) return;
  // What a body has captured is released here, through wrappers that are still there, and is no
  // leak.
  if (kept_.empty()) return stack().device()->Stop();
  if (const size_t count = sim::Handover(*simulator_).EndTest(); count > 0) {
    std::cout << "note: " << Count(count, "command")
              << " that nobody waited for cannot run without the test's memory or code\n";
  }
}

void Station::Close(std::unique_ptr<Station> station) {
  check::CheckerControl* const checker = station->stack().checker();
  station->filter = nullptr;
  station->suppressions = nullptr;
  // Without a checker, nothing knows which of a real driver's objects are left.
  if (station->kept_.empty() && (station->simulator_ || checker != nullptr)) return;

  for (const void* const handle : station->Held()) {
    if (station->kept_.contains(handle)) continue;
    station->leaked_.insert(handle);
    if (checker != nullptr) checker->SetAside(handle);
  }
  if (Simulator* const simulator = station->simulator())
    sim::Handover(*simulator).Renew(simulator->options());
  if (checker != nullptr) checker->EndTest();
  station->stack().Settle();
  station->stack().ClearFaults();
  station->collector_.DropUntaken();
  station->keeps_new_objects_ = false;
  station->may_keep_new_objects = true;

  const Lock lock(waiting_mutex);
  Waiting().insert(Waiting().begin(), std::move(station));
  table_of_kept_object = TableOf;
}

bool Station::IsAnyWaiting() {
  const Lock lock(waiting_mutex);
  return std::ranges::any_of(Waiting(), [](const auto& one) { return !one->kept_.empty(); });
}

Api* Station::TableOf(const void* handle) {
  const Lock lock(waiting_mutex);
  for (const auto& station : Waiting()) {
    if (station->process_ == getpid() && station->kept_.contains(handle))
      return &station->stack().top();
  }
  return nullptr;
}

Station::Remains Station::RemainsAtExit() {
  Remains remains;
  const Lock lock(waiting_mutex);
  for (const auto& station : Waiting()) {
    if (station->process_ == getpid()) station->AddRemains(remains);
  }
  return remains;
}

void Station::AddRemains(Remains& remains) {
  const std::vector<const void*> held = Held();
  const std::set<const void*> found = held.empty() ? std::set<const void*>() : InStatics(held);
  stack().Settle();
  for (const bool is_kept : {false, true}) {
    for (const void* const handle : held) {
      const std::optional<Finding>& leak = kept_[handle];
      if (leak && is_kept == (found.contains(handle) && leak->severity == Severity::kWarning))
        collector_.Enter(*leak, report::Due::kAtOnce);
    }
    std::ranges::move(collector_.Take(),
                      std::back_inserter(is_kept ? remains.kept : remains.findings));
  }
}

}  // namespace clrig::internal
