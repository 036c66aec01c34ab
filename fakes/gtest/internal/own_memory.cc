#include "fakes/gtest/internal/own_memory.h"

#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <utility>

#include "clrig/fakes/report/modules.h"
#include "clrig/fakes/report/places.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] int __sanitizer_get_ownership(const volatile void* block);
extern "C" [[gnu::weak]] size_t __sanitizer_get_allocated_size(const volatile void* block);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace clrig::internal {
namespace {

std::vector<dl_phdr_info> LoadedModules() {
  std::vector<dl_phdr_info> modules;
  dl_iterate_phdr(
      [](dl_phdr_info* module, size_t /*size*/, void* list) {
        static_cast<std::vector<dl_phdr_info>*>(list)->push_back(*module);
        return 0;
      },
      &modules);
  return modules;
}

size_t ModulesAtStart() {
  static const size_t kCount = LoadedModules().size();
  return kCount;
}
[[maybe_unused]] const size_t kCountedFromTheStart = ModulesAtStart();

}  // namespace

OwnMemory::OwnMemory() : file_(open("/proc/self/mem", O_RDONLY | O_CLOEXEC)) {
  ListSegments();
  for (const report::MappedRange& range : report::MappedRanges()) {
    if (range.is_private_data && range.path.empty()) anonymous_[range.end] = range.begin;
  }
  // After this, a free block either has a flag that says so, or lies in a thread's cache.
  malloc_trim(SIZE_MAX);
}

void OwnMemory::ListSegments() {
  size_t number = 0;
  for (const dl_phdr_info& module : LoadedModules()) {
    const bool is_driver = ++number > ModulesAtStart();
    if (!is_driver && report::IsSystemModule(module.dlpi_name)) continue;
    for (const auto& segment : std::span(module.dlpi_phdr, module.dlpi_phnum)) {
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0) {
        (is_driver ? drivers_data_ : static_storage_)
            .push_back({module.dlpi_addr + segment.p_vaddr, segment.p_memsz});
      } else if (segment.p_type == PT_TLS && module.dlpi_tls_data != nullptr && !is_driver) {
        static_storage_.push_back(
            {reinterpret_cast<uintptr_t>(module.dlpi_tls_data), segment.p_memsz});
      }
    }
  }
}

bool OwnMemory::IsInDriversData(uintptr_t address) const {
  return std::ranges::any_of(drivers_data_,
                             [address](Extent data) { return address - data.begin < data.size; });
}

bool OwnMemory::MayBeInHeap(uintptr_t address) const {
  const auto mapping = anonymous_.upper_bound(address);
  return address % kWord == 0 && mapping != anonymous_.end() && mapping->second <= address;
}

// What glibc writes into the second word of a block in a thread's cache.
uintptr_t OwnMemory::MarkOfCachedBlocks() const {
  if (__sanitizer_get_ownership != nullptr) return 0;
  // NOLINTBEGIN(*-no-malloc,*-owning-memory): it asks the allocator itself
  void* volatile block = std::malloc(2 * kWord);
  void* volatile spare = std::malloc(2 * kWord);  // so that the cache has room
  const auto address = reinterpret_cast<uintptr_t>(block);
  std::free(block);
  const uintptr_t mark = WordAt(address + kWord);
  std::free(spare);
  // NOLINTEND(*-no-malloc,*-owning-memory)
  return mark;
}

size_t OwnMemory::SizeOfBlock(uintptr_t block) const {
  if (!MayBeInHeap(block)) return 0;
  if (__sanitizer_get_ownership != nullptr) {
    const auto* const pointer = reinterpret_cast<const void*>(block);
    return __sanitizer_get_ownership(pointer) != 0 ? __sanitizer_get_allocated_size(pointer) : 0;
  }
  // glibc puts the size before a block, and a flag for it into that of the next.
  constexpr uintptr_t kFlags = 7;
  constexpr uintptr_t kPreviousIsInUse = 1;
  constexpr uintptr_t kIsMapped = 2;
  const uintptr_t header = WordAt(block - kWord);
  const size_t size = header & ~kFlags;
  const uintptr_t end = anonymous_.upper_bound(block)->first;
  if (size < 4 * kWord || size % (2 * kWord) != 0 || size - 2 * kWord > end - block) return 0;
  if ((header & kIsMapped) != 0) return size - 2 * kWord;
  if (mark_of_cached_ != 0 && WordAt(block + kWord) == mark_of_cached_) return 0;
  return (WordAt(block - kWord + size) & kPreviousIsInUse) != 0 ? size - kWord : 0;
}

void OwnMemory::ForEachWord(Extent extent,
                            const std::function<void(uintptr_t, uintptr_t)>& visit) const {
  // On the stack, where a search cannot find its own copies.
  constexpr size_t kMostWords = 2048;
  std::array<uintptr_t, kMostWords> words;  // NOLINT(*-member-init): pread fills it
  const uintptr_t end = extent.begin + extent.size;
  for (uintptr_t at = (extent.begin + kWord - 1) / kWord * kWord; at + kWord <= end;) {
    const ssize_t size =
        pread(descriptor_, words.data(), std::min(sizeof(words), end - at), static_cast<off_t>(at));
    if (std::cmp_less(size, kWord)) return;
    for (size_t i = 0; i < static_cast<size_t>(size) / kWord; ++i, at += kWord) visit(at, words[i]);
  }
}

uintptr_t OwnMemory::WordAt(uintptr_t address) const {
  uintptr_t word = 0;
  return pread(descriptor_, &word, kWord, static_cast<off_t>(address)) > 0 ? word : 0;
}

}  // namespace clrig::internal
