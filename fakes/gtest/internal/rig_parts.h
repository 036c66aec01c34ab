// The tables below a Rig, and what judges their findings.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_RIG_PARTS_H_
#define CLRIG_FAKES_GTEST_INTERNAL_RIG_PARTS_H_

#include <atomic>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "clrig/fakes/gtest/check_options.h"
#include "clrig/fakes/gtest/judge.h"
#include "clrig/fakes/report/collector.h"
#include "clrig/fakes/stack/stack.h"
#include "fakes/gtest/internal/station.h"
#include "fakes/gtest/internal/test_result.h"
#include "fakes/gtest/internal/test_timeline.h"

namespace clrig::internal {

struct RigParts {
  RigParts(Backend backend, SimulatorOptions options, CheckOptions checks)
      : judge(checks), station(Station::Open(backend, std::move(options), judge.enabled())) {
    station->filter = [this](Finding& finding) { return Admits(finding); };
    station->suppressions = &judge.own();
  }
  RigParts(const RigParts&) = delete;
  RigParts& operator=(const RigParts&) = delete;
  ~RigParts() { Station::Close(std::move(station)); }

  report::Collector& Settled() {
    stack.Settle();
    return station->collector();
  }

  std::vector<Finding> FinalFindings(bool succeeded) {
    station->SetKeptAside();
    return Settled().Finish(succeeded);
  }

  bool Admits(Finding& finding) {
    // An earlier test's checker stays, and the simulator then tells it of a kernel that fails.
    if (!judge.enabled() &&
        (finding.severity != Severity::kError || !finding.rule.starts_with("kernel-")))
      return false;
    finding.tests = RunningTest();
    const bool admitted = judge.Admits(finding);
    if (admitted && timeline) timeline->Mark(finding);
    return admitted;
  }

  Judge judge;
  std::unique_ptr<Station> station;
  stack::Stack& stack = station->stack();
  std::optional<TestTimeline> timeline;
  bool is_drawn = true;  // if there is a timeline
  bool follows_device_flags = false;
  std::atomic<bool> was_used = false;  // by the running test, other than through api()
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_RIG_PARTS_H_
