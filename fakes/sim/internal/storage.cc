#include "clrig/fakes/sim/internal/storage.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <new>
#include <vector>

#include "clrig/fakes/sim/internal/rect.h"

namespace clrig::internal::sim {
namespace {

// The poisoned file's size, and the size from which storage is made of its views. A process may
// have 65,530 mappings by default, which this stretches to 256 GiB.
constexpr size_t kTileSize = size_t{4} << 20;

// Poison past the end, so that a kernel that overshoots is named before it harms the heap.
constexpr size_t kGuardSize = 1024;

}  // namespace

Poison::~Poison() {
  if (file_ >= 0) close(file_);
}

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
  if (file_ < 0) {
    std::vector<std::byte> tile(kTileSize);
    Fill(tile.data(), tile.size());
    const int file = memfd_create("clrig-poison", MFD_CLOEXEC);
    if (file < 0) throw std::bad_alloc();
    if (write(file, tile.data(), kTileSize) != static_cast<ssize_t>(kTileSize)) {
      close(file);
      throw std::bad_alloc();
    }
    file_ = file;
  }
  for (size_t offset = 0; offset < size; offset += kTileSize) {
    if (mmap(pages + offset, std::min(kTileSize, size - offset), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file_, 0) == MAP_FAILED) {
      throw std::bad_alloc();
    }
  }
}

Storage::~Storage() {
  if (budget_ != nullptr) budget_->used -= size_;
  if (!owned_ || data_ == nullptr) return;
  if (IsPaged()) {
    munmap(data_, AllocatedSize());
  } else {
    ::operator delete(data_, std::align_val_t{kAlignment});
  }
}

bool Storage::IsPaged() const { return size_ >= kTileSize; }

size_t Storage::AllocatedSize() const { return size_ + kGuardSize; }

std::byte* Storage::data() {
  if (data_ != nullptr) return data_;
  if (!IsPaged()) {
    data_ = static_cast<std::byte*>(::operator new(AllocatedSize(), std::align_val_t{kAlignment}));
    poison_.Fill(data_, AllocatedSize());
    return data_;
  }
  void* const pages =
      mmap(nullptr, AllocatedSize(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  try {
    poison_.MapOver(static_cast<std::byte*>(pages), AllocatedSize());
  } catch (...) {
    munmap(pages, AllocatedSize());
    throw;
  }
  data_ = static_cast<std::byte*>(pages);
  return data_;
}

void Storage::Discard(size_t offset, size_t size) {
  if (!owned_ || data_ == nullptr) return;
  if (IsPaged() && size == size_) {
    poison_.MapOver(data_, AllocatedSize());
  } else {
    poison_.Fill(data_ + offset, size);
  }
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

}  // namespace clrig::internal::sim
