#include "clrig/fakes/engine/storage.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <new>
#include <system_error>
#include <utility>
#include <vector>

#include "clrig/fakes/base/pages.h"
#include "clrig/fakes/engine/address_slot.h"
#include "clrig/fakes/model/rect.h"
#include "fakes/engine/internal/shared_memory.h"

namespace clrig::internal::engine {
namespace {

// The poisoned file's size, and the size from which storage is made of its views. A process may
// have 65,530 mappings by default, which this stretches to 256 GiB.
constexpr size_t kTileSize = size_t{4} << 20;

// Poison past the end, so that a kernel that overshoots is named before it harms the heap.
constexpr size_t kGuardSize = 1024;

// Whether a page of a private view has been copied, and so written. True if Linux will not say.
bool MayBeWritten(int page_map, std::span<const std::byte> pages) {
  constexpr uint64_t kPresentOrSwapped = uint64_t{3} << 62;
  constexpr uint64_t kOfFile = uint64_t{1} << 61;
  std::vector<uint64_t> entries(pages.size() / PageSize());
  const size_t size = entries.size() * sizeof(uint64_t);
  const size_t first = reinterpret_cast<uintptr_t>(pages.data()) / PageSize();
  return pread(page_map, entries.data(), size, static_cast<off_t>(first * sizeof(uint64_t))) !=
             static_cast<ssize_t>(size) ||
         std::ranges::any_of(entries, [](uint64_t entry) {
           return (entry & kPresentOrSwapped) != 0 && (entry & kOfFile) == 0;
         });
}

}  // namespace

std::byte Poison::At(const std::byte* address) const {
  return std::bit_cast<std::array<std::byte, sizeof(pattern_)>>(
      pattern_)[reinterpret_cast<uintptr_t>(address) % sizeof(pattern_)];
}

void Poison::Fill(std::byte* bytes, size_t size) const {
  std::array<std::byte, sizeof(pattern_)> pattern{};
  for (size_t i = 0; i < std::min(size, pattern.size()); ++i) pattern[i] = At(bytes + i);
  Repeat(pattern, bytes, size);
}

void Poison::MapOver(std::byte* pages, size_t size) {
  if (!file_) {
    std::vector<std::byte> tile(kTileSize);
    Fill(tile.data(), tile.size());
    try {
      File file = File::InMemory("clrig-poison");
      file.WriteAt(0, {reinterpret_cast<const char*>(tile.data()), tile.size()});
      file_ = std::move(file);
    } catch (const std::system_error&) {
      throw std::bad_alloc();
    }
  }
  for (size_t offset = 0; offset < size; offset += kTileSize) {
    if (mmap(pages + offset, std::min(kTileSize, size - offset), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file_.get(), 0) == MAP_FAILED) {
      throw std::bad_alloc();
    }
  }
}

Storage::~Storage() {
  watch.reset();
  if (budget_ != nullptr) budget_->used -= size_;
  if (!owned_ || data_ == nullptr) return;
  if (shared_ != nullptr) shared_->Release(data_);
  if (IsPaged()) {
    munmap(data_ - Margin(), AllocatedSize() + 2 * Margin());
  } else {
    ::operator delete(data_, std::align_val_t{kAlignment});
  }
}

size_t Storage::AllocatedSize() const {
  return IsPaged() ? RoundUp(size_ + kGuardSize, PageSize()) : size_ + kGuardSize;
}

size_t Storage::Margin() const { return is_svm_ ? kMargin : 0; }

std::byte* Storage::data() {
  if (data_ != nullptr) return data_;
  if (IsPaged()) {
    MapPages();
  } else {
    data_ = static_cast<std::byte*>(::operator new(AllocatedSize(), std::align_val_t{kAlignment}));
    poison_.Fill(data_, AllocatedSize());
  }
  return data_;
}

void Storage::MapPages() {
  const size_t size = AllocatedSize();
  const size_t whole = size + 2 * Margin();
  if (whole < size_) throw std::bad_alloc();
  void* const reserved = mmap(is_svm_ ? AddressSlot::NextSvmPlace(whole) : nullptr, whole,
                              PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (reserved == MAP_FAILED) throw std::bad_alloc();
  std::byte* const pages = static_cast<std::byte*>(reserved) + Margin();
  try {
    if (size_ >= kTileSize) {
      poison_.MapOver(pages, size);
    } else if (mmap(pages, size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_POPULATE, -1, 0) != MAP_FAILED) {
      poison_.Fill(pages, size);
    } else {
      throw std::bad_alloc();
    }
  } catch (...) {
    munmap(reserved, whole);
    throw;
  }
  data_ = pages;
}

void Storage::Discard(size_t offset, size_t size) {
  if (!owned_ || data_ == nullptr) return;
  if (size_ >= kTileSize && size == size_) {
    if (shared_ != nullptr) std::exchange(shared_, nullptr)->Release(data_);
    poison_.MapOver(data_, AllocatedSize());
    lacks_poison_ = false;
  } else {
    poison_.Fill(data_ + offset, size);
  }
}

uint64_t Storage::ShareIn(SharedMemory& shared) {
  if (const std::optional<uint64_t> offset = shared.OffsetOf(data_)) return *offset;
  const std::vector<std::span<std::byte>> kept = PartsWorthKeeping();
  const uint64_t offset = shared.Share({data_, AllocatedSize()}, kept);
  shared_ = &shared;
  size_t kept_size = 0;
  for (const std::span<std::byte> part : kept) kept_size += part.size();
  lacks_poison_ |= kept_size < AllocatedSize();
  return offset;
}

// Shared pages cannot be views of the poison, so those of vast storage that were never written
// give it up, to go on costing nothing.
std::vector<std::span<std::byte>> Storage::PartsWorthKeeping() const {
  const std::span whole(data_, AllocatedSize());
  // After a fork, or the loss of the file, it is a view of what it held before.
  if (whole.size() <= kDenseSize || shared_ != nullptr) return {whole};
  std::vector<std::span<std::byte>> parts;
  const int page_map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  for (size_t offset = 0; offset < whole.size(); offset += kTileSize) {
    const std::span tile = whole.subspan(offset, std::min(kTileSize, whole.size() - offset));
    if (offset == 0 || offset + tile.size() > size_ || MayBeWritten(page_map, tile))
      parts.push_back(tile);
  }
  if (page_map >= 0) close(page_map);
  return parts;
}

std::optional<size_t> Storage::TakeOverrun() {
  if (!owned_) return std::nullopt;
  std::byte* const guard = data_ + size_;
  constexpr size_t kPeriod = sizeof(uint32_t);
  // An intact guard repeats its own first bytes, which one memcmp can tell.
  const size_t suspect =
      std::memcmp(guard, guard + kPeriod, kGuardSize - kPeriod) == 0 ? kPeriod : kGuardSize;
  for (size_t i = 0; i < suspect; ++i) {
    if (guard[i] == poison_.At(guard + i)) continue;
    poison_.Fill(guard, kGuardSize);
    return i;
  }
  return std::nullopt;
}

bool Storage::ChargeTo(Budget& budget) {
  if (budget_ == &budget) return true;
  if (size_ > budget.capacity - budget.used) return false;
  if (budget_ != nullptr) budget_->used -= size_;
  budget_ = &budget;
  budget.used += size_;
  return true;
}

}  // namespace clrig::internal::engine
