#include "clrig/fakes/faults/sweep.h"

#include <algorithm>
#include <span>
#include <stdexcept>

#include "clrig/fakes/faults/spec.h"
#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/report/not_checked.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/rules.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::faults {
namespace {

bool IsHang(const Finding& finding) {
  return finding.rule == report::NewFinding(report::Rule::kHangOnError, Severity::kError, "").rule;
}

// A loop is stopped now in one line and now in another, so only the failed call counts. A warning
// is about its own calls, whatever has failed.
std::string RepeatKey(Finding finding) {
  if (IsAboutEnding(finding)) {
    finding.calls.resize(1);
  } else if (finding.severity == Severity::kWarning) {
    finding.calls.erase(finding.calls.begin());
  }
  return report::FoldingKey(finding);
}

}  // namespace

std::chrono::milliseconds DefaultTimeLimit(std::chrono::nanoseconds clean_run) {
  return std::chrono::seconds(10) + std::chrono::floor<std::chrono::seconds>(clean_run * 10);
}

Sweep::Sweep(Options options, const std::vector<SiteSample>& sites,
             const std::vector<Finding>& clean_findings)
    : options_(std::move(options)) {
  for (const Finding& finding : clean_findings) known_.insert(report::FoldingKey(finding));
  if (options_.only) {
    first_round_ = {{*options_.only, 0}};
    return;
  }
  std::map<Function, uint64_t> totals;
  for (size_t i = 0; i < sites.size(); ++i) {
    const SiteSample& site = sites[i];
    if (CountsReferences(site.function) && !options_.references) continue;
    totals[site.function] = std::max(totals[site.function], site.last);
    if (options_.every_call) continue;
    Plan(first_round_, site.function, site.first, i);
    if (site.second != 0) Plan(second_round_, site.function, site.second, i);
    if (site.last != site.first && site.last != site.second)
      Plan(second_round_, site.function, site.last, i);
  }
  if (!options_.every_call) return;
  for (const auto& [function, total] : totals) {
    for (uint64_t number = 1; number <= total; ++number) {
      Plan(first_round_, function, number, 0);
      if (first_round_.size() > kMostRuns)
        throw std::length_error("failing every call would take over " + Count(kMostRuns, "run") +
                                "; sample them, or use a smaller input");
    }
  }
}

void Sweep::Plan(std::vector<Trial>& trials, Function function, uint64_t number,
                 size_t site) const {
  const Fault passing = Fault::Nth(NameOf(function), number);
  trials.push_back({passing, site * 3});
  // A host that can never set a user event has no way to end what waits for it.
  if (function != Function::clSetUserEventStatus)
    trials.push_back({Fault::From(NameOf(function), number), (site * 3) + 1});
  if (options_.simulated && InfoOf(function).Enqueues())
    trials.push_back({passing.Late(), (site * 3) + 2});
}

void Sweep::Run(const std::function<void(const FaultPlan&, const Record&)>& try_all) {
  RunRound(first_round_, try_all);
  // Each would take the whole time limit to repeat a finding.
  skipped_ = std::erase_if(
      second_round_, [this](const Trial& trial) { return hanging_series_.contains(trial.series); });
  RunRound(second_round_, try_all);
}

void Sweep::RunRound(const std::vector<Trial>& trials,
                     const std::function<void(const FaultPlan&, const Record&)>& try_all) {
  if (trials.empty()) return;
  FaultPlan faults;
  for (const Trial& trial : trials) faults.push_back(trial.fault);
  // They are judged in order, so that the number of jobs does not change what is printed.
  std::map<size_t, TrialResult> early;
  size_t next = 0;
  try_all(faults, [&](size_t index, TrialResult result) {
    ++done_;
    early.emplace(index, std::move(result));
    for (; !early.empty() && early.begin()->first == next; ++next)
      Judge(trials[next], std::move(early.extract(early.begin()).mapped()));
  });
}

void Sweep::Judge(const Trial& trial, TrialResult result) {
  if (!result.obstacle.empty()) {
    obstacles_.insert(result.obstacle);
    return;
  }
  if (!result.failed) {
    unreached_.push_back(trial.fault);
    return;
  }
  Finding place{.calls = {std::move(result.failed->call)}};
  report::Resolve(place);
  const Finding::Call& failed = place.calls.front();

  bool is_failure = false;
  for (Finding& finding : result.findings) {
    if (known_.contains(report::FoldingKey(finding))) continue;
    finding.message.insert(
        std::min(finding.message.find('\n'), finding.message.size()),
        "\nwhen " + SpecOf(trial.fault).Describe(result.failed->function, options_.simulated));
    finding.calls.insert(finding.calls.begin(), failed);
    if (finding.tests.empty()) finding.tests = result.failed->tests;
    finding.repeat = options_.option + trial.fault.ToString();
    const bool fails = options_.fails(finding);
    is_failure |= fails;
    if (IsHang(finding) && fails) hanging_series_.insert(trial.series);
    // A suppressed finding must not stand for a repeat that other callers make fail.
    if (reported_.insert(RepeatKey(finding) + (fails ? "!" : "")).second)
      options_.on_finding(finding);
  }
  table_.Add(failed, is_failure       ? Verdict::kFailed
                     : result.gave_up ? Verdict::kHandled
                                      : Verdict::kTolerated);
}

std::string Sweep::Progress() const {
  const uint64_t failed = table_.total().failed;
  return std::to_string(done_) + " of " +
         Count(first_round_.size() + second_round_.size(), "fault") + " tried" +
         (failed == 0 ? "" : ", " + std::to_string(failed) + " failed");
}

std::vector<Finding> Sweep::Unchecked() const {
  if (unreached_.empty() || options_.only) return {};
  constexpr size_t kMostNamed = 3;
  std::string names;
  for (const Fault& fault : std::span(unreached_).first(std::min(unreached_.size(), kMostNamed)))
    names += (names.empty() ? "" : ", ") + fault.ToString();
  return {report::NotChecked(
      Count(unreached_.size(), "run") + " never made the call that was to fail (" + names +
          (unreached_.size() > kMostNamed ? ", ...)" : ")"),
      "make the same calls in each run, whatever the time and whatever an earlier run has left")};
}

std::vector<std::string> Sweep::Notes() const {
  std::vector<std::string> notes;
  if (skipped_ > 0)
    notes.push_back(Count(skipped_, "later fault") + " at places that hang " +
                    (skipped_ == 1 ? "was" : "were") + " not tried");
  if (!options_.simulated) notes.emplace_back("no command failed late, which needs the simulator");
  return notes;
}

}  // namespace clrig::internal::faults
