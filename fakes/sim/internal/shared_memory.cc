#include "clrig/fakes/sim/internal/shared_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <tuple>
#include <utility>

namespace clrig::internal::sim {

size_t PageSize() {
  static const auto size = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

size_t RoundUp(size_t size, size_t multiple) { return (size + multiple - 1) / multiple * multiple; }

const File& SharedMemory::file() {
  const auto lock = AfterFork::Lock();
  if (!file_) file_ = File::InMemory("clrig-memory");
  return file_;
}

std::optional<uint64_t> SharedMemory::OffsetOf(const std::byte* start) const {
  const auto lock = AfterFork::Lock();
  const auto block = blocks_.find(start);
  return block == blocks_.end() ? std::nullopt : std::optional(block->second.offset);
}

uint64_t SharedMemory::Share(std::span<std::byte> pages,
                             std::span<const std::span<std::byte>> kept) {
  const File& shared = file();
  const helper::Extent extent{end_, pages.size()};
  end_ += extent.size;
  shared.Resize(end_);
  for (const std::span<std::byte> part : kept) {
    shared.WriteAt(extent.offset + static_cast<uint64_t>(part.data() - pages.data()),
                   {reinterpret_cast<const char*>(part.data()), part.size()});
  }
  const auto lock = AfterFork::Lock();
  if (mmap(pages.data(), pages.size(), PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_FIXED | (extent.size <= helper::kDenseSize ? MAP_POPULATE : 0),
           shared.get(), static_cast<off_t>(extent.offset)) == MAP_FAILED) {
    ThrowErrno("cannot share device memory");
  }
  blocks_.emplace(pages.data(), extent);
  return extent.offset;
}

void SharedMemory::Release(const std::byte* start) {
  const auto lock = AfterFork::Lock();
  const auto block = blocks_.find(start);
  if (block == blocks_.end()) return;
  const helper::Extent extent = released_.emplace_back(block->second);
  blocks_.erase(block);
  fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
            static_cast<off_t>(extent.offset), static_cast<off_t>(extent.size));
}

std::vector<helper::Extent> SharedMemory::TakeReleased() {
  const auto lock = AfterFork::Lock();
  return std::exchange(released_, {});
}

void SharedMemory::Unshare() {
  for (const auto& [start, extent] : blocks_) {
    std::ignore =
        mmap(start, extent.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE,
             file_.get(), static_cast<off_t>(extent.offset));
  }
  blocks_.clear();
  released_.clear();
  file_ = File();
}

}  // namespace clrig::internal::sim
