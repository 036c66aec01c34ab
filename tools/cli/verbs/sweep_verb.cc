#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "clrig/fakes/faults/sweep.h"
#include "clrig/fakes/faults/workers.h"
#include "clrig/fakes/report/not_checked.h"
#include "clrig/fakes/report/progress_line.h"
#include "clrig/tools/cli/verbs.h"
#include "tools/cli/output/reporter.h"
#include "tools/cli/output/verdict.h"
#include "tools/cli/verbs/each_device.h"
#include "tools/cli/verbs/option_values.h"
#include "tools/cli/verbs/shared_options.h"
#include "tools/cli/verbs/sweep_subject.h"

namespace clrig::internal::cli {
namespace {

using faults::Sweep;
using faults::TrialResult;

constexpr std::string_view kOption = "--fail ";
constexpr const char* kNoFaultTried = "error: no call was made to fail, so nothing was swept";

std::string TryInWorker(SweptProgram& subject, const Fault& fault) {
  try {
    return subject.Try(fault, nullptr).Encode();
  } catch (const NeedsToRunAlone&) {
    return TrialResult{.needs_to_run_alone = true}.Encode();
  } catch (const Interruption&) {
    _exit(kExitBroken);
  } catch (const std::exception& error) {
    return TrialResult{.obstacle = error.what()}.Encode();
  }
}

// Returns the indices of the faults that must be tried alone.
std::set<size_t> TryAtOnce(SweptProgram& subject, const FaultPlan& faults, size_t jobs,
                           const Sweep::Record& record,
                           const std::function<void()>& show_progress) {
  std::set<size_t> left;
  faults::RunInWorkers({
      .count = faults.size(),
      .jobs = jobs,
      .start = [&](size_t /*worker*/) { subject.BecomeWorker(); },
      .run = [&](size_t index, size_t /*worker*/) { return TryInWorker(subject, faults[index]); },
      .on_result =
          [&](size_t index, const std::string& text) {
            TrialResult result = TrialResult::Decode(text);
            if (!result.needs_to_run_alone) return record(index, std::move(result));
            left.insert(index);
          },
      .on_end =
          [&](size_t index, size_t /*worker*/, const faults::WorkerEnd& /*end*/) {
            record(index,
                   {.obstacle = "one of clrig's processes was ended in the middle of a run"});
          },
      .on_tick =
          [&] {
            ThrowIfInterrupted();
            show_progress();
          },
  });
  subject.program().ClearOrphans();
  return left;
}

void TryAll(SweptProgram& subject, const FaultPlan& faults, size_t jobs,
            const Sweep::Record& record, const std::function<void()>& show_progress) {
  const std::set<size_t> left =
      jobs > 1 ? TryAtOnce(subject, faults, jobs, record, show_progress) : std::set<size_t>();
  for (size_t index = 0; index < faults.size(); ++index) {
    if (jobs == 1 || left.contains(index)) record(index, subject.Try(faults[index], show_progress));
  }
}

std::multiset<Function> FunctionsOf(const std::vector<faults::SiteSample>& sites) {
  std::multiset<Function> functions;
  for (const faults::SiteSample& site : sites) functions.insert(site.function);
  return functions;
}

std::vector<Finding> UnsweptCalls(const RunResult& first, const RunResult& second) {
  if (FunctionsOf(first.sites) == FunctionsOf(second.sites)) return {};
  return {report::NotChecked(
      "the first run made other calls than the second, as when it fills a cache; only the second's "
      "are swept",
      "to sweep the path that fills a cache, empty it and name it with --compare")};
}

void SayWhyNotSwept(const RunResult& clean, bool passes) {
  if (clean.calls == 0) {
    Say("error: the program made no OpenCL call, so there is nothing to sweep");
  } else if (clean.met_a_limit) {
    return;  // which has been said
  } else if (!passes) {
    Say("error: the program must pass without a fault before it can be swept");
  } else {
    Say(kNoFaultTried);
  }
}

class SweepVerb : public Verb {
 public:
  Usage Declare() override {
    const std::vector<Option> own = {
        {.name = "--every-call",
         .help = "Fail every call, not just the first, second and last from each call stack",
         .target = &every_call_},
        {.name = "--references", .help = "Fail retains and releases too", .target = &references_},
        {.name = "--jobs",
         .help = "Runs at once (one for each core, or one if the program writes files)",
         .target = &jobs_,
         .value_name = "N"},
        {.name = "--time-limit",
         .help = "A run that takes longer hangs (10, and ten times the first run); 0 for no limit",
         .target = &time_limit_,
         .value_name = "SECONDS"}};
    return {.name = "sweep",
            .summary = "Make each call of a program fail in turn, and check every error path",
            .example = "clrig sweep -- ./app --size 64",
            .options = shared_.Declare({comparison_options_.Declare(), own}),
            .runs_a_program = true};
  }

  int Run() override { return EndLike(SweepOnEachDevice()); }

 private:
  Ending SweepOnEachDevice() {
    const size_t jobs = jobs_.empty() ? faults::UsableCores() : ReadJobs(jobs_);
    std::optional<std::chrono::milliseconds> time_limit;
    if (!time_limit_.empty()) time_limit = ReadTimeLimit("--time-limit", time_limit_);
    RunRequest request = shared_.ReadRequest();
    Reporter reporter(shared_.report, stderr, shared_.command);
    return OnEachDevice(shared_.backend.devices(), request.settings.simulator, reporter, [&] {
      return SweepUnlessInterrupted(request, {comparison_options_, time_limit}, jobs, reporter);
    });
  }

