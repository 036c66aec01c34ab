// Bytes of device memory, which hold poison until they are written.

#ifndef CLRIG_FAKES_ENGINE_STORAGE_H_
#define CLRIG_FAKES_ENGINE_STORAGE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/engine/undefined_map.h"
#include "clrig/fakes/report/call_scope.h"

namespace clrig::internal::engine {

class SharedMemory;

class Poison {
 public:
  explicit Poison(uint32_t pattern) : pattern_(pattern) {}
  Poison(const Poison&) = delete;
  Poison& operator=(const Poison&) = delete;

  uint32_t pattern() const { return pattern_; }

  // The pattern is aligned to addresses, so that it reads the same wherever a fill began.
  void Fill(std::byte* bytes, size_t size) const;
  std::byte At(const std::byte* address) const;

  // Covers whole pages with private views of one poisoned file, so that a page costs memory only
  // once it is written. Throws std::bad_alloc.
  void MapOver(std::byte* pages, size_t size);

 private:
  uint32_t pattern_;
  File file_;
};

// How much of a root device's global memory is in use.
struct Budget {
  uint64_t capacity = 0;
  uint64_t used = 0;
};

class Storage {
 public:
  // Enough for OpenCL's largest type.
  static constexpr size_t kAlignment = 128;

  // From this size on it has pages of its own.
  static constexpr size_t kPagedSize = size_t{64} << 10;

  struct ForSvm {};
  struct Paged {};

  // What looks after the host's use of these bytes. It ends before they do.
  class Watch {
   public:
    virtual ~Watch() = default;
  };

  Storage(Poison& poison, size_t size) : poison_(poison), size_(size) {}

  // Pages of its own, however small it is.
  Storage(Poison& poison, size_t size, Paged /*tag*/)
      : poison_(poison), size_(size), wants_pages_(true) {}

  // Memory at an address that the helper process can use too.
  Storage(Poison& poison, size_t size, ForSvm /*tag*/)
      : poison_(poison), size_(size), wants_pages_(true), is_svm_(true) {}

  // Memory that stays the host's, and is never poisoned.
  Storage(Poison& poison, size_t size, std::byte* borrowed)
      : poison_(poison), size_(size), data_(borrowed), owned_(false) {}

  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  size_t size() const { return size_; }
  const Poison& poison() const { return poison_; }
  bool is_svm() const { return is_svm_; }
  bool IsPaged() const { return owned_ && (wants_pages_ || size_ >= kPagedSize); }

  // Allocates on the first call, which must hold the driver's lock. Throws std::bad_alloc.
  std::byte* data();

  // All the pages of paged storage.
  std::span<std::byte> pages() { return {data(), AllocatedSize()}; }

  // The protected bytes on each side of those.
  size_t Margin() const;

  void Discard(size_t offset, size_t size);

  // How far past the end the first byte lies that was written there. Repairs the damage.
  std::optional<size_t> TakeOverrun();

  // Moves the cost of these bytes to `budget`. Returns false if they do not fit.
  bool ChargeTo(Budget& budget);

  // Moves paged storage into the file, unless it is there, and returns its offset. `shared` must
  // outlive it. Throws std::system_error.
  uint64_t ShareIn(SharedMemory& shared);

  // Whether sharing has left zeros in place of some of its poison.
  bool LacksPoison() const { return lacks_poison_; }

  // Null unless its undefined bytes are followed. The map is for the one command that is running,
  // and needs no lock. Any thread may stop the following, which is for good.
  UndefinedMap* undefined() { return is_followed_ ? &undefined_ : nullptr; }
  void StartFollowing() { is_followed_ = true; }
  void StopFollowing() { is_followed_ = false; }

  // For SVM: clSVMAlloc's call and flags.
  report::Site created;
  bool read_only = false;
  bool write_only = false;

  // For a rerun's copy of SVM: the address at which the kernel must see it.
  std::byte* stands_for = nullptr;

  // For SVM and mapped regions, under an observer.
  std::unique_ptr<Watch> watch;

  // How often each kernel argument has had the chance to write it while it was read-only.
  std::map<size_t, uint64_t> chances_to_write;

  // What listing its undefined bytes has cost beyond the work of the launches that got the lists.
  uint64_t listing_debt = 0;

 private:
  size_t AllocatedSize() const;
  void MapPages();
  std::vector<std::span<std::byte>> PartsWorthKeeping() const;

  Poison& poison_;
  const size_t size_;
  std::byte* data_ = nullptr;
  const bool owned_ = true;
  const bool wants_pages_ = false;
  const bool is_svm_ = false;
  SharedMemory* shared_ = nullptr;  // once it has been shared
  Budget* budget_ = nullptr;
  bool lacks_poison_ = false;
  std::atomic<bool> is_followed_ = false;
  UndefinedMap undefined_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_STORAGE_H_
