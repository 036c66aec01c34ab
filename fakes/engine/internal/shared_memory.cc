#include "fakes/engine/internal/shared_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "clrig/fakes/base/mutex.h"

namespace clrig::internal::engine {
namespace {

void ReplaceByPrivateCopy(std::byte* pages, size_t size) {
  void* const copy = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (copy == MAP_FAILED || mprotect(pages, size, PROT_READ) != 0) return;
  std::memcpy(copy, pages, size);
  mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, pages);
}

}  // namespace

const File& SharedMemory::Open() {
  const Lock lock(AfterFork::mutex());
  if (file_) return file_;
  for (auto& [start, block] : blocks_) block.offset.reset();
  file_ = File::InMemory("clrig-memory");
  return file_;
}

std::optional<uint64_t> SharedMemory::OffsetOf(const std::byte* start) const {
  const Lock lock(AfterFork::mutex());
  const auto block = blocks_.find(start);
  return block == blocks_.end() ? std::nullopt : block->second.offset;
}

uint64_t SharedMemory::Share(std::span<std::byte> pages,
                             std::span<const std::span<std::byte>> kept) {
  const Extent extent{end_, pages.size()};
  end_ += extent.size;
  file_.Resize(end_);
  for (const std::span<std::byte> part : kept) {
    file_.WriteAt(extent.offset + static_cast<uint64_t>(part.data() - pages.data()),
                  {reinterpret_cast<const char*>(part.data()), part.size()});
  }
  const Lock lock(AfterFork::mutex());
  if (mmap(pages.data(), pages.size(), PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_FIXED | (extent.size <= kDenseSize ? MAP_POPULATE : 0), file_.get(),
           static_cast<off_t>(extent.offset)) == MAP_FAILED) {
    ThrowErrno("cannot share device memory");
  }
  blocks_.insert_or_assign(pages.data(), Block{pages.size(), extent.offset});
  return extent.offset;
}

void SharedMemory::Release(const std::byte* start) {
  const Lock lock(AfterFork::mutex());
  const auto block = blocks_.find(start);
  if (block == blocks_.end()) return;
  const auto [size, offset] = block->second;
  blocks_.erase(block);
  if (!offset) return;
  released_.push_back({*offset, size});
  fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(*offset),
            static_cast<off_t>(size));
}

std::vector<Extent> SharedMemory::TakeReleased() {
  const Lock lock(AfterFork::mutex());
  return std::exchange(released_, {});
}

void SharedMemory::Unshare() {
  for (const auto& [start, block] : blocks_) {
    if (!block.offset ||
        mmap(start, block.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE,
             file_.get(), static_cast<off_t>(*block.offset)) == MAP_FAILED) {
      ReplaceByPrivateCopy(start, block.size);
    }
  }
  blocks_.clear();
  released_.clear();
  file_ = File();
}

}  // namespace clrig::internal::engine
