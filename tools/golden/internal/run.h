// What the two runners share.

#ifndef CLRIG_TOOLS_GOLDEN_INTERNAL_RUN_H_
#define CLRIG_TOOLS_GOLDEN_INTERNAL_RUN_H_

#include <optional>
#include <vector>

#include "clrig/runtime/error.h"
#include "clrig/tools/golden/internal/array.h"
#include "clrig/tools/golden/internal/case_error.h"
#include "clrig/tools/golden/internal/line_log.h"

namespace clrig::internal::golden {

// For each buffer of the case, the host's values after the run; none if nothing copied it back.
using Results = std::vector<std::optional<Array>>;

// Returns action(), whose calls are this line's, and turns the runtime's Error into a RunError at
// `line`.
template <typename Action>
decltype(auto) RunLine(int line, const Action& action) {
  const LineLog::Span span(line);
  try {
    return action();
  } catch (const Error& error) {
    throw RunError(error.what(), line, error.code());
  }
}

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_INTERNAL_RUN_H_
