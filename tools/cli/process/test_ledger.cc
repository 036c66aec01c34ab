#include "tools/cli/process/test_ledger.h"

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/report/latest_call.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/suppressions.h"
#include "clrig/fakes/report/text.h"

namespace clrig::internal::cli {
namespace {

bool Covers(const icd::Excuse& excuse, const Finding& finding) {
  return report::HasRule(finding, excuse.rule) && report::IsAt(finding, excuse.place);
}

constexpr std::string_view kPytestsCall = "pytest_pyfunc_call";

bool IsCalledBy(const Finding::Call& call, std::string_view function) {
  return std::ranges::any_of(call.hidden, [function](const Finding::Frame& frame) {
    return frame.function.ends_with(function);
  });
}

// GoogleTest and Python's runners may announce nothing, but show on the stack.
std::string TestOnStack(const Finding::Call& call) {
  constexpr std::string_view kBody = "_Test::TestBody";
  for (const Finding::Frame& frame : call.stack) {
    if (!frame.function.ends_with(kBody)) continue;
    std::string name = frame.function.substr(0, frame.function.size() - kBody.size());
    if (const size_t scope = name.rfind("::"); scope != std::string::npos) name.erase(0, scope + 2);
    // With more underscores, it is not known where the suite's name ends.
    if (std::ranges::count(name, '_') == 1) name[name.find('_')] = '.';
    return name;
  }
  const bool is_python = IsCalledBy(call, "_callTestMethod") || IsCalledBy(call, kPytestsCall);
  return is_python && !call.stack.empty() ? call.stack.back().function : "";
}

std::string Listing(const std::vector<Finding>& findings) {
  report::Quota quota;
  std::string text;
  for (Finding finding : findings) {
    finding.tests.clear();
    if (quota.Allows(finding.severity)) text += report::Format(finding);
  }
  return quota.refused() == 0 ? text : text + report::NotShown(quota.refused()) + '\n';
}

}  // namespace

void TestLedger::Add(const icd::Excuse& excuse) {
  Test& test = tests_[excuse.test];
  try {
    report::RequireRule(excuse.rule);
  } catch (const std::invalid_argument& error) {
    test.mistakes += fmt::format("clrig: {}\n", error.what());
    return;
  }
  test.excuses.push_back(excuse);
  if (!excuse.is_expected) return;
  if (excuse.rule == "leak") {
    test.mistakes += "clrig: a leak is judged when the program ends, so no test can expect one\n";
  } else {
    test.awaited.push_back(excuse);
  }
}

std::vector<std::string> TestLedger::NamesOf(icd::Counter test) const {
  const auto known = tests_.find(test);
  if (known == tests_.end() || known->second.name.empty()) return {};
  return {known->second.name};
}

void TestLedger::Name(Finding& finding) const {
  finding.tests = NamesOf(report::TestOf(finding));
  const Finding::Call* const call = report::LatestCall(finding);
  if (!finding.tests.empty() || call == nullptr) return;
  if (std::string name = TestOnStack(*call); !name.empty()) finding.tests = {std::move(name)};
}

bool TestLedger::LacksPlugIn(const Finding& finding) const {
  return tests_.empty() && !finding.calls.empty() && IsCalledBy(finding.calls.back(), kPytestsCall);
}

bool TestLedger::Excuses(const Finding& finding) const {
  const auto test = tests_.find(report::TestOf(finding));
  return test != tests_.end() &&
         std::ranges::any_of(test->second.excuses,
                             [&](const icd::Excuse& excuse) { return Covers(excuse, finding); });
}

std::string TestLedger::Judge(const icd::Question& question, const std::vector<Finding>& findings,
                              const std::function<bool(const Finding&)>& fails) {
  Test& test = tests_[question.test];
  report::FindingList failing;
  for (const Finding& finding : findings) {
    std::erase_if(test.awaited, [&](const icd::Excuse& each) { return Covers(each, finding); });
    if (!Excuses(finding) && fails(finding)) failing.Add(finding);
  }
  std::string text = std::exchange(test.mistakes, "") + Listing(failing.findings());
  if (question.has_succeeded) {
    for (const icd::Excuse& missed : std::exchange(test.awaited, {})) {
      text +=
          Printable(fmt::format("clrig: the test expects {}{}, but has no such finding",
                                missed.rule, missed.place == "*" ? "" : " at " + missed.place)) +
          '\n';
    }
  }
  if (text.empty()) return "";
  const Finding::Frame* const place =
      failing.findings().empty() ? nullptr : report::MainPlace(failing.findings().front());
  return (place == nullptr ? "" : Printable(report::PlaceOf(*place))) + '\n' + text;
}

}  // namespace clrig::internal::cli
