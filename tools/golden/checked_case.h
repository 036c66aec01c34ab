// A golden case under the checker, the tracer and faults.

#ifndef CLRIG_TOOLS_GOLDEN_CHECKED_CASE_H_
#define CLRIG_TOOLS_GOLDEN_CHECKED_CASE_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "clrig/fakes/faults/fault.h"
#include "clrig/fakes/faults/run_record.h"
#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/sim/schedule.h"
#include "clrig/fakes/trace/log.h"
#include "clrig/tools/golden/case_list.h"
#include "clrig/tools/golden/data/disagreement.h"
#include "clrig/tools/golden/golden.h"

namespace clrig::internal::golden {

struct CheckedResult {
  GoldenResult result{};  // findings have no say in it

  // Folded. Their places are lines of the case file.
  std::vector<Finding> findings{};

  trace::Chunks trace{};

  // Only if nothing else is wrong with the case, and all schedules agree.
  std::vector<Disagreement> disagreements{};
};

struct Watchers {
  bool checker = true;
  bool tracer = false;

  // The calls of all cases that share a run record are counted together.
  FaultPlan faults{};
  internal::faults::RunRecord* run_record = nullptr;  // needed for faults

  // On a simulator each case runs on all of these, up to the first on which it fails. With none, on
  // the simulator's own.
  std::vector<Schedule> schedules{};

  // An expected file may be missing, which is then a disagreement and no mistake.
  bool updating = false;

  // A suppressed error is still returned, but does not cut its case short.
  std::function<bool(const Finding&)> suppresses{};
};

// Late, eager, and seeded with another poison.
std::vector<Schedule> UsualSchedules();

// For one thread. A simulator serves one checker at a time, so nothing else may use `api` while it
// lives.
class CheckedRunner {
 public:
  CheckedRunner(Api& api, const GoldenOptions& options, Watchers watchers);
  ~CheckedRunner();

  // A program that an earlier case has built is not built again.
  CheckedResult Run(const CaseId& id);

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_CHECKED_CASE_H_
