// The tables above a Rig's backend, and what judges their findings.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_RIG_PARTS_H_
#define CLRIG_FAKES_GTEST_INTERNAL_RIG_PARTS_H_

#include <memory>
#include <optional>

#include "clrig/fakes/check/checker.h"
#include "clrig/fakes/faults/fault_injector.h"
#include "clrig/fakes/gtest/check_options.h"
#include "clrig/fakes/gtest/judge.h"
#include "clrig/fakes/report/collector.h"
#include "fakes/gtest/internal/test_timeline.h"

namespace clrig::internal {

struct RigParts {
  explicit RigParts(CheckOptions options) : judge(options) {}

  report::Collector& Settled() {
    // It returns none, but hands the collector what it has yet to judge.
    if (checker) checker->TakeFindings();
    return collector;
  }

  bool Admits(const Finding& finding) {
    const bool admitted = judge.Admits(finding);
    if (admitted && timeline) timeline->Mark(finding);
    return admitted;
  }

  Judge judge;
  report::Collector collector{[this](Finding& finding) { return Admits(finding); }};
  std::optional<Checker> checker;
  std::unique_ptr<FaultInjector> faults;
  std::optional<TestTimeline> timeline;
  bool is_drawn = true;  // if there is a timeline
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_RIG_PARTS_H_
