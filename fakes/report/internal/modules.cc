#include "clrig/fakes/report/internal/modules.h"

#include <dlfcn.h>
#include <link.h>

#include <charconv>
#include <fstream>
#include <string>

namespace clrig::internal::report {
namespace {

// The kernel's name for a file stays right when the process changes its folder.
std::string FileMappedAt(uintptr_t address) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    const char* const stop = line.data() + line.size();
    uintptr_t begin = 0;
    uintptr_t end = 0;
    const char* const dash = std::from_chars(line.data(), stop, begin, 16).ptr;
    if (dash != stop) std::from_chars(dash + 1, stop, end, 16);
    const size_t path = line.find('/');
    if (begin <= address && address < end && path != std::string::npos) return line.substr(path);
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

}  // namespace

void FindModules(Finding& finding) {
  const link_map* last = nullptr;  // of those that the loader knows by no absolute path
  std::string path_of_last;
  for (Finding::Call& call : finding.calls) {
    for (Finding::Frame& frame : call.stack) {
      const link_map* const module = frame.module.empty() ? ModuleAt(frame.address) : nullptr;
      if (module == nullptr) continue;
      const bool is_absolute = module->l_name[0] == '/';
      if (!is_absolute && module != last) {
        last = module;
        path_of_last = FileMappedAt(frame.address);
      }
      frame.module = is_absolute ? module->l_name : path_of_last;
      if (!frame.module.empty()) frame.address -= module->l_addr;
    }
  }
}

uintptr_t ExecutableBias() {
  uintptr_t bias = 0;
  const auto take_first = [](dl_phdr_info* info, size_t /*size*/, void* result) {
    *static_cast<uintptr_t*>(result) = info->dlpi_addr;
    return 1;
  };
  dl_iterate_phdr(take_first, &bias);
  return bias;
}

}  // namespace clrig::internal::report