  Ending SweepUnlessInterrupted(RunRequest request, SweptProgram::Options options, size_t jobs,
                                Reporter& reporter) {
    SweptProgram subject(request, std::move(options));
    try {
      return {.status = SweepAndJudge(std::move(request), subject, jobs, reporter)};
    } catch (const Interruption& interruption) {
      subject.program().ClearOrphans();
      reporter.Finish();
      subject.program().LeaveFiles(/*first_was_clean=*/false);
      Say("interrupted, " + reporter.Summary());
      return {.signal = interruption.signal, .interruption = interruption.signal};
    }
  }

  int SweepAndJudge(RunRequest request, SweptProgram& subject, size_t jobs, Reporter& reporter) {
    request.settings.trace = !shared_.report.timeline.empty();
    request.on_finding = [&reporter](const Finding& finding) { reporter.Show(finding); };
    MakeJudged(request, reporter);
    const RunResult clean = subject.RunFirst(request);
    for (const Finding& finding : clean.findings) {
      reporter.Show(finding);
      reporter.Add(finding);
    }
    const std::string setting = SettingOf(request, clean);
    const bool simulated = request.settings.simulator.has_value();

    const bool passes = clean.ending.Succeeded() && !reporter.Fails();
    if (!passes || clean.met_a_limit || clean.sites.empty()) {
      reporter.Finish();
      subject.program().LeaveFiles(passes);
      reporter.WriteTimeline(clean.trace, shared_.command, setting);
      SayWhyNotSwept(clean, passes);
      const Ending ending =
          shared_.verdict.Give(clean, simulated, reporter, setting + ", no fault tried");
      return clean.met_a_limit ? ending.status : kExitFailed;
    }
    const RunResult second = subject.RunSecond();
    if (!second.ending.Succeeded()) {
      reporter.Finish();
      subject.program().LeaveFiles(/*first_was_clean=*/true);
      if (second.met_a_limit) {
        std::ranges::for_each(second.remarks, Say);
        return kExitBroken;
      }
      Say("error: the program fails when it is run again without a fault, so it cannot be swept");
      return kExitFailed;
    }
    if (jobs > 1 && subject.program().writes_files()) {
      if (!jobs_.empty()) Say("note: the program writes files, so it runs as one job");
      jobs = 1;
    }

    report::ProgressLine progress;
    Sweep sweep = Plan(second, simulated, reporter, progress);
    sweep.Run([&](const FaultPlan& faults, const Sweep::Record& record) {
      TryAll(subject, faults, jobs, record, [&] { progress.Show("clrig: " + sweep.Progress()); });
    });
    progress.Hide();
    for (const auto& unchecked :
         {UnsweptCalls(clean, second), sweep.Unchecked(), subject.comparison().Unchecked(),
          subject.program().Unchecked()}) {
      for (const Finding& finding : unchecked) reporter.Add(finding);
    }
    reporter.Finish();
    Draw(subject, clean, setting, reporter);
    const bool is_spoilt = !sweep.unreached().empty() && !subject.StillPasses();
    subject.program().LeaveFiles(/*first_was_clean=*/true);

    SayResults(sweep, subject);
    if (is_spoilt)
      Say("error: the program now fails without a fault, so one has left something behind, such as "
          "a lock in another program");
    const bool is_in_vain = sweep.table().total().Runs() == 0 && sweep.obstacles().empty();
    if (is_in_vain) Say(kNoFaultTried);
    const std::string summary = setting + ", " + sweep.table().Summary();
    const int status = shared_.verdict.Give(clean, simulated, reporter, summary).status;
    if (is_spoilt || is_in_vain) return kExitFailed;
    return status == kExitClean && !sweep.obstacles().empty() ? kExitBroken : status;
  }

  static void SayResults(const Sweep& sweep, SweptProgram& subject) {
    static_cast<void>(std::fputs(sweep.table().Format().c_str(), stderr));
    for (const std::string& note : subject.Notes()) Say("note: " + note);
    for (const std::string& note : sweep.Notes()) Say("note: " + note);
    for (const std::string& obstacle : sweep.obstacles())
      Say("some runs could not be judged: " + obstacle);
  }

  Sweep Plan(const RunResult& clean, bool simulated, Reporter& reporter,
             report::ProgressLine& progress) const {
    try {
      return {{.every_call = every_call_,
               .references = references_,
               .simulated = simulated,
               .option = std::string(kOption),
               .fails = [&reporter](const Finding& finding) { return reporter.Fails(finding); },
               .on_finding =
                   [&](const Finding& finding) {
                     progress.Hide();
                     reporter.Show(finding);
                     reporter.Add(finding);
                   }},
              clean.sites,
              clean.findings};
    } catch (const std::length_error& error) {
      throw UsageError(error.what());
    }
  }

  // The first run that has failed, or else the clean one.
  void Draw(SweptProgram& subject, const RunResult& clean, const std::string& setting,
            Reporter& reporter) const {
    if (shared_.report.timeline.empty()) return;
    const auto failure = std::ranges::find_if(reporter.findings(), [&](const Finding& finding) {
      return reporter.Fails(finding) && !finding.repeat.empty();
    });
    if (failure == reporter.findings().end())
      return reporter.WriteTimeline(clean.trace, clean.findings, shared_.command, setting);
    RunResult run = subject.Trace(Fault::Parse(failure->repeat.substr(kOption.size())));
    if (faults::IsAboutEnding(*failure)) run.findings.push_back(*failure);
    reporter.WriteTimeline(run.trace, run.findings, shared_.command,
                           setting + ", " + failure->repeat);
  }

  SharedOptions shared_;
  ComparisonOptions comparison_options_;
  bool every_call_ = false;
  bool references_ = false;
  std::string jobs_;
  std::string time_limit_;
};

}  // namespace

std::unique_ptr<Verb> MakeSweepVerb() { return std::make_unique<SweepVerb>(); }

}  // namespace clrig::internal::cli
