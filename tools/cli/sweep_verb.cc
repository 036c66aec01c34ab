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

#include "clrig/fakes/faults/internal/sweep.h"
#include "clrig/fakes/faults/internal/workers.h"
#include "clrig/fakes/report/internal/progress_line.h"
#include "clrig/tools/cli/option_values.h"
#include "clrig/tools/cli/reporter.h"
#include "clrig/tools/cli/shared_options.h"
#include "clrig/tools/cli/sweep_subject.h"
#include "clrig/tools/cli/verbs.h"
#include "clrig/tools/cli/verdict.h"

namespace clrig::internal::cli {
namespace {

using faults::Sweep;
using faults::TrialResult;

constexpr std::string_view kOption = "--fail ";

std::string TryInWorker(SweptProgram& subject, const Fault& fault) {
  try {
    ThrowIfInterrupted();
    return subject.Try(fault).Encode();
  } catch (const Interruption&) {
    _exit(kExitBroken);
  } catch (const std::exception& error) {
    return TrialResult{.obstacle = error.what()}.Encode();
  }
}

void TryAll(SweptProgram& subject, const FaultPlan& faults, size_t jobs,
            const Sweep::Record& record, const std::function<void()>& show_progress) {
  faults::RunInWorkers({
      .count = faults.size(),
      .jobs = jobs,
      .start = [&](size_t /*worker*/) { subject.program().BecomeWorker(); },
      .run = [&](size_t index, size_t /*worker*/) { return TryInWorker(subject, faults[index]); },
      .on_result = [&](size_t index,
                       const std::string& text) { record(index, TrialResult::Decode(text)); },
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
}

std::multiset<faults::Function> FunctionsOf(const std::vector<faults::SiteSample>& sites) {
  std::multiset<faults::Function> functions;
  for (const faults::SiteSample& site : sites) functions.insert(site.function);
  return functions;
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

  int Run() override { return EndLike(SweepUnlessInterrupted()); }

 private:
  Ending SweepUnlessInterrupted() {
    const size_t jobs = jobs_.empty() ? faults::UsableCores() : ReadJobs(jobs_);
    std::optional<std::chrono::milliseconds> time_limit;
    if (!time_limit_.empty()) time_limit = ReadTimeLimit("--time-limit", time_limit_);
    RunRequest request = shared_.ReadRequest();
    Reporter reporter(shared_.report, stderr, shared_.command);
    SweptProgram subject(request, {comparison_options_, time_limit});
    try {
      return {.status = SweepAndJudge(std::move(request), subject, jobs, reporter)};
    } catch (const Interruption& interruption) {
      subject.program().ClearOrphans();
      reporter.Finish();
      if (subject.writes_files())
        Say("warning: the program's files may be as a failed run has left them");
      Say("interrupted, " + reporter.Summary());
      return {.signal = interruption.signal};
    }
  }

  int SweepAndJudge(RunRequest request, SweptProgram& subject, size_t jobs, Reporter& reporter) {
    request.settings.trace = !shared_.report.timeline.empty();
    request.on_finding = [&reporter](const Finding& finding) { reporter.Show(finding); };
    request.on_remark = Say;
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
      reporter.WriteTimeline(clean.trace, shared_.command, setting);
      if (!passes) Say("error: the program must pass without a fault before it can be swept");
      const Ending ending =
          shared_.verdict.Give(clean, simulated, reporter, setting + ", no fault tried");
      return passes || clean.met_a_limit ? ending.status : kExitFailed;
    }
    const RunResult second = subject.RunSecond();
    if (!second.ending.Succeeded()) {
      reporter.Finish();
      Say("error: the program fails when it is run again without a fault, so it cannot be swept");
      return kExitFailed;
    }
    if (FunctionsOf(clean.sites) != FunctionsOf(second.sites))
      Say("warning: the first run made other calls than the second, as when it fills a cache; only "
          "the second's are swept");
    if (jobs > 1 && subject.writes_files()) {
      if (!jobs_.empty()) Say("note: the program writes files, so it runs as one job");
      jobs = 1;
    }

    report::ProgressLine progress;
    Sweep sweep = Plan(second, simulated, reporter, progress);
    sweep.Run([&](const FaultPlan& faults, const Sweep::Record& record) {
      TryAll(subject, faults, jobs, record, [&] { progress.Show("clrig: " + sweep.Progress()); });
    });
    progress.Hide();
    subject.program().ClearOrphans();
    reporter.Finish();
    Draw(subject, clean, setting, reporter);
    const bool is_spoilt =
        (subject.writes_files() || !sweep.unreached().empty()) && !subject.StillPasses();

    static_cast<void>(std::fputs(sweep.table().Format().c_str(), stderr));

    for (const std::string& warning : subject.program().Warnings()) Say(warning);
    for (const std::string& note : sweep.Notes()) Say("note: " + note);
    for (const std::string& obstacle : sweep.obstacles())
      Say("some runs could not be judged: " + obstacle);
    if (is_spoilt)
      Say("error: the program now fails without a fault, so one has left something behind, such as "
          "a lock or a cut file");
    const std::string summary = setting + ", " + sweep.table().Summary();
    const int status = shared_.verdict.Give(clean, simulated, reporter, summary).status;
    if (is_spoilt) return kExitFailed;
    return status == kExitClean && !sweep.obstacles().empty() ? kExitBroken : status;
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
            const Reporter& reporter) const {
    if (shared_.report.timeline.empty()) return;
    const auto failure = std::ranges::find_if(
        reporter.findings(), [&](const Finding& finding) { return reporter.Fails(finding); });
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
