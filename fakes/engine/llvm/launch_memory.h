// Shows a launch's arguments to the helper process.
//
// Large memory and SVM are shared in place. Small memory, and the host's own, is copied to shared
// pages and back, so that it costs nothing until a compiled kernel runs.

#ifndef CLRIG_FAKES_ENGINE_LLVM_LAUNCH_MEMORY_H_
#define CLRIG_FAKES_ENGINE_LLVM_LAUNCH_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include "clrig/fakes/engine/engine.h"
#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "clrig/fakes/engine/storage.h"
#include "fakes/engine/internal/shared_memory.h"
#include "fakes/engine/llvm/launch_causes.h"

namespace clrig::internal::engine {

// Serves one launch at a time.
class LaunchMemory {
 public:
  // Other commands may change the memory of a launch that `may_pause`.
  explicit LaunchMemory(SharedMemory& shared, bool may_pause = false)
      : shared_(shared), may_pause_(may_pause) {}
  LaunchMemory(const LaunchMemory&) = delete;
  LaunchMemory& operator=(const LaunchMemory&) = delete;
  ~LaunchMemory();

  // Fills in the request's regions, arguments and undefined bytes. `code` and `arguments` must last
  // until the next call. Unless it throws, End must follow.
  void Begin(const KernelCode& code, std::span<const Argument> arguments, LaunchCauses& causes,
             helper::LaunchRequest& request);

  // Brings the results back.
  void End();

  // After that, for a launch that has ended.
  void NoteUndefined(const helper::LaunchReply& reply, const LaunchCauses& causes) const;

  // Each launch gets a list of all that is undefined in its arguments, however little it touches.
  // Where the lists have long cost more than the launches, this forgets the scattered bytes, and
  // returns the argument.
  std::optional<size_t> SettleListing(uint64_t work) const;

  // For an unchecked access that hit a guard page, at an offset from the start of a region's pages.
  KernelFault Describe(const char* verb, size_t region, int64_t offset) const;

 private:
  struct Region {
    bool IsCopy() const { return shown != bytes.data(); }
    UndefinedMap* Undefined() const { return storage == nullptr ? nullptr : storage->undefined(); }

    // Where `bytes` begin in each.
    size_t InStorage() const { return static_cast<size_t>(bytes.data() - storage->data()); }
    size_t InPages() const { return static_cast<size_t>(shown - pages.data()); }

    std::span<std::byte> bytes;  // of arguments that overlap
    Storage* storage;            // null if they have more than one
    std::span<std::byte> pages{};
    std::byte* shown = nullptr;  // where `bytes` lie in `pages`
    uint64_t listing_cost = 0;
    std::vector<std::byte> original{};  // of a copy, if the launch may pause
  };
  struct Slot {
    std::span<std::byte> pages;
    uint64_t last_launch;
  };

  void FindRegions();
  size_t RegionOf(const Argument& argument) const;
  helper::Region Show(Region& region);
  void ListUndefined(LaunchCauses& causes, helper::LaunchRequest& request);
  std::span<std::byte> TakeSlot(size_t size);
  void DropSlot();
  helper::LaunchArgument Translate(const KernelParameter& parameter,
                                   const Argument& argument) const;

  SharedMemory& shared_;
  const bool may_pause_;
  std::list<Slot> slots_;  // pages for copies, the latest used first
  size_t slot_bytes_ = 0;
  uint64_t launch_ = 0;

  const KernelCode* code_ = nullptr;
  std::span<const Argument> arguments_;
  std::vector<Region> regions_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_LAUNCH_MEMORY_H_
