#include "clrig/fakes/engine/address_slot.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <utility>

#include "clrig/fakes/base/fork_aware.h"
#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/pages.h"
#include "clrig/fakes/engine/storage.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
extern "C" [[gnu::weak]] void __asan_init();

namespace clrig::internal::engine {
namespace {

constexpr uintptr_t kBandSize = uintptr_t{256} << 30;

// A new process leaves both bands empty. ThreadSanitizer allows only the highest addresses, where
// AddressSanitizer may keep its heap.
uintptr_t SvmBand() { return __asan_init != nullptr ? 0x3000'0000'0000 : 0x7E80'0000'0000; }
uintptr_t RegionBand() { return SvmBand() + kBandSize; }
uintptr_t BandsEnd() { return RegionBand() + kBandSize; }

// A region's slot is a multiple of this, which bounds how many the band holds and so their deeds.
constexpr size_t kSlotUnit = size_t{8} << 20;
constexpr size_t kRoomBefore = size_t{1} << 20;

// Linux allows a process only so many mappings.
constexpr size_t kMostAbsorbedPages = 1024;

struct Deed {
  uintptr_t end;
  uint32_t poison;
  bool is_live = true;
  ByteSet::Run held{};
  std::shared_ptr<const TouchHandler> on_touch{};
};

// Guarded by AfterFork::mutex. Never destroyed.
struct Land {
  static Land& Get() {
    static auto* const land = new Land;
    return *land;
  }

  // The first deed that ends after the address.
  auto From(uintptr_t address) {
    const auto after = deeds.upper_bound(address);
    return after != deeds.begin() && std::prev(after)->second.end > address ? std::prev(after)
                                                                            : after;
  }

  const Deed* At(uintptr_t address) {
    const auto deed = From(address);
    return deed != deeds.end() && deed->first <= address ? &deed->second : nullptr;
  }

  void Enter(uintptr_t begin, Deed deed) {
    deeds.erase(From(begin), deeds.lower_bound(deed.end));
    deeds.emplace(begin, std::move(deed));
  }

  // The next `size` addresses for a region that no live slot has, or 0.
  uintptr_t Deal(size_t size) {
    if (live_region_bytes + size > kBandSize / 4 * 3) return 0;
    for (int laps = 0; laps < 2;) {
      if (next_region + size > BandsEnd()) {
        next_region = RegionBand();
        ++laps;
      }
      const auto last = deeds.lower_bound(next_region + size);
      const auto live = std::find_if(From(next_region), last,
                                     [](const auto& deed) { return deed.second.is_live; });
      if (live == last) return std::exchange(next_region, next_region + size);
      next_region = live->second.end;
    }
    return 0;
  }

