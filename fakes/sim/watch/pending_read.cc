#include "fakes/sim/watch/pending_read.h"

#include <array>
#include <atomic>
#include <cstdio>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "clrig/fakes/base/fault_handler.h"
#include "clrig/fakes/base/fork_aware.h"
#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/report/host_fault.h"
#include "clrig/fakes/report/rules.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* start, size_t size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, size_t size);
[[gnu::weak]] void* __asan_region_is_poisoned(void* start, size_t size);
[[gnu::weak]] const char* __asan_locate_address(void* address, char* name, size_t name_size,
                                                void** region, size_t* region_size);
[[gnu::weak]] void __asan_get_shadow_mapping(size_t* scale, size_t* offset);
[[gnu::weak]] void __asan_set_error_report_callback(void (*callback)(const char*));
[[gnu::weak]] void* __asan_get_report_address();
[[gnu::weak]] void* __asan_get_report_pc();
[[gnu::weak]] int __asan_get_report_access_type();
[[gnu::weak]] void __sanitizer_symbolize_pc(void* pc, const char* format, char* text, size_t size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

namespace clrig::internal::sim {
namespace {

using Bytes = std::span<const std::byte>;
using Read = PendingRead::Read;

struct Poisoned {
  Bytes granules;
  const Read* read;
};

constinit std::atomic<bool> any_poisoned = false;

uintptr_t Address(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// By the address just past each; they do not overlap. Guarded by AfterFork::mutex. Never destroyed.
std::map<uintptr_t, Poisoned>& AllPoisoned() {
  static auto* const all = new std::map<uintptr_t, Poisoned>;
  return *all;
}

struct Shadow {
  Shadow() { __asan_get_shadow_mapping(&scale, &offset); }

  Bytes WholeGranules(Bytes bytes) const {
    const size_t granule = size_t{1} << scale;
    const size_t lead = -Address(bytes.data()) % granule;
    return bytes.size() <= lead ? Bytes()
                                : bytes.subspan(lead, (bytes.size() - lead) / granule * granule);
  }

  // False once the program has freed it: the sanitizer's own marks must then stay.
  [[gnu::no_sanitize("address")]] bool IsPoisonedByUser(const std::byte* byte) const {
    constexpr unsigned char kByUser = 0xF7;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the sanitizer's own formula
    return *reinterpret_cast<const unsigned char*>((Address(byte) >> scale) + offset) == kByUser;
  }

  size_t scale = 0;
  size_t offset = 0;
};

// A stack frame may return while it is poisoned, and leave the poison to the next.
bool IsInHeapOrGlobal(const std::byte* byte) {
  const std::string_view kind =
      __asan_locate_address(const_cast<std::byte*>(byte), nullptr, 0, nullptr, nullptr);
  return kind == "heap" || kind == "global";
}

// Needs the lock.
void Unpoison(uintptr_t begin, uintptr_t end, const Read* only) {
  auto& all = AllPoisoned();
  for (auto entry = all.upper_bound(begin);
       entry != all.end() && Address(entry->second.granules.data()) < end;) {
    const auto [granules, read] = entry->second;
    if (only != nullptr && read != only) {
      ++entry;
      continue;
    }
    if (Shadow().IsPoisonedByUser(granules.data()))
      __asan_unpoison_memory_region(granules.data(), granules.size());
    entry = all.erase(entry);
  }
  any_poisoned = !all.empty();
}

std::optional<Read> ReadInto(uintptr_t address) {
  const Lock lock(AfterFork::mutex());
  const auto entry = AllPoisoned().upper_bound(address);
  if (entry == AllPoisoned().end() || address < Address(entry->second.granules.data()))
    return std::nullopt;
  return *entry->second.read;
}

// The sanitizer is about to end the process, perhaps before anybody prints the finding.
void PrintNote(const Finding::Call& read) {
  std::fprintf(stderr, "clrig: that memory is the destination of a pending %s:\n",
               read.function.c_str());
  bool in_clrig = true;
  for (const Finding::Frame& frame : read.stack) {
    std::array<char, 512> text{};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it takes a return address
    __sanitizer_symbolize_pc(reinterpret_cast<void*>(frame.address + 1), "%F %L", text.data(),
                             text.size());
    const std::string_view line = text.data();
    in_clrig &= line.find("clrig::internal::") != std::string_view::npos ||
                line.find(" fakes/icd/") != std::string_view::npos;
    if (!in_clrig) std::fprintf(stderr, "    %s\n", Printable(line).c_str());
  }
}

void OnReport(const char* /*text*/) {
  const uintptr_t address = Address(__asan_get_report_address());
  const std::optional<Read> read = ReadInto(address);
  const std::shared_ptr<DeviceObserver> observer = read ? read->observer.lock() : nullptr;
  if (!observer) return;
  const bool is_store = __asan_get_report_access_type() != 0;
  const HostFault fault{address, Address(__asan_get_report_pc()),
                        is_store ? HostFault::Access::kStore : HostFault::Access::kLoad,
                        /*is_return_address=*/true};
  Finding finding = report::NewFinding(
      report::Rule::kReadNotWaited, Severity::kError,
      "the host uses the destination of a non-blocking read before the read is complete");
  finding.objects = {{"host memory", Finding::Bytes{0, read->destination.size()}}};
  finding.calls = {report::CallOf(fault),
                   read->site.As("filled by", observer->NameOf(read->queue))};
  finding.fix = "wait for the read's event or finish its queue first, or make the read blocking";
  PrintNote(finding.calls.back());
  observer->Found(std::move(finding));
}

}  // namespace

bool PendingRead::IsPossible() { return __asan_poison_memory_region != nullptr; }

std::shared_ptr<PendingRead> PendingRead::Poison(const Read& read) {
  const Bytes granules = Shadow().WholeGranules(read.destination);
  if (granules.empty() || !IsInHeapOrGlobal(granules.data())) return nullptr;
  auto pending = std::make_shared<PendingRead>(read);
  const Lock lock(AfterFork::mutex());
  if (__asan_region_is_poisoned(const_cast<std::byte*>(granules.data()), granules.size()) !=
      nullptr)
    return nullptr;
  // What was listed here has since been freed.
  Unpoison(Address(granules.data()), Address(granules.data()) + granules.size(), nullptr);
  AllPoisoned().emplace(Address(granules.data()) + granules.size(),
                        Poisoned{granules, &pending->read_});
  any_poisoned = true;
  __asan_set_error_report_callback(OnReport);
  __asan_poison_memory_region(granules.data(), granules.size());
  return pending;
}

void PendingRead::Lift(Bytes bytes) {
  if (!any_poisoned || bytes.empty()) return;
  const Lock lock(AfterFork::mutex());
  Unpoison(Address(bytes.data()), Address(bytes.data()) + bytes.size(), nullptr);
}

void PendingRead::LiftAll() {
  if (!any_poisoned) return;
  const Lock lock(AfterFork::mutex());
  Unpoison(0, UINTPTR_MAX, nullptr);
}

PendingRead::~PendingRead() {
  const uintptr_t begin = Address(read_.destination.data());
  const Lock lock(AfterFork::mutex());
  Unpoison(begin, begin + read_.destination.size(), &read_);
}

}  // namespace clrig::internal::sim
