#include "fakes/sim/watch/page_guard.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <memory>
#include <utility>

#include "clrig/fakes/base/fault_handler.h"
#include "clrig/fakes/base/fork_aware.h"
#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/pages.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/report/host_fault.h"

namespace clrig::internal::sim {
namespace {

using AddressRuns = std::vector<PageGuard::Addresses>;

// In rising order and apart from each other, each widened to a multiple of `unit`.
AddressRuns Joined(AddressRuns runs, size_t unit) {
  std::ranges::sort(runs, {}, &PageGuard::Addresses::begin);
  AddressRuns joined;
  for (const auto [begin, end] : runs) {
    if (joined.empty() || joined.back().end < begin / unit * unit)
      joined.push_back({begin / unit * unit, 0});
    joined.back().end = std::max(joined.back().end, RoundUp(end, unit));
  }
  return joined;
}

// Both must be joined.
AddressRuns Without(const AddressRuns& runs, const AddressRuns& holes) {
  AddressRuns rest;
  auto hole = holes.begin();
  for (auto [begin, end] : runs) {
    for (; hole != holes.end() && hole->begin < end; ++hole) {
      if (hole->begin > begin) rest.push_back({begin, hole->begin});
      begin = std::max(begin, hole->end);
      if (begin >= end) break;
    }
    if (begin < end) rest.push_back({begin, end});
  }
  return rest;
}

struct Guarded {
  // Bytes of an open page that nobody may change.
  struct Fringe {
    uintptr_t address;
    std::vector<std::byte> contents;
  };

  std::byte* At(uintptr_t address) const { return pages.data() + (address - all.begin); }

  bool Protect(const AddressRuns& runs, int protection) const {
    return std::ranges::all_of(runs, [&](PageGuard::Addresses run) {
      return mprotect(At(run.begin), run.end - run.begin, protection) == 0;
    });
  }

  bool OpenAll() {
    closed.clear();
    return Protect({all}, PROT_READ | PROT_WRITE);
  }

  void CheckFringes() {
    for (const auto& [address, contents] : fringes) {
      if (stray || std::memcmp(At(address), contents.data(), contents.size()) == 0) continue;
      const std::byte* const first = At(address);
      stray = address + static_cast<size_t>(
                            std::mismatch(contents.begin(), contents.end(), first).second - first);
    }
  }

  bool Update() {
    CheckFringes();
    fringes.clear();
    if (!on_touch || abandoned) return closed.empty() || OpenAll();
    AddressRuns in_use = allowed;
    in_use.insert(in_use.end(), passes.begin(), passes.end());
    AddressRuns wanted = Without({all}, Joined(in_use, PageSize()));
    if (!Protect(Without(closed, wanted), PROT_READ | PROT_WRITE) ||
        !Protect(Without(wanted, closed), PROT_NONE)) {
      OpenAll();
      return false;
    }
    closed = std::move(wanted);
    for (const auto [begin, end] : Without(Joined(allowed, PageSize()), Joined(in_use, 1)))
      fringes.push_back({begin, {At(begin), At(end)}});
    return true;
  }

