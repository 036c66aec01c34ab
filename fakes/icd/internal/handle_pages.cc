#include "fakes/icd/internal/handle_pages.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <functional>
#include <new>

namespace clrig::internal::icd {
namespace {

constexpr size_t kTileBytes = size_t{1} << 20;
constexpr size_t kTileWords = kTileBytes / sizeof(void*);
constexpr size_t kPinnedWords = 512;

// Four thousand million handles. Each tile is a mapping, and Linux allows a process 65,530.
constexpr size_t kMostTiles = size_t{1} << 15;

// Under `ulimit -v`, most of the address space must be left to the program.
size_t TilesToReserve() {
  constexpr size_t kShare = 16;
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0) return kMostTiles;
  return std::clamp<size_t>(limit.rlim_cur / kShare / kTileBytes, 1, kMostTiles);
}

}  // namespace

HandlePages::HandlePages(const void* dispatch) : dispatch_(dispatch) {
  for (size_t tiles = TilesToReserve(); begin_ == nullptr; tiles /= 2) {
    if (tiles == 0) throw std::bad_alloc();
    void* const range = mmap(nullptr, tiles * kTileBytes, PROT_NONE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) continue;
    mapped_end_ = begin_ = static_cast<const void**>(range);
    end_ = begin_ + tiles * kTileWords;
  }
  next_ = begin_ + kPinnedWords;
  FillTile();
}

void HandlePages::FillTile() {
  if (mmap(mapped_end_, kTileBytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED,
           -1, 0) == MAP_FAILED) {
    throw std::bad_alloc();
  }
  std::fill_n(mapped_end_, kTileWords, dispatch_);
  // A write through one handle would spoil a word of every tile.
  mprotect(mapped_end_, kTileBytes, PROT_READ);
  mapped_end_ += kTileWords;
}

void HandlePages::AddTile() {
  if (mapped_end_ == end_) throw std::bad_alloc();
  // An old size of zero maps the same pages again. Valgrind refuses that.
  if (mremap(begin_, 0, kTileBytes, MREMAP_MAYMOVE | MREMAP_FIXED, mapped_end_) == MAP_FAILED) {
    FillTile();
    return;
  }
  // The full tile stays readable, but no longer counts as resident.
  madvise(mapped_end_ - kTileWords, kTileBytes, MADV_DONTNEED);
  mapped_end_ += kTileWords;
}

void* HandlePages::Pinned(size_t index) {
  if (index >= kPinnedWords) throw std::bad_alloc();
  return begin_ + index;
}

void* HandlePages::Fresh() {
  if (next_ == mapped_end_) AddTile();
  return next_++;
}

HandlePages::Issued HandlePages::issued() const { return {begin_ + kPinnedWords, next_}; }

bool HandlePages::Issued::Contains(const void* handle) const {
  return !std::less()(handle, begin) && std::less()(handle, end);
}

}  // namespace clrig::internal::icd
