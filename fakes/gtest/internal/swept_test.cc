#include "fakes/gtest/internal/swept_test.h"

#include <exception>
#include <iostream>
#include <string>
#include <utility>

#include "clrig/fakes/base/shared_data.h"
#include "clrig/fakes/faults/injection.h"
#include "clrig/fakes/report/rules.h"
#include "fakes/gtest/internal/interception.h"
#include "fakes/gtest/internal/rig_parts.h"
#include "fakes/gtest/internal/test_result.h"

namespace clrig::internal {
namespace {

Finding WrongResult(const testing::TestPartResult& failure, bool gave_up) {
  std::string details = failure.summary();
  details.erase(details.find_last_not_of('\n') + 1);
  Finding finding = faults::Swallowed(
      Severity::kError, (gave_up ? "an expectation fails in a run that ends with an error\n"
                                 : "the host reports no error, but the test fails\n") +
                            details);
  if (gave_up) finding.fix = "return the host's error before its results are expected";
  if (failure.file_name() != nullptr)
    finding.calls = {{.role = "noticed in",
                      .stack = {{.file = failure.file_name(), .line = failure.line_number()}}}};
  return finding;
}

}  // namespace

std::optional<SweptTest::CleanRun> SweptTest::RunClean() {
  const auto run_record = MakeShared<faults::RunRecord>();
  const auto survey = MakeShared<faults::SiteSurvey>();
  Results results;
  const Witness witness(results);
  const int problems = ProblemsSoFar();
  std::optional<CleanRun> run;
  {
    Rig rig(options_.backend, options_.simulator, options_.checks);
    RigParts& parts = PartsOf(rig);
    parts.stack.injection()->Follow({}, *run_record);
    parts.stack.injection()->Survey(*survey);
    std::string complaint;
    try {
      if (!test_(rig)) complaint = "the test reports an error without a fault";
    } catch (const testing::AssertionException&) {
      throw;
    } catch (const std::exception& error) {
      complaint = std::string("the test throws without a fault: ") + error.what();
    }
    if (results.skipped) return std::nullopt;
    run.emplace(CleanRun{survey->Sites(), parts.FinalFindings(complaint.empty()), parts.judge});
    fills_statics_ = parts.station->keeps_new_objects();
    parts.judge.Report(run->findings);
    if (!complaint.empty()) Fail(complaint);
  }
  if (survey->IsFull()) Fail(faults::kTooManySites);
  if (!results.failed && ProblemsSoFar() == problems) return run;
  std::cout << "note: the test must pass without a fault before it can be swept\n";
  return std::nullopt;
}

faults::TrialResult SweptTest::Try(const FaultPlan& plan, faults::RunRecord& run_record,
                                   bool is_drawn) const {
  run_record.Clear();
  Results results;
  const Interception interception(results);
  Rig rig(options_.backend, options_.simulator, options_.checks);
  RigParts& parts = PartsOf(rig);
  parts.is_drawn = is_drawn;
  // If the host releases what its global variables hold, it must also do so when it gives up.
  parts.station->may_keep_new_objects = fills_statics_;
  parts.stack.injection()->Follow(plan, run_record);

  faults::TrialResult trial;
  try {
    trial.gave_up = !test_(rig);
  } catch (const testing::internal::GoogleTestFailureException&) {
    trial.gave_up = false;  // It is the test that has thrown, under --gtest_throw_on_failure.
  } catch (...) {
    trial.gave_up = true;
  }
  trial.failed = run_record.firings.front().First();
  // A host that gives up must still release what it has made, since its caller may live on.
  trial.findings = rig.TakeFinalFindings();
  std::erase_if(trial.findings, [&](const Finding& finding) {
    return trial.gave_up && finding.severity == Severity::kWarning && finding.rule != "leak";
  });
  if (rig.simulated()) {
    for (const std::string& failure : rig.simulator().TakeFailures())
      trial.findings.push_back(
          report::NewFinding(report::Rule::kKernelFailed, Severity::kError, failure));
  }
  if (results.first_failure)
    trial.findings.push_back(WrongResult(*results.first_failure, trial.gave_up));
  return trial;
}

}  // namespace clrig::internal
