#include "clrig/tools/golden/checked_case.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "clrig/fakes/report/collector.h"
#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/stack/stack.h"
#include "clrig/tools/golden/case_runner.h"
#include "clrig/tools/golden/data/compare.h"
#include "clrig/tools/golden/data/files.h"
#include "clrig/tools/golden/run/line_log.h"

namespace clrig::internal::golden {
namespace {

bool IsSame(const Disagreement& one, const Disagreement& other) {
  return one.buffer == other.buffer && !Compare(*one.actual, *other.actual, {.signed_zeros = true});
}

// Drops what the case has asked for. Returns whether that was a finding, and it has come.
bool Excuse(const CaseRun& run, CheckedResult& checked) {
  if (!run.failure) {
    // Only a piglit test that expects its build to fail passes with these.
    if (run.result.outcome == GoldenOutcome::kPassed)
      std::erase_if(checked.findings, [](const Finding& finding) {
        return finding.rule == "build-failed" || finding.rule == "refused-call";
      });
    return false;
  }
  if (run.failure->kind != ExpectedFailure::Kind::kFinding) {
    // They explain the refusal.
    if (run.result.outcome == GoldenOutcome::kPassed)
      std::erase_if(checked.findings, [&run](const Finding& finding) {
        return (finding.kind == "limits" || finding.kind == "binding") &&
               std::ranges::any_of(finding.calls, [&run](const Finding::Call& call) {
                 return call.stack.front().line == run.stopped_at;
               });
      });
    return false;
  }
  if (std::erase_if(checked.findings, [&run](const Finding& finding) {
        return finding.rule == run.failure->text;
      }) == 0)
    return false;
  if (run.stopped_at) checked.result = {};
  return true;
}

// Gives a finding the places of the case. `golden` is null for a test of piglit's.
void Adapt(Finding& finding, const CaseId& id, const Case* golden, const LineLog& log) {
  for (Finding::Call& call : finding.calls)
    call.stack = {{.file = id.path, .line = log.LineOf(call.serial)}};
  if (golden == nullptr) {
    for (Finding::Site& site : finding.sites) {
      if (site.file.empty() && id.path.ends_with(".cl")) site.file = id.path;
      // piglit's tester lets a read just outside pass, and so what comes of it.
      if (site.role == internal::report::kReadOutsideRole) finding.severity = Severity::kWarning;
    }
    return;
  }
  for (Finding::Site& site : finding.sites) {
    if (golden->source && site.file == golden->source->path)
      site.file = PathBeside(id.path, site.file);
  }
  // What a kernel makes of bytes outside its memory, or of undefined ones, must not become golden
  // data.
  if (finding.rule == "kernel-out-of-bounds" ||
      (finding.rule == "uninitialized-memory" && !finding.sites.empty()))
    finding.severity = Severity::kError;
}

}  // namespace

std::vector<Schedule> UsualSchedules() {
  // With atomic functions, a correct kernel's expected values may hold for one order only.
  return {Schedule::Late(), Schedule::Eager(),
          Schedule::Parse("1,rising-items,poison=7f7f7f7f").value()};
}

class CheckedRunner::State {
 public:
  State(Api& api, const GoldenOptions& options, Watchers watchers)
      : config_(options.device),
        watchers_(std::move(watchers)),
        stack_(api, {.findings = watchers_.checker ? &collector_ : nullptr,
                     .faults = !watchers_.faults.empty()}) {
    if (faults::Injection* const injection = stack_.injection())
      injection->Follow(watchers_.faults, *watchers_.run_record);
  }

