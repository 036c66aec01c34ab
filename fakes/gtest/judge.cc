#include "clrig/fakes/gtest/judge.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <set>
#include <tuple>
#include <utility>

#include <gtest/gtest.h>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/annotations.h"
#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/text.h"
#include "fakes/gtest/internal/device_rounds.h"
#include "fakes/gtest/internal/interception.h"
#include "fakes/gtest/internal/settings.h"
#include "fakes/gtest/internal/station.h"
#include "fakes/gtest/internal/test_coverage.h"
#include "fakes/gtest/internal/test_report.h"
#include "fakes/gtest/internal/test_result.h"
#include "fakes/gtest/internal/test_suppressions.h"

namespace clrig::internal {
namespace {

// A test may make many rigs, as ForEachSchedule does.
void PrintOnce(const Finding& finding, const std::string& text) {
  using Key = std::pair<const testing::TestInfo*, std::string>;
  static constinit Mutex mutex;
  static auto* const printed = new std::set<Key>;
  const Lock lock(mutex);
  const testing::TestInfo* const test = testing::UnitTest::GetInstance()->current_test_info();
  if (printed->emplace(test, report::FoldingKey(finding) + Join(DeviceOfRunningTest(), "")).second)
    std::cout << text << std::flush;
}

// Once in a program, however many tests have it.
void Annotate(const Finding& finding, bool fails) {
  if (!IsUnderGitHubActions()) return;
  static constinit Mutex mutex;
  static constinit report::Quota quota;
  static auto* const annotated = new report::FindingList;
  const Lock lock(mutex);
  if (annotated->Add(finding) && quota.Allows(fails ? Severity::kError : Severity::kWarning))
    std::cout << report::Annotations({finding}, [fails](const Finding&) { return fails; })
              << std::flush;
}

void FailWith(const Finding& finding) {
  // The message also goes into GoogleTest's XML, so it has no colour.
  std::string text = report::Format(finding);
  text.pop_back();
  const Finding::Frame* const place = report::MainPlace(finding);
  if (place == nullptr || place->file.empty()) {
    Fail(text);
  } else {
    FailAt(WithoutCommands(Printable(place->file)).c_str(), place->line > 0 ? place->line : -1,
           text);
  }
}

// No test is left to fail, so the program's status does.
void JudgeAtExit(int status, void* /*unused*/) {
  const auto admits = [](const Finding& finding) {
    const bool is_suppressed = IsSuppressedByFile(finding) || WriteSuppression(finding);
    (is_suppressed ? CountAsSuppressed : AddToReport)(finding);
    return !is_suppressed;
  };
  auto [findings, kept] = Station::RemainsAtExit();
  const bool is_strict = findings.size() + kept.size() > 0 && WithChosenChecks({}).strict;
  if (is_strict) {
    findings.insert(findings.end(), kept.begin(), kept.end());
    kept.clear();
  }
  bool fails = status == 0 && HasFailedOutsideTests();
  for (const Finding& finding : findings) {
    if (!admits(finding)) continue;
    const bool is_failure = is_strict || AlwaysFails(finding);
    fails |= is_failure;
    std::cout << report::Format(finding, report::ColourFor(stdout));
    Annotate(finding, is_failure);
  }
  std::vector<std::string> places;
  for (const Finding& finding : kept) {
    if (admits(finding)) places.push_back(report::PlacesOf(finding.calls.front()));
  }
  if (!places.empty()) {
    std::cout << "note: static variables never release what is made at "
              << Shortened(Join(places, "; "), 400) << '\n';
  }
  if (fails) std::cout << "clrig: the program fails for what was found at its exit\n";
  std::cout << std::flush;
  FinishReport();
  fails |= !FinishSuppressions();
  if (!fails || status != 0) return;
  std::ignore = std::fflush(nullptr);
  _exit(EXIT_FAILURE);
}

// A handler that is added this late comes after the static variables of every library.
[[gnu::destructor]] void AwaitExit() { on_exit(JudgeAtExit, nullptr); }

}  // namespace

Judge::Judge(CheckOptions options) : options_(WithChosenChecks(options)) {
  RequireValidSuppressions();
  CountChosenCoverage();
  std::ignore = ChosenReport();
  std::ignore = ChosenDevices();
}

bool Judge::Suppresses(const Finding& finding) const {
  return own_.Covers(finding) || IsSuppressedByFile(finding);
}

bool Judge::Admits(const Finding& finding) const {
  if (!Suppresses(finding)) return true;
  CountAsSuppressed(finding);
  if (own_.Covers(finding)) return false;
  PrintOnce(finding, "note: " + report::Mention(finding) + " is suppressed\n");
  return false;
}

void Judge::Report(const std::vector<Finding>& findings) const {
  report::Quota quota;
  for (Finding finding : findings) {
    if (WriteSuppression(finding)) {
      CountAsSuppressed(finding);
      continue;
    }
    finding.tests = RunningTest();
    finding.devices = DeviceOfRunningTest();
    if (!Interception::IsActive()) AddToReport(finding);
    finding.tests.clear();  // GoogleTest names it
    const bool fails = Fails(finding);
    if (!quota.Allows(fails ? Severity::kError : Severity::kWarning)) continue;
    const int problems = ProblemsSoFar();
    if (fails) {
      FailWith(finding);
    } else {
      PrintOnce(finding, report::Format(finding, report::ColourFor(stdout)));
    }
    // The failure may be intercepted, as by EXPECT_NONFATAL_FAILURE.
    if (!fails || ProblemsSoFar() > problems || RunningTest().empty()) Annotate(finding, fails);
  }
  if (quota.refused() > 0) std::cout << report::NotShown(quota.refused()) << '\n';
}

}  // namespace clrig::internal
