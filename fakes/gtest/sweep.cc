#include "clrig/fakes/gtest/sweep.h"

#include <algorithm>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/base/shared_data.h"
#include "clrig/fakes/faults/sweep.h"
#include "clrig/fakes/report/not_checked.h"
#include "clrig/fakes/report/progress_line.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/gtest/internal/forked_trials.h"
#include "fakes/gtest/internal/settings.h"
#include "fakes/gtest/internal/swept_test.h"
#include "fakes/gtest/internal/test_result.h"

namespace clrig::internal {
namespace {

using faults::Sweep;
using faults::TrialResult;

class Sweeper {
 public:
  Sweeper(const SweptTest& test, const SweepOptions& options, SweptTest::CleanRun clean,
          std::optional<Fault> chosen)
      : test_(test),
        clean_(std::move(clean)),
        chosen_(std::move(chosen)),
        sweep_({.every_call = options.every_call,
                .references = options.references,
                .simulated = options.backend == Backend::kSimulator,
                .only = chosen_,
                .option = "--clrig_fail=",
                .fails = [this](const Finding& finding) { return Fails(finding); },
                .on_finding = [this](const Finding& finding) { findings_.push_back(finding); }},
               clean_.sites, clean_.findings) {}

  // Returns false, with nothing tried, if the test does not pass in a fork.
  bool RunInForks(const SweepOptions& options, std::chrono::milliseconds time_limit) {
    ForkedTrials forks(test_, options, time_limit,
                       [this](const TrialResult& result) { return IsWrong(result); });
    if (!forks.CanFork()) {
      notes_.emplace_back(
          "the test does not pass in a fork, so it ran in this process, with no time limit");
      return false;
    }
    sweep_.Run([&](const FaultPlan& faults, const Sweep::Record& record) {
      forks.TryAll(faults, record, [this] { ShowProgress(); });
    });
    if (forks.has_shared_forks()) {
      findings_.push_back(report::NotChecked(
          "runs have shared forks, so what one left in a global variable may hide another's bug",
          "use Isolation::kEachRun"));
    }
    if (forks.unconfirmed() > 0)
      notes_.push_back(Count(forks.unconfirmed(), "run") +
                       " went wrong only after other faults, so the host keeps state between runs");
    return true;
  }

  void RunHere() {
    const auto run_record = MakeShared<faults::RunRecord>();
    if (const TrialResult again = test_.Try({}, *run_record); again.gave_up || IsWrong(again)) {
      notes_.clear();
      can_be_swept_ = false;
      Fail("the test fails when it is run again without a fault, so it cannot be swept");
      return;
    }
    sweep_.Run([&](const FaultPlan& faults, const Sweep::Record& record) {
      for (size_t i = 0; i < faults.size(); ++i) {
        record(i, test_.Try({faults[i]}, *run_record, chosen_.has_value()));
        ShowProgress();
      }
    });
  }

  SweepCounts Report() {
    progress_.Hide();
    for (Finding& finding : sweep_.Unchecked()) findings_.push_back(std::move(finding));
    std::erase_if(findings_,
                  [this](const Finding& finding) { return !clean_.judge.Admits(finding); });
    clean_.judge.Report(findings_);
    for (const std::string& obstacle : sweep_.obstacles())
      Fail("some runs could not be judged: " + obstacle);
    if (chosen_ && !sweep_.unreached().empty())
      Fail("--clrig_fail=" + chosen_->ToString() + " made no call fail");
    const faults::SiteTable& table = sweep_.table();
    if (!chosen_ && table.total().Runs() == 0 && can_be_swept_ && sweep_.obstacles().empty())
      Fail("no call was made to fail, so nothing was swept");
    std::cout << table.Format();
    for (const auto& notes : {notes_, sweep_.Notes()}) {
      for (const std::string& note : notes)
        std::cout << "note: " << internal::Printable(note) << '\n';
    }
    std::cout << table.Summary() << '\n' << std::flush;
    return {table.size(), table.total().handled, table.total().tolerated, table.total().failed};
  }

 private:
  bool Fails(const Finding& finding) const {
    return clean_.judge.Fails(finding) && !clean_.judge.Suppresses(finding);
  }

  bool IsWrong(const TrialResult& result) const {
    return std::ranges::any_of(result.findings,
                               [this](const Finding& finding) { return Fails(finding); });
  }

  void ShowProgress() { progress_.Show("clrig: " + sweep_.Progress()); }

  const SweptTest& test_;
  const SweptTest::CleanRun clean_;
  const std::optional<Fault> chosen_;
  Sweep sweep_;
  std::vector<Finding> findings_;
  std::vector<std::string> notes_;
  report::ProgressLine progress_;
  bool can_be_swept_ = true;
};

}  // namespace

SweepCounts SweepFaults(const std::function<bool(Rig&)>& test, SweepOptions options) {
  options.simulator = WithChosenSimulator(std::move(options.simulator));
  const std::optional<Fault> chosen = ChosenFault();
  SweptTest swept(test, options);
  const auto start = std::chrono::steady_clock::now();
  std::optional<SweptTest::CleanRun> clean = swept.RunClean();
  const auto time_limit = options.time_limit.value_or(
      faults::DefaultTimeLimit(std::chrono::steady_clock::now() - start));
  if (clean && swept.fills_statics()) {
    std::cout
        << "note: the first run fills static variables, so only the second's calls are swept\n";
    clean.reset();
    if (auto second = swept.RunClean()) clean.emplace(*std::move(second));
  }
  if (!clean) return {};
  if (clean->sites.empty()) {
    Fail("the test makes no call through rig.api(), so there is nothing to sweep");
    return {};
  }

  Sweeper sweeper(swept, options, *std::move(clean), chosen);
  // A fork would lack POCL's threads.
  const bool forks =
      options.isolation != Isolation::kNone && !chosen && options.backend == Backend::kSimulator;
  if (!forks || !sweeper.RunInForks(options, time_limit)) sweeper.RunHere();
  return sweeper.Report();
}

}  // namespace clrig::internal
