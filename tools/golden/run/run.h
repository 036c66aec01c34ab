// What the two runners share.

#ifndef CLRIG_TOOLS_GOLDEN_RUN_RUN_H_
#define CLRIG_TOOLS_GOLDEN_RUN_RUN_H_

#include <optional>
#include <vector>

#include "clrig/runtime/error.h"
#include "clrig/tools/golden/data/array.h"
#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/run/line_log.h"

namespace clrig::internal::golden {

// What the host has of one buffer after the run: neither if nothing copied it back.
struct BufferResult {
  std::optional<Array> values{};
  bool matched = false;  // It was compared as it came, and so was not kept.
};

using Results = std::vector<BufferResult>;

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

#endif  // CLRIG_TOOLS_GOLDEN_RUN_RUN_H_