  CheckedResult Run(const CaseId& id) {
    const std::vector<Schedule>& schedules = watchers_.schedules;
    const bool reschedules = stack_.device() != nullptr && !schedules.empty();
    const size_t count = reschedules ? schedules.size() : 1;
    CheckedResult first;
    std::optional<ExpectedFailure> awaited;
    bool has_come = false;
    std::shared_ptr<const Case> loaded;
    for (size_t i = 0; i < count; ++i) {
      if (reschedules) stack_.device()->Reschedule(schedules[i]);
      CheckedResult checked;
      CaseRun run = RunOnce(id, loaded, checked);
      has_come |= Excuse(run, checked);
      if (run.failure && run.failure->kind == ExpectedFailure::Kind::kFinding)
        awaited = run.failure;
      if (!HasError(checked.findings)) checked.disagreements = std::move(run.disagreements);
      if (i == 0) {
        first = std::move(checked);
      } else if (!Merge(first, std::move(checked), schedules[i])) {
        return first;
      }
      const bool goes_on =
          first.result.outcome == GoldenOutcome::kPassed || !first.disagreements.empty();
      if (!goes_on || HasError(first.findings)) break;
    }
    if (awaited && !has_come && watchers_.checker &&
        first.result.outcome <= GoldenOutcome::kFailed) {
      first.result.outcome = GoldenOutcome::kFailed;
      first.result.problems.push_back(
          {awaited->line,
           "the checker does not find the " + awaited->text + " that the case expects"});
      first.disagreements.clear();
    }
    return first;
  }

 private:
  bool HasError(const std::vector<Finding>& findings) const {
    return std::ranges::any_of(findings, [this](const Finding& finding) {
      return finding.severity == Severity::kError &&
             !(watchers_.suppresses && watchers_.suppresses(finding));
    });
  }

  // Adds a later schedule's run to the first's. Returns whether the two agree.
  bool Merge(CheckedResult& first, CheckedResult later, const Schedule& schedule) const {
    const bool agrees = later.result.outcome == first.result.outcome && !HasError(later.findings) &&
                        std::ranges::equal(first.disagreements, later.disagreements, IsSame);
    report::FindingList findings;
    for (const Finding& finding : first.findings) findings.Add(finding);
    for (Finding& finding : later.findings) {
      finding.repeat = "--schedule " + schedule.ToString();
      if (findings.Add(finding)) first.findings.push_back(std::move(finding));
    }
    if (agrees) return true;
    first.disagreements.clear();
    if (first.result.outcome == GoldenOutcome::kPassed) {
      first.result = std::move(later.result);
      first.trace = std::move(later.trace);
    }
    if (!first.result.problems.empty())
      first.result.problems.back().message +=
          "\n  the outcome is another with --schedule " + schedule.ToString() +
          ": steps may lack an order, or a kernel may read what nothing wrote";
    return false;
  }

  CaseRun RunOnce(const CaseId& id, std::shared_ptr<const Case>& loaded, CheckedResult& checked) {
    const LineLog log;
    if (watchers_.checker) stack_.checker()->StartAnew();
    collector_.DropUntaken();
    // Each case of a timeline has a context of its own, since a log is about one file.
    if (watchers_.tracer) stack_.Trace(std::make_unique<trace::Log>("", id.path));
    if (!runner_) runner_.emplace(stack_.top(), config_);
    CaseRun run = runner_->Run(id, watchers_.updating, loaded);
    if (watchers_.tracer) runner_.reset();
    checked.result = watchers_.checker ? run.result : WithoutChecker(run);

    adapt_ = [&](Finding& finding) { Adapt(finding, id, loaded.get(), log); };
    stack_.Settle();
    checked.findings = collector_.Finish(run.result.outcome == GoldenOutcome::kPassed);
    checked.findings.insert(checked.findings.end(), run.warnings.begin(), run.warnings.end());
    if (trace::Log* const trace_log = stack_.log()) {
      for (const auto& [serial, line] : log.lines()) trace_log->Append(trace::Line{serial, line});
      checked.trace = trace_log->Copy();
    }
    return run;
  }

  // What the workbench keeps for the next case is no leak.
  bool Admit(Finding& finding) const {
    adapt_(finding);
    return finding.rule != "leak" || finding.severity == Severity::kError;
  }

  const DeviceConfig config_;
  const Watchers watchers_;
  std::function<void(Finding&)> adapt_;  // while a run's findings are taken
  report::Collector collector_{[this](Finding& finding) { return Admit(finding); }};
  stack::Stack stack_;
  std::optional<CaseRunner> runner_;
};

CheckedRunner::CheckedRunner(Api& api, const GoldenOptions& options, Watchers watchers)
    : state_(std::make_unique<State>(api, options, std::move(watchers))) {}

CheckedRunner::~CheckedRunner() = default;

CheckedResult CheckedRunner::Run(const CaseId& id) { return state_->Run(id); }

}  // namespace clrig::internal::golden
