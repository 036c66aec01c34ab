// Addresses in a form that outlasts their process.

#ifndef CLRIG_FAKES_REPORT_MODULES_H_
#define CLRIG_FAKES_REPORT_MODULES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// Gives each frame that has only an address in this process its module, and the address in that.
// Thread-safe.
void FindModules(Finding& finding);

// Thread-safe.
const std::string& ExecutablePath();

struct MappedRange {
  bool Holds(uintptr_t address) const { return begin <= address && address < end; }

  uintptr_t begin = 0;
  uintptr_t end = 0;
  bool is_code = false;
  bool is_private_data = false;  // it may be read and written, and is not shared
  std::string path{};            // empty if it is of no file
};

// This process's, in the order of their addresses.
std::vector<MappedRange> MappedRanges();

struct LoadedModule {
  std::string_view path{};  // empty if there is none
  uintptr_t bias = 0;
};

// After a first call of ExecutablePath, a signal handler may call this.
LoadedModule ModuleOf(uintptr_t address);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_MODULES_H_
