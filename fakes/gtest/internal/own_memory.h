// This process's static variables and heap, for code that follows pointers which may be stale.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_OWN_MEMORY_H_
#define CLRIG_FAKES_GTEST_INTERNAL_OWN_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "clrig/fakes/base/file.h"

namespace clrig::internal {

// It knows the mappings as they were when it was made.
class OwnMemory {
 public:
  static constexpr size_t kWord = sizeof(uintptr_t);

  struct Extent {
    uintptr_t begin = 0;
    size_t size = 0;
  };

  // Throws std::system_error if the process may not read its own memory.
  OwnMemory();

  // The writable data of the program and of the libraries that it has started with, and this
  // thread's. Those that come later are taken for drivers.
  const std::vector<Extent>& static_storage() const { return static_storage_; }
  bool IsInDriversData(uintptr_t address) const;

  bool MayBeInHeap(uintptr_t address) const;

  // Zero unless an allocated block begins there, of glibc's or of a sanitizer's.
  size_t SizeOfBlock(uintptr_t block) const;

  // Both stop at what is not mapped. No sanitizer sees them.
  void ForEachWord(Extent extent,
                   const std::function<void(uintptr_t address, uintptr_t word)>& visit) const;
  uintptr_t WordAt(uintptr_t address) const;

 private:
  void ListSegments();
  uintptr_t MarkOfCachedBlocks() const;

  const File file_;
  const int descriptor_ = file_.get();
  const uintptr_t mark_of_cached_ = MarkOfCachedBlocks();
  std::vector<Extent> static_storage_;
  std::vector<Extent> drivers_data_;
  std::map<uintptr_t, uintptr_t> anonymous_;  // the beginning of each such mapping, by its end
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_OWN_MEMORY_H_
