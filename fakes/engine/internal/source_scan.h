// Finds the kernels in OpenCL C without a compiler or a preprocessor.

#ifndef CLRIG_FAKES_ENGINE_INTERNAL_SOURCE_SCAN_H_
#define CLRIG_FAKES_ENGINE_INTERNAL_SOURCE_SCAN_H_

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clrig::internal::engine {

struct SourceNames {
  // What follows `kernel void`, in order.
  std::vector<std::string> kernels{};

  // The words that a macro could turn into a kernel's name: those in directives, and the arguments
  // of calls outside any function.
  std::set<std::string> macro_words{};
};

// Adds to `names`.
void ScanSource(std::string_view source, SourceNames& names);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_INTERNAL_SOURCE_SCAN_H_
