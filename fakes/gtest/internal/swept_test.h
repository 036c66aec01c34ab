// A test, as a sweep sees it: how it runs without a fault, and what one fault makes of that.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_SWEPT_TEST_H_
#define CLRIG_FAKES_GTEST_INTERNAL_SWEPT_TEST_H_

#include <functional>
#include <optional>
#include <vector>

#include "clrig/fakes/faults/run_record.h"
#include "clrig/fakes/faults/site_sampler.h"
#include "clrig/fakes/faults/trial.h"
#include "clrig/fakes/gtest/judge.h"
#include "clrig/fakes/gtest/sweep.h"

namespace clrig::internal {

class SweptTest {
 public:
  struct CleanRun {
    std::vector<faults::SiteSample> sites;
    std::vector<Finding> findings;
    Judge judge;  // with what the test has suppressed
  };

  // Both must outlive it.
  SweptTest(const std::function<bool(Rig&)>& test, const SweepOptions& options)
      : test_(test), options_(options) {}

  // GoogleTest hears of this run. Returns nothing if it has failed, or was skipped.
  std::optional<CleanRun> RunClean();

  // Whether that run has left new objects in static variables.
  bool fills_statics() const { return fills_statics_; }

  // GoogleTest hears nothing. `plan` has one fault or none.
  faults::TrialResult Try(const FaultPlan& plan, faults::RunRecord& run_record,
                          bool is_drawn = false) const;

 private:
  const std::function<bool(Rig&)>& test_;
  const SweepOptions& options_;
  bool fills_statics_ = false;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_SWEPT_TEST_H_
