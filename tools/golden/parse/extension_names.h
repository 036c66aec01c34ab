// Tells a misspelt requirement from one that the device lacks.

#ifndef CLRIG_TOOLS_GOLDEN_PARSE_EXTENSION_NAMES_H_
#define CLRIG_TOOLS_GOLDEN_PARSE_EXTENSION_NAMES_H_

#include <string_view>

namespace clrig::internal::golden {

// For an extension that the device does not list. Throws CaseError at `line` unless another device
// could, since a slip would skip the case for ever.
void RequireKnownExtension(std::string_view name, int line);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PARSE_EXTENSION_NAMES_H_