  std::span<std::byte> pages;
  PageGuard::Addresses all;
  uint64_t id;
  std::shared_ptr<const engine::TouchHandler> on_touch{};  // null until it is first restricted
  AddressRuns allowed{};
  AddressRuns passes{};
  AddressRuns closed{};
  std::vector<Fringe> fringes{};
  std::optional<uintptr_t> stray{};
  bool abandoned = false;
};

constinit std::atomic<size_t> guard_count = 0;
constinit std::atomic<uint64_t> last_id = 0;
constinit thread_local int excuses = 0;

// Guarded by AfterFork::mutex, under which no closed page is ever touched. Never destroyed.
std::map<uintptr_t, Guarded>& Guards() {
  static auto* const guards = new std::map<uintptr_t, Guarded>;
  return *guards;
}

Guarded* Find(uintptr_t address) {
  auto after = Guards().upper_bound(address);
  if (after == Guards().begin()) return nullptr;
  Guarded& guarded = (--after)->second;
  return address < guarded.all.end ? &guarded : nullptr;
}

// Nothing if the fault is not a guard's. Null if another thread has just opened the page.
std::optional<std::shared_ptr<const engine::TouchHandler>> OpenGuard(const HostFault& fault) {
  if (fault.is_unmapped) return std::nullopt;
  const Lock lock(AfterFork::mutex());
  Guarded* const guarded = Find(fault.address);
  if (guarded == nullptr) return std::nullopt;
  const bool is_closed = std::ranges::any_of(guarded->closed, [&](PageGuard::Addresses run) {
    return run.begin <= fault.address && fault.address < run.end;
  });
  if (!guarded->OpenAll()) return std::nullopt;
  return is_closed ? guarded->on_touch : nullptr;
}

bool OnFault(const HostFault& fault) {
  const auto opened = OpenGuard(fault);
  const std::shared_ptr<const engine::TouchHandler> on_touch =
      opened ? *opened : engine::AddressSlot::Absorb(fault);
  // Inside an OpenCL call the thread may hold any lock.
  if (on_touch && excuses == 0 && report::CallScope::CurrentSerial() == 0)
    (*on_touch)(report::CallOf(fault), fault.address);
  return opened || on_touch;
}

}  // namespace

PageGuard::Pass::Pass(std::span<const std::byte> bytes) : Pass(bytes.data(), bytes.size()) {}
PageGuard::Pass::Pass(const void* address) : Pass(address, std::nullopt) {}

PageGuard::Pass::Pass(const void* address, std::optional<size_t> size) {
  if (address == nullptr || size == 0U || !Any()) return;
  const auto begin = reinterpret_cast<uintptr_t>(address);
  const Lock lock(AfterFork::mutex());
  Guarded* const guarded = Find(begin);
  if (guarded == nullptr) return;
  guard_ = guarded->id;
  addresses_ =
      size ? Addresses{begin, begin + std::min(*size, guarded->all.end - begin)} : guarded->all;
  guarded->passes.push_back(addresses_);
  guarded->Update();
}

PageGuard::Pass::Pass(Pass&& other) noexcept
    : addresses_(other.addresses_), guard_(std::exchange(other.guard_, 0)) {}

PageGuard::Pass::~Pass() {
  if (guard_ == 0) return;
  const Lock lock(AfterFork::mutex());
  Guarded* const guarded = Find(addresses_.begin);
  if (guarded == nullptr || guarded->id != guard_) return;
  guarded->passes.erase(std::ranges::find_if(guarded->passes, [this](Addresses other) {
    return other.begin == addresses_.begin && other.end == addresses_.end;
  }));
  guarded->Update();
}

std::vector<PageGuard::Pass> PageGuard::Pass::ForAll() {
  std::vector<const void*> starts;
  {
    const Lock lock(AfterFork::mutex());
    for (const auto& [start, guarded] : Guards()) starts.push_back(guarded.pages.data());
  }
  return {starts.begin(), starts.end()};
}

PageGuard::Excuse::Excuse() { ++excuses; }
PageGuard::Excuse::~Excuse() { --excuses; }

bool PageGuard::Any() { return guard_count > 0; }

void PageGuard::Abandon(const void* address) {
  if (!Any()) return;
  const Lock lock(AfterFork::mutex());
  if (Guarded* const guarded = Find(reinterpret_cast<uintptr_t>(address))) {
    guarded->abandoned = true;
    guarded->Update();
  }
}

void PageGuard::ReportStrayStores() {
  if (!Any()) return;
  std::vector<std::pair<std::shared_ptr<const engine::TouchHandler>, uintptr_t>> strays;
  {
    const Lock lock(AfterFork::mutex());
    for (auto& [start, guarded] : Guards()) {
      guarded.CheckFringes();
      if (!guarded.stray) continue;
      guarded.Update();
      strays.emplace_back(guarded.on_touch, *guarded.stray);
      guarded.stray.reset();
    }
  }
  for (const auto& [on_touch, address] : strays) (*on_touch)({}, address);
}

PageGuard::PageGuard(std::span<std::byte> pages)
    : start_(reinterpret_cast<uintptr_t>(pages.data())) {
  const Lock lock(AfterFork::mutex());
  Guards().emplace(start_, Guarded{pages, {start_, start_ + pages.size()}, ++last_id});
  ++guard_count;
}

PageGuard::~PageGuard() {
  const Lock lock(AfterFork::mutex());
  Guards().erase(start_);
  --guard_count;
}

bool PageGuard::Restrict(std::vector<Addresses> allowed, engine::TouchHandler on_touch) const {
  auto shared = std::make_shared<const engine::TouchHandler>(std::move(on_touch));
  const Lock lock(AfterFork::mutex());
  Guarded& guarded = Guards().at(start_);
  HandleFaultsWith(OnFault);
  guarded.on_touch.swap(shared);
  guarded.allowed = std::move(allowed);
  return guarded.Update();
}

std::optional<uintptr_t> PageGuard::TakeStrayStore() const {
  const Lock lock(AfterFork::mutex());
  Guarded& guarded = Guards().at(start_);
  guarded.CheckFringes();
  guarded.fringes.clear();
  return std::exchange(guarded.stray, std::nullopt);
}

}  // namespace clrig::internal::sim
