// The tables above a Rig's backend, and what judges their findings.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_RIG_PARTS_H_
#define CLRIG_FAKES_GTEST_INTERNAL_RIG_PARTS_H_

#include <optional>

#include "clrig/fakes/gtest/check_options.h"
#include "clrig/fakes/gtest/judge.h"
#include "clrig/fakes/report/collector.h"
#include "clrig/fakes/stack/stack.h"
#include "fakes/gtest/internal/test_timeline.h"

namespace clrig::internal {

struct RigParts {
  RigParts(Api& backend, CheckOptions options)
      : judge(options),
        stack(backend, {.findings = judge.enabled() ? &collector : nullptr, .faults = true}) {}

  report::Collector& Settled() {
    stack.Settle();
    return collector;
  }

  bool Admits(const Finding& finding) {
    const bool admitted = judge.Admits(finding);
    if (admitted && timeline) timeline->Mark(finding);
    return admitted;
  }

  Judge judge;
  report::Collector collector{[this](Finding& finding) { return Admits(finding); }};
  stack::Stack stack;
  std::optional<TestTimeline> timeline;
  bool is_drawn = true;  // if there is a timeline
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_RIG_PARTS_H_
