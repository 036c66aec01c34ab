#include "clrig/fakes/sim/internal/page_guard.h"

#include <sys/mman.h>

#include <atomic>
#include <map>
#include <utility>

#include "clrig/fakes/report/internal/call_scope.h"
#include "clrig/fakes/sim/internal/fault_handler.h"
#include "clrig/fakes/sim/internal/fork_aware.h"

namespace clrig::internal::sim {
namespace {

constexpr size_t kMostGuards = 4096;

// Protecting takes time for each page, and many small kernels may use one vast allocation.
constexpr uint64_t kMostBytesProtected = uint64_t{64} << 30;

struct Guarded {
  void Protect(bool wanted) {
    if (wanted != is_protected &&
        mprotect(pages.data(), pages.size(), wanted ? PROT_NONE : PROT_READ | PROT_WRITE) == 0) {
      is_protected = wanted;
      if (wanted) bytes_protected += pages.size();
    }
  }
  void Update() {
    const bool is_wanted = accuse != nullptr && passes == 0 && !abandoned;
    Protect(is_wanted && (is_protected || bytes_protected < kMostBytesProtected));
  }

  std::span<std::byte> pages;
  uint64_t id;
  std::shared_ptr<const PageGuard::Accuse> accuse{};  // null while it is open
  size_t passes = 0;
  uint64_t bytes_protected = 0;  // over all the times that it was closed
  bool for_good = false;
  bool abandoned = false;
  bool is_protected = false;
};

constinit std::atomic<size_t> guard_count = 0;
constinit std::atomic<uint64_t> last_id = 0;
constinit thread_local int excuses = 0;

// Guarded by AfterFork::Lock, under which no guarded page is ever touched. Never destroyed.
std::map<uintptr_t, Guarded>& Guards() {
  static auto* const guards = new std::map<uintptr_t, Guarded>;
  return *guards;
}

Guarded* Find(uintptr_t address) {
  auto after = Guards().upper_bound(address);
  if (after == Guards().begin()) return nullptr;
  auto& [start, guarded] = *--after;
  return address - start < guarded.pages.size() ? &guarded : nullptr;
}

size_t OffsetIn(const Guarded& guarded, uintptr_t address) {
  return address - reinterpret_cast<uintptr_t>(guarded.pages.data());
}

bool OnFault(const HostFault& fault) {
  std::shared_ptr<const PageGuard::Accuse> accuse;
  size_t offset = 0;
  {
    const auto lock = AfterFork::Lock();
    Guarded* const guarded = Find(fault.address);
    if (guarded == nullptr) return false;
    // If it is open, another thread has just seen to that.
    if (guarded->is_protected) accuse = guarded->accuse;
    offset = OffsetIn(*guarded, fault.address);
    guarded->Protect(false);
    if (guarded->is_protected) return false;
  }
  // Inside an OpenCL call the thread may hold any lock.
  if (accuse && excuses == 0 && report::CallScope::CurrentSerial() == 0)
    (*accuse)(fault.Culprit(), offset);
  return true;
}

}  // namespace

PageGuard::Pass::Pass(const void* address) : address_(reinterpret_cast<uintptr_t>(address)) {
  if (address == nullptr || !Any()) return;
  const auto lock = AfterFork::Lock();
  Guarded* const guarded = Find(address_);
  if (guarded == nullptr) return;
  guard_ = guarded->id;
  ++guarded->passes;
  guarded->Update();
}

PageGuard::Pass::Pass(Pass&& other) noexcept
    : address_(other.address_), guard_(std::exchange(other.guard_, 0)) {}

PageGuard::Pass::~Pass() {
  if (guard_ == 0) return;
  const auto lock = AfterFork::Lock();
  Guarded* const guarded = Find(address_);
  if (guarded == nullptr || guarded->id != guard_) return;
  --guarded->passes;
  guarded->Update();
}

std::vector<PageGuard::Pass> PageGuard::Pass::ForAll() {
  std::vector<const void*> starts;
  {
    const auto lock = AfterFork::Lock();
    for (const auto& [start, guarded] : Guards()) {
      if (!guarded.for_good) starts.push_back(guarded.pages.data());
    }
  }
  return {starts.begin(), starts.end()};
}

void PageGuard::Pass::AccuseIfGone(const std::function<Finding::Call()>& culprit) const {
  if (guard_ == 0) return;
  auto lock = AfterFork::Lock();
  const Guarded* const guarded = Find(address_);
  if (guarded == nullptr || !guarded->for_good || guarded->abandoned) return;
  const auto accuse = guarded->accuse;
  const size_t offset = OffsetIn(*guarded, address_);
  lock.unlock();
  (*accuse)(culprit(), offset);
}

PageGuard::Excuse::Excuse() { ++excuses; }
PageGuard::Excuse::~Excuse() { --excuses; }

bool PageGuard::HasRoom() { return guard_count < kMostGuards; }
bool PageGuard::Any() { return guard_count > 0; }

void PageGuard::Abandon(const void* address) {
  if (!Any()) return;
  const auto lock = AfterFork::Lock();
  if (Guarded* const guarded = Find(reinterpret_cast<uintptr_t>(address))) {
    guarded->abandoned = true;
    guarded->Update();
  }
}

PageGuard::PageGuard(std::span<std::byte> pages)
    : start_(reinterpret_cast<uintptr_t>(pages.data())) {
  const auto lock = AfterFork::Lock();
  Guards().emplace(start_, Guarded{pages, ++last_id});
  ++guard_count;
  HandleFaultsWith(OnFault);
}

PageGuard::~PageGuard() {
  const auto lock = AfterFork::Lock();
  Guards().erase(start_);
  --guard_count;
}

void PageGuard::Open() const {
  const auto lock = AfterFork::Lock();
  Guarded& guarded = Guards().at(start_);
  guarded.accuse = nullptr;
  guarded.for_good = false;
  guarded.Update();
}

void PageGuard::Close(Accuse accuse, bool for_good) const {
  auto shared = std::make_shared<const Accuse>(std::move(accuse));
  const auto lock = AfterFork::Lock();
  Guarded& guarded = Guards().at(start_);
  guarded.accuse.swap(shared);
  guarded.for_good = for_good;
  guarded.Update();
}

}  // namespace clrig::internal::sim
