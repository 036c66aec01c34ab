#include "clrig/fakes/gtest/judge.h"

#include <cstdio>
#include <iostream>
#include <set>
#include <utility>

#include <gtest/gtest.h>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/text.h"
#include "fakes/gtest/internal/settings.h"
#include "fakes/gtest/internal/test_coverage.h"
#include "fakes/gtest/internal/test_result.h"

namespace clrig::internal {
namespace {

// A test may make many rigs, as ForEachSchedule does.
void PrintOnce(const Finding& finding, const std::string& text) {
  using Key = std::pair<const testing::TestInfo*, std::string>;
  static constinit Mutex mutex;
  static auto* const printed = new std::set<Key>;
  const Lock lock(mutex);
  const testing::TestInfo* const test = testing::UnitTest::GetInstance()->current_test_info();
  if (printed->emplace(test, report::FoldingKey(finding)).second) std::cout << text << std::flush;
}

void FailWith(const Finding& finding) {
  // The message also goes into GoogleTest's XML, so it has no colour.
  std::string text = report::Format(finding);
  text.pop_back();
  const Finding::Frame* const place = report::MainPlace(finding);
  if (place == nullptr || place->file.empty()) {
    Fail(text);
  } else {
    ADD_FAILURE_AT(WithoutCommands(Printable(place->file)).c_str(),
                   place->line > 0 ? place->line : -1)
        << text;
  }
}

}  // namespace

Judge::Judge(CheckOptions options)
    : options_(WithChosenChecks(options)), from_file_(ChosenSuppressions()) {
  CountChosenCoverage();
}

bool Judge::Admits(const Finding& finding) const {
  if (own_.Covers(finding)) return false;
  if (!from_file_.Covers(finding)) return true;
  PrintOnce(finding, "note: " + report::Mention(finding) + " is suppressed\n");
  return false;
}

void Judge::Report(const std::vector<Finding>& findings) const {
  report::Quota quota;
  for (const Finding& finding : findings) {
    const bool fails = Fails(finding);
    if (!quota.Allows(fails ? Severity::kError : Severity::kWarning)) continue;
    if (fails) {
      FailWith(finding);
    } else {
      PrintOnce(finding, report::Format(finding, report::ColourFor(stdout)));
    }
  }
  if (quota.refused() > 0) std::cout << report::NotShown(quota.refused()) << '\n';
}

}  // namespace clrig::internal
