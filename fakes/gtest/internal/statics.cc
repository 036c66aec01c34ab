#include "fakes/gtest/internal/statics.h"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <unordered_set>
#include <utility>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/report/modules.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/symbolizer.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] int __sanitizer_get_ownership(const volatile void* block);
extern "C" [[gnu::weak]] size_t __sanitizer_get_allocated_size(const volatile void* block);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace clrig::internal {
namespace {

constexpr size_t kWord = sizeof(uintptr_t);

struct Extent {
  uintptr_t begin = 0;
  size_t size = 0;
};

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

// Those that come later are drivers, whose variables lead to all of their objects.
const size_t kModulesAtStart = LoadedModules().size();

// The writable data of the program and its libraries, with that of this thread.
std::vector<Extent> StaticStorage() {
  std::vector<Extent> extents;
  std::vector<dl_phdr_info> modules = LoadedModules();
  if (kModulesAtStart != 0) modules.resize(kModulesAtStart);
  for (const dl_phdr_info& module : modules) {
    if (report::IsSystemModule(module.dlpi_name)) continue;
    for (const auto& segment : std::span(module.dlpi_phdr, module.dlpi_phnum)) {
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0)
        extents.push_back({module.dlpi_addr + segment.p_vaddr, segment.p_memsz});
      if (segment.p_type == PT_TLS && module.dlpi_tls_data != nullptr)
        extents.push_back({reinterpret_cast<uintptr_t>(module.dlpi_tls_data), segment.p_memsz});
    }
  }
  return extents;
}

// Where a heap may lie: the beginning of each such mapping, by its end.
std::map<uintptr_t, uintptr_t> AnonymousMappings() {
  std::map<uintptr_t, uintptr_t> mappings;
  std::istringstream lines(ReadWholeFile("/proc/self/maps"));
  for (std::string line; std::getline(lines, line);) {
    if (line.find(" rw-p ") == std::string::npos || line.find('/') != std::string::npos) continue;
    constexpr int kHex = 16;
    mappings[std::stoull(line.substr(line.find('-') + 1), nullptr, kHex)] =
        std::stoull(line, nullptr, kHex);
  }
  return mappings;
}

// Empty if it is not known.
std::string_view VariableAt(uintptr_t address) {
  const report::LoadedModule module = report::ModuleOf(address);
  if (module.path.empty()) return {};
  return report::Symbolize(std::string(module.path), address - module.bias).mangled_name;
}

bool IsOwnVariable(std::string_view mangled) {
  mangled.remove_prefix(std::min(mangled.find_first_not_of("_ZNK"), mangled.size()));
  return mangled.starts_with("5clrig8internal") || mangled.starts_with("7testing");
}

class StaticsSearch {
 public:
  StaticsSearch(const std::vector<const void*>& handles,
                const std::vector<std::span<const std::byte>>& barred)
      : wanted_(handles.begin(), handles.end()), barred_(barred) {}

  std::set<const void*> Run() && {
    std::vector<Extent> variables;
    for (const Extent& storage : StaticStorage()) {
      ForEachWord(storage, [&](uintptr_t address, uintptr_t word) {
        if (IsHandle(word) || MayBeInHeap(word)) variables.push_back({address, kWord});
      });
    }
    for (const Extent& variable : variables) {
      const std::string_view name = VariableAt(variable.begin);
      if (!IsOwnVariable(name)) Visit(variable, /*follows=*/!name.empty());
    }
    for (; !blocks_.empty() && found_.size() < wanted_.size(); blocks_.pop_front())
      Visit(blocks_.front(), /*follows=*/true);
    return std::move(found_);
  }

 private:
  // By a system call, since a pointer may be stale and a sanitizer would object.
  template <class Visitor>
  void ForEachWord(Extent extent, const Visitor& visit) const {
    constexpr size_t kMostWords = size_t{1} << 15U;
    std::vector<uintptr_t> words(std::min(extent.size / kWord, kMostWords));
    const uintptr_t end = extent.begin + extent.size;
    for (uintptr_t at = (extent.begin + kWord - 1) / kWord * kWord; at + kWord <= end;) {
      const ssize_t size = pread(descriptor_, words.data(),
                                 std::min(words.size() * kWord, end - at), static_cast<off_t>(at));
      if (size < static_cast<ssize_t>(kWord)) return;
      for (size_t i = 0; i < static_cast<size_t>(size) / kWord; ++i, at += kWord)
        visit(at, words[i]);
    }
  }

  uintptr_t WordAt(uintptr_t address) const {
    uintptr_t result = 0;
    ForEachWord({address, kWord}, [&](uintptr_t /*address*/, uintptr_t word) { result = word; });
    return result;
  }

  bool IsHandle(uintptr_t word) const {
    return word != 0 && wanted_.contains(reinterpret_cast<const void*>(word));
  }

  bool MayBeInHeap(uintptr_t word) const {
    const auto mapping = mappings_.upper_bound(word);
    return word % kWord == 0 && mapping != mappings_.end() && mapping->second <= word;
  }

  bool IsBarred(uintptr_t word) const {
    return std::ranges::any_of(barred_, [word](std::span<const std::byte> bytes) {
      return word - reinterpret_cast<uintptr_t>(bytes.data()) < bytes.size();
    });
  }

  // Zero unless an allocated block begins there.
  size_t SizeOfBlock(uintptr_t block) const {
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
    const uintptr_t end = mappings_.upper_bound(block)->first;
    if (size < 4 * kWord || size % (2 * kWord) != 0 || size - 2 * kWord > end - block) return 0;
    if ((header & kIsMapped) != 0) return size - 2 * kWord;
    return (WordAt(block - kWord + size) & kPreviousIsInUse) != 0 ? size - kWord : 0;
  }

  void Visit(Extent extent, bool follows) {
    ForEachWord(extent, [&](uintptr_t /*address*/, uintptr_t word) {
      if (IsHandle(word)) {
        found_.insert(reinterpret_cast<const void*>(word));
      } else if (follows && MayBeInHeap(word) && !IsBarred(word)) {
        // An array's length or a first base class may come before what it points to.
        const uintptr_t block = word - word % (2 * kWord);
        if (seen_.insert(block).second) blocks_.push_back({block, SizeOfBlock(block)});
      }
    });
  }

  const std::unordered_set<const void*> wanted_;
  const std::vector<std::span<const std::byte>>& barred_;
  const std::map<uintptr_t, uintptr_t> mappings_ = AnonymousMappings();
  const File memory_{open("/proc/self/mem", O_RDONLY | O_CLOEXEC)};
  const int descriptor_ = memory_.get();
  std::unordered_set<uintptr_t> seen_;
  std::deque<Extent> blocks_;
  std::set<const void*> found_;
};

}  // namespace

std::set<const void*> FindInStatics(const std::vector<const void*>& handles,
                                    const std::vector<std::span<const std::byte>>& barred) {
  try {
    return StaticsSearch(handles, barred).Run();
  } catch (const std::system_error&) {
    return {};  // The process may not read its own memory, so all count as leaks.
  }
}

}  // namespace clrig::internal
