// Guesses from a kernel's text, about what its signature does not say.

#ifndef CLRIG_TOOLS_GOLDEN_OUTPUT_SOURCE_HINTS_H_
#define CLRIG_TOOLS_GOLDEN_OUTPUT_SOURCE_HINTS_H_

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "clrig/tools/golden/data/element_type.h"

namespace clrig::internal::golden {

struct SourceHints {
  size_t dimensions = 1;
  bool uses_groups = false;
  std::map<std::string, Scalar> pixels{};  // what each image is read or written as, by its name
};

// Macros are not expanded. What the kernel's own body leaves open is judged by the whole source.
SourceHints FindHints(std::string_view source, std::string_view kernel);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_OUTPUT_SOURCE_HINTS_H_