  std::map<uintptr_t, Deed> deeds;  // by their first address
  std::deque<uintptr_t> absorbed;   // pages, the oldest first
  uintptr_t next_region = RegionBand();
  size_t live_region_bytes = 0;
};

bool IsInBands(uintptr_t address) { return address >= SvmBand() && address < BandsEnd(); }

// NOLINTNEXTLINE(performance-no-int-to-ptr): the address is the point
std::byte* BytesAt(uintptr_t address) { return reinterpret_cast<std::byte*>(address); }

// Never over anything else.
bool MapExactly(uintptr_t address, size_t size, int flags) {
  void* const pages = mmap(BytesAt(address), size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  if (pages != BytesAt(address) && pages != MAP_FAILED) munmap(pages, size);
  return pages == BytesAt(address);
}

}  // namespace

void* AddressSlot::NextSvmPlace(size_t size) {
  static std::atomic<uintptr_t> used = 0;
  return BytesAt(SvmBand() + used.fetch_add(size) % kBandSize);
}

std::unique_ptr<AddressSlot> AddressSlot::ForRegion(size_t size, Poison& poison) {
  constexpr size_t kLazilyPoisoned = size_t{4} << 20;
  constexpr int kTries = 16;
  const size_t page_bytes = RoundUp(size, PageSize());
  // Room for a count of elements that was taken for one of bytes.
  const size_t whole = RoundUp(kRoomBefore + 4 * page_bytes, kSlotUnit);
  const bool is_lazy = size >= kLazilyPoisoned;
  for (int tries = 0; tries < kTries; ++tries) {
    uintptr_t begin = 0;
    {
      const Lock lock(AfterFork::mutex());
      Land& land = Land::Get();
      begin = land.Deal(whole);
      if (begin == 0) return nullptr;
      if (!MapExactly(begin + kRoomBefore, page_bytes, is_lazy ? MAP_NORESERVE : MAP_POPULATE))
        continue;
      land.Enter(begin, {begin + whole, poison.pattern()});
      land.live_region_bytes += whole;
    }
    std::unique_ptr<AddressSlot> slot(
        new AddressSlot({BytesAt(begin + kRoomBefore), page_bytes}, begin));
    if (is_lazy) {
      poison.MapOver(slot->pages_.data(), page_bytes);
    } else {
      poison.Fill(slot->pages_.data(), page_bytes);
    }
    return slot;
  }
  return nullptr;
}

AddressSlot::AddressSlot(std::span<std::byte> pages, size_t margin, const Poison& poison)
    : pages_(pages), key_(reinterpret_cast<uintptr_t>(pages.data()) - margin) {
  const uintptr_t end = key_ + pages.size() + 2 * margin;
  // Anywhere else the addresses may soon be the program's.
  if (key_ < SvmBand() || end > RegionBand()) return;
  const Lock lock(AfterFork::mutex());
  Land::Get().Enter(key_, {end, poison.pattern()});
}

AddressSlot::~AddressSlot() {
  if (owns_pages_) munmap(pages_.data(), pages_.size());
  const Lock lock(AfterFork::mutex());
  Land& land = Land::Get();
  const auto deed = land.deeds.find(key_);
  if (deed == land.deeds.end()) return;
  deed->second.is_live = false;
  if (owns_pages_) land.live_region_bytes -= deed->second.end - key_;
}

void AddressSlot::OnStray(ByteSet::Run held, TouchHandler on_touch) const {
  auto shared = std::make_shared<const TouchHandler>(std::move(on_touch));
  const Lock lock(AfterFork::mutex());
  auto& deeds = Land::Get().deeds;
  const auto deed = deeds.find(key_);
  if (deed == deeds.end()) return;
  deed->second.held = held;
  deed->second.on_touch.swap(shared);
}

std::shared_ptr<const TouchHandler> AddressSlot::Absorb(const HostFault& fault) {
  if (!IsInBands(fault.address)) return nullptr;
  const Lock lock(AfterFork::mutex());
  Land& land = Land::Get();
  const Deed* const deed = land.At(fault.address);
  if (deed == nullptr || !deed->on_touch) return nullptr;
  const uintptr_t page = fault.address / PageSize() * PageSize();
  if (!fault.is_unmapped) {
    // Only SVM has protected margins.
    if (!deed->is_live || page >= RegionBand() ||
        mprotect(BytesAt(page), PageSize(), PROT_READ | PROT_WRITE) != 0)
      return nullptr;
  } else if (MapExactly(page, PageSize(), 0)) {
    land.absorbed.push_back(page);
    if (land.absorbed.size() > kMostAbsorbedPages) {
      munmap(BytesAt(land.absorbed.front()), PageSize());
      land.absorbed.pop_front();
    }
  } else {
    // Another thread may have been quicker.
    return std::ranges::count(land.absorbed, page) > 0 ? deed->on_touch : nullptr;
  }
  Poison(deed->poison).Fill(BytesAt(page), PageSize());
  return deed->on_touch;
}

std::shared_ptr<const TouchHandler> AddressSlot::IfStray(ByteSet::Run addresses) {
  if (!IsInBands(addresses.begin)) return nullptr;
  const Lock lock(AfterFork::mutex());
  const Deed* const deed = Land::Get().At(addresses.begin);
  if (deed == nullptr) return nullptr;
  const bool overlaps = addresses.begin < deed->held.end && deed->held.begin < addresses.end;
  return deed->is_live && overlaps ? nullptr : deed->on_touch;
}

}  // namespace clrig::internal::engine
