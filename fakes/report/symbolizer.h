// What an executable or a library says about one of its addresses.

#ifndef CLRIG_FAKES_REPORT_SYMBOLIZER_H_
#define CLRIG_FAKES_REPORT_SYMBOLIZER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

struct Symbol {
  std::string mangled_name{};  // of a function or a variable; empty in a stripped file
  uint64_t size = 0;
  std::string
      compiled_in{};  // the folder at which its frames' relative files start, if it is known

  // The functions that were inlined there, innermost first, and then the symbol's own. Their names
  // have no parameters.
  std::vector<Finding::Frame> frames{};
};

// `module` need not be loaded. Gives at least one frame, with whatever is known. Thread-safe; the
// first use of a module takes tens of milliseconds, and the result lasts as long as the process.
const Symbol& Symbolize(const std::string& module, uint64_t address);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_SYMBOLIZER_H_
