#include <algorithm>
#include <exception>
#include <functional>
#include <optional>
#include <utility>

#include <gtest/gtest.h>

#include "clrig/fakes/explore/search.h"
#include "clrig/fakes/gtest/judge.h"
#include "clrig/fakes/gtest/rig.h"
#include "fakes/gtest/internal/interception.h"
#include "fakes/gtest/internal/rig_parts.h"
#include "fakes/gtest/internal/settings.h"
#include "fakes/gtest/internal/test_result.h"

namespace clrig {
namespace {

using internal::Fail;
using internal::ProblemsSoFar;
using internal::Results;
using internal::explore::Outcome;

constexpr const char* kFlag = "--clrig_schedule=";

// Ends the search.
struct NothingToExplain {};

bool IsError(const Finding& finding) { return finding.severity == Severity::kError; }

// The user sees the runs up to the first that fails. The later ones only look for its cause.
class TestSubject final : public internal::explore::Subject {
 public:
  TestSubject(const std::function<void(Rig&)>& test, ScheduleOptions options)
      : test_(test), options_(std::move(options)), judge_(options_.checks) {
    options_.simulator = internal::WithChosenSimulator(std::move(options_.simulator));
  }

  Outcome Run(const Schedule& schedule) override {
    Outcome outcome;
    Results results;
    if (has_failed_) {
      const internal::Interception interception(results);
      RunOnRig(schedule, outcome);
    } else {
      RunInTheOpen(schedule, outcome, results);
      if (results.skipped || (results.failed && std::ranges::any_of(outcome.findings, IsError)))
        throw NothingToExplain();
    }
    outcome.passed = !results.failed;
    has_failed_ |= !outcome.passed;
    if (!results.skipped) outcome.ending = outcome.passed ? "the test passes" : "the test fails";
    return outcome;
  }

  void RunInTheOpen(const Schedule& schedule, Outcome& outcome, Results& results) {
    const internal::Witness witness(results);
    const int problems = ProblemsSoFar();
    const testing::ScopedTrace trace(
        "clrig::ForEachSchedule", -1,
        std::string("to repeat this schedule, pass ") + kFlag + schedule.ToString());
    const bool pause_ran_out = RunOnRig(schedule, outcome);
    if (ProblemsSoFar() > problems && !results.skipped) results.failed = true;
    if (results.failed && pause_ran_out)
      Fail(
          "this run may not repeat, because the simulator's pause ran out and real time had a say");
  }

  void Explain(std::vector<Finding> findings, const std::vector<Finding>& unchecked) const {
    std::erase_if(findings, std::not_fn(IsError));
    findings.insert(findings.end(), unchecked.begin(), unchecked.end());
    std::erase_if(findings, [this](const Finding& finding) { return !judge_.Admits(finding); });
    judge_.Report(findings);
  }

 private:
  // Returns whether the simulator's pause ran out.
  bool RunOnRig(const Schedule& schedule, Outcome& outcome) {
    options_.simulator.schedule = schedule;
    internal::explore::Surveyor surveyor(outcome.survey);
    Rig rig(options_.simulator, options_.checks);
    PartsOf(rig).stack.device()->Subscribe(surveyor);
    std::optional<std::string> thrown;
    try {
      test_(rig);
    } catch (const testing::AssertionException&) {
      throw;
    } catch (const std::exception& error) {
      thrown = error.what();
    }
    // The cause, before its effect.
    outcome.findings = rig.TakeFindings();
    judge_.Report(outcome.findings);
    rig.ReportFindings();
    if (thrown) Fail("the test threw: " + *thrown);
    return rig.simulator().PauseRanOut();
  }

  const std::function<void(Rig&)>& test_;
  ScheduleOptions options_;
  const internal::Judge judge_;
  bool has_failed_ = false;
};

}  // namespace

void ForEachSchedule(const std::function<void(Rig&)>& test, const ScheduleOptions& options) {
  TestSubject subject(test, options);
  if (const std::optional<Schedule> chosen = internal::ChosenSchedule()) {
    Outcome outcome;
    Results results;
    subject.RunInTheOpen(*chosen, outcome, results);
    return;
  }
  internal::explore::Search search(
      subject, {.first = Schedule::Eager(), .seeds = options.seeds, .option = kFlag});
  try {
    search.Run();
  } catch (const NothingToExplain&) {
    return;
  }
  subject.Explain(search.Findings(), search.Unchecked());
}

}  // namespace clrig
