// A golden case under the checker, the tracer and faults.

#ifndef CLRIG_TOOLS_GOLDEN_INTERNAL_CHECKED_CASE_H_
#define CLRIG_TOOLS_GOLDEN_INTERNAL_CHECKED_CASE_H_

#include <string>
#include <vector>

#include "clrig/fakes/faults/fault.h"
#include "clrig/fakes/faults/internal/logbook.h"
#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/trace/internal/log.h"
#include "clrig/tools/golden/golden.h"

namespace clrig::internal::golden {

struct CheckedResult {
  GoldenResult result{};  // findings have no say in it

  // Folded. Their places are lines of the case file.
  std::vector<Finding> findings{};

  trace::Chunks trace{};
};

struct Watchers {
  bool checker = true;
  bool tracer = false;

  // The calls of all cases that share a logbook are counted together.
  FaultPlan faults{};
  internal::faults::Logbook* logbook = nullptr;  // needed for faults
};

// A simulator serves one checker at a time, so nothing else may use `api` meanwhile.
CheckedResult RunCheckedCase(Api& api, const std::string& path, const GoldenOptions& options,
                             const Watchers& watchers);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_INTERNAL_CHECKED_CASE_H_
