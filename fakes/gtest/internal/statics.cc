#include "fakes/gtest/internal/statics.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <memory_resource>
#include <string>
#include <string_view>
#include <system_error>
#include <unordered_set>
#include <utility>

#include "clrig/fakes/report/modules.h"
#include "clrig/fakes/report/symbolizer.h"
#include "fakes/gtest/internal/own_memory.h"

namespace clrig::internal {
namespace {

// Empty if it is not known.
std::string_view VariableAt(uintptr_t address) {
  const report::LoadedModule module = report::ModuleOf(address);
  if (module.path.empty()) return {};
  return report::Symbolize(std::string(module.path), address - module.bias).mangled_name;
}

// The spare bytes of their blocks may hold anything that was freed, such as a leaked handle.
bool IsOwnVariable(std::string_view mangled) {
  // TEST gives each test's class this member.
  if (mangled.ends_with("10test_info_E")) return true;
  mangled.remove_prefix(std::min(mangled.find_first_not_of("_ZNK"), mangled.size()));
  return mangled.starts_with("5clrig8internal") || mangled.starts_with("7testing");
}

// Whether it points into the virtual table of one of the simulator's or the checker's classes, or
// of a shared_ptr's block for one.
bool IsOwnClass(uintptr_t word) {
  const std::string_view name = VariableAt(word);
  return name.starts_with("_ZTV") &&
         std::ranges::any_of(
             std::array{"5clrig8internal3sim", "5clrig8internal5check", "5clrig8internal6engine",
                        "5clrig8internal5trace"},
             [&](const char* scope) { return name.find(scope) != std::string_view::npos; });
}

// The spare bytes of the program's blocks often point to what was freed, and is clrig's or a
// driver's by now. All handles can be found from there, so the search turns back wherever it meets
// their data.
class StaticsSearch {
 public:
  StaticsSearch(const std::vector<const void*>& handles,
                std::vector<std::span<const std::byte>> barred)
      : wanted_(handles.begin(), handles.end(), 0, &arena_), barred_(std::move(barred)) {
    barred_.push_back(std::as_bytes(std::span(handles)));
  }

  std::set<const void*> Run(Reach reach) && {
    for (const Extent& storage : memory_.static_storage()) {
      memory_.ForEachWord(storage, [this](uintptr_t address, uintptr_t word) {
        if (!IsHandle(word) && !memory_.MayBeInHeap(word)) return;
        const std::string_view name = VariableAt(address);
        const bool is_threads = report::ModuleOf(address).path.empty();
        if (!IsOwnVariable(name) && (IsHandle(word) || !name.empty() || is_threads))
          Visit(address, word);
      });
    }
    if (reach == Reach::kVariables) blocks_.clear();
    for (; !blocks_.empty() && found_.size() < wanted_.size(); blocks_.pop_front())
      memory_.ForEachWord(blocks_.front(),
                          [this](uintptr_t at, uintptr_t word) { Visit(at, word); });
    return {found_.begin(), found_.end()};
  }

 private:
  using Extent = OwnMemory::Extent;
  static constexpr size_t kWord = OwnMemory::kWord;

  bool IsHandle(uintptr_t word) const {
    return word != 0 && wanted_.contains(reinterpret_cast<const void*>(word));
  }

  bool IsBarred(uintptr_t word) const {
    return std::ranges::any_of(barred_, [word](std::span<const std::byte> bytes) {
      return word - reinterpret_cast<uintptr_t>(bytes.data()) < bytes.size();
    });
  }

  // A driver's object begins with its dispatch table or its virtual table. The program's may begin
  // with a platform, which is barred.
  bool IsForeign(uintptr_t block) const {
    const uintptr_t first = memory_.WordAt(block);
    return memory_.IsInDriversData(first) ? !IsBarred(first) : IsOwnClass(first);
  }

  // Whether the handle lies in an entry of clrig's own tables, before a pointer to its object.
  bool IsOwnEntry(uintptr_t address, uintptr_t handle) const {
    const uintptr_t object = memory_.WordAt(address + kWord);
    if (!memory_.MayBeInHeap(object) || !IsOwnClass(memory_.WordAt(object))) return false;
    bool has_handle = false;
    memory_.ForEachWord({object, 8 * kWord}, [&](uintptr_t /*address*/, uintptr_t word) {
      has_handle |= word == handle;
    });
    return has_handle;
  }

  void Visit(uintptr_t address, uintptr_t word) {
    if (IsHandle(word)) {
      if (!IsOwnEntry(address, word)) found_.insert(reinterpret_cast<const void*>(word));
    } else if (memory_.MayBeInHeap(word) && !IsBarred(word)) {
      // An array's length or a first base class may come before what it points to.
      const uintptr_t block = word - word % (2 * kWord);
      const size_t size = seen_.insert(block).second ? memory_.SizeOfBlock(block) : 0;
      if (size > 0 && !IsForeign(block)) blocks_.push_back({block, size});
    }
  }

  // Its own lists must not take the place of blocks that were just freed.
  std::pmr::monotonic_buffer_resource arena_{size_t{1} << 20U};
  const std::pmr::unordered_set<const void*> wanted_;
  std::pmr::unordered_set<const void*> found_{std::pmr::polymorphic_allocator<>(&arena_)};
  std::pmr::unordered_set<uintptr_t> seen_{&arena_};
  std::pmr::deque<Extent> blocks_{&arena_};

  std::vector<std::span<const std::byte>> barred_;
  const OwnMemory memory_;
};

}  // namespace

std::set<const void*> FindInStatics(const std::vector<const void*>& handles,
                                    const std::vector<std::span<const std::byte>>& barred,
                                    Reach reach) {
  try {
    return StaticsSearch(handles, barred).Run(reach);
  } catch (const std::system_error&) {
    return {};  // The process may not read its own memory, so all count as leaks.
  }
}

}  // namespace clrig::internal
