// The file through which the helper process sees device memory. Pages move into it when a compiled
// kernel first needs them, and keep their addresses.

#ifndef CLRIG_FAKES_ENGINE_INTERNAL_SHARED_MEMORY_H_
#define CLRIG_FAKES_ENGINE_INTERNAL_SHARED_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/fork_aware.h"
#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/engine/common/memory_layout.h"

namespace clrig::internal::engine {

// Thread-safe, but for Open, IsOpen and Share, which take turns. In a forked child nothing is
// shared any more, and the pages become private.
class SharedMemory {
 public:
  SharedMemory() = default;

  // Before Share. If the host has closed the file's descriptor, it makes a new one; pages then keep
  // their contents, but are no longer shared. Throws std::system_error.
  const File& Open();
  bool IsOpen() const { return static_cast<bool>(file_); }

  // Where in the file the pages that begin at `start` lie, if they are shared.
  std::optional<uint64_t> OffsetOf(const std::byte* start) const;

  // Replaces whole mapped pages, and returns their offset. Only the `kept` parts keep their
  // contents; the rest becomes zeros that cost nothing. Throws std::system_error.
  uint64_t Share(std::span<std::byte> pages, std::span<const std::span<std::byte>> kept);

  // Frees the pages' part of the file, if they have one. The caller then unmaps them.
  void Release(const std::byte* start);

  // What has been released since the last call.
  std::vector<Extent> TakeReleased();

 private:
  struct Block {
    size_t size;
    std::optional<uint64_t> offset;  // nothing if its file is lost
  };

  void Unshare() CLRIG_REQUIRES(AfterFork::mutex());

  uint64_t end_ = 0;  // only Share uses it; offsets are never used twice

  File file_;  // changed only under AfterFork::mutex, by calls that take turns
  std::map<std::byte*, Block, std::less<>> blocks_ CLRIG_GUARDED_BY(AfterFork::mutex());
  std::vector<Extent> released_ CLRIG_GUARDED_BY(AfterFork::mutex());

  AfterFork after_fork_{[this] {
    AfterFork::mutex().IsHeld();
    Unshare();
  }};
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_INTERNAL_SHARED_MEMORY_H_
