#include "clrig/fakes/report/modules.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <fstream>
#include <memory>
#include <string>

namespace clrig::internal::report {
namespace {

// The kernel's name for a file stays right when the process changes its folder.
std::string FileMappedAt(uintptr_t address) {
  for (const MappedRange& range : MappedRanges()) {
    if (range.Holds(address)) return range.path;
  }
  return "";
}

// Unlike dl_iterate_phdr, these take no lock that a fork could leave held.
const link_map* ModuleAt(uintptr_t address) {
  void* const pointer = reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
#if __GLIBC_PREREQ(2, 35)
  dl_find_object found{};
  return _dl_find_object(pointer, &found) == 0 ? found.dlfo_link_map : nullptr;
#else
  Dl_info info{};
  void* module = nullptr;
  return dladdr1(pointer, &info, &module, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(module)
                                                                : nullptr;
#endif
}

std::string PathOf(const link_map& module, uintptr_t address) {
  if (module.l_name[0] == '/') return module.l_name;
  return module.l_name[0] != '\0' ? FileMappedAt(address) : ExecutablePath();
}

}  // namespace

std::vector<MappedRange> MappedRanges() {
  std::vector<MappedRange> ranges;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    const char* const stop = line.data() + line.size();
    MappedRange& range = ranges.emplace_back();
    const char* const dash = std::from_chars(line.data(), stop, range.begin, 16).ptr;
    if (dash != stop) std::from_chars(dash + 1, stop, range.end, 16);
    range.is_code = line.find('x') == line.find(' ') + 3;
    range.is_private_data = line.find(" rw-p ") == line.find(' ');
    range.path = line.substr(std::min(line.find('/'), line.size()));
  }
  return ranges;
}

// It is on most stacks, and never changes.
const std::string& ExecutablePath() {
  static constinit std::atomic<const std::string*> executable = nullptr;
  if (executable == nullptr) {
    auto path = std::make_unique<const std::string>(FileMappedAt(getauxval(AT_PHDR)));
    const std::string* none = nullptr;
    if (executable.compare_exchange_strong(none, path.get())) return *path.release();
  }
  return *executable.load();
}

LoadedModule ModuleOf(uintptr_t address) {
  const link_map* const module = ModuleAt(address);
  if (module == nullptr) return {};
  return {module->l_name[0] != '\0' ? std::string_view(module->l_name) : ExecutablePath(),
          module->l_addr};
}

void FindModules(Finding& finding) {
  for (Finding::Call& call : finding.calls) {
    for (Finding::Frame& frame : call.stack) {
      if (frame.origin != Finding::Frame::Origin::kNative || !frame.module.empty()) continue;
      const link_map* const module = ModuleAt(frame.address);
      if (module == nullptr) continue;
      frame.module = PathOf(*module, frame.address);
      if (!frame.module.empty()) frame.address -= module->l_addr;
    }
  }
}

}  // namespace clrig::internal::report
