// The value of an `arg_in` or `arg_out` key.

#ifndef CLRIG_TOOLS_GOLDEN_PIGLIT_PARSE_ARGUMENT_H_
#define CLRIG_TOOLS_GOLDEN_PIGLIT_PARSE_ARGUMENT_H_

#include <string_view>

#include "clrig/tools/golden/piglit/test_file.h"

namespace clrig::internal::golden::piglit {

enum class Direction { kIn, kOut };

// Throws a CaseError with no line. Takes memory in proportion to the text, not to the sizes in it.
Argument ParseArgument(std::string_view text, Direction direction);

}  // namespace clrig::internal::golden::piglit

#endif  // CLRIG_TOOLS_GOLDEN_PIGLIT_PARSE_ARGUMENT_H_
