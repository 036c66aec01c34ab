#include <algorithm>
#include <cstdio>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "clrig/fakes/explore/search.h"
#include "clrig/fakes/report/progress_line.h"
#include "clrig/runtime/internal/check.h"
#include "clrig/tools/cli/verbs.h"
#include "tools/cli/output/reporter.h"
#include "tools/cli/verbs/each_device.h"
#include "tools/cli/verbs/explore_subject.h"
#include "tools/cli/verbs/option_values.h"
#include "tools/cli/verbs/shared_options.h"

namespace clrig::internal::cli {
namespace {

void SayTopics(const explore::Search& search, uint64_t seeds) {
  std::string tried;
  std::string skipped;
  for (const explore::Search::Topic& topic : search.topics()) {
    std::string& list = topic.tried ? tried : skipped;
    if (!list.empty()) list += ", ";
    if (!topic.tried) {
      list += fmt::format("{} ({})", topic.name, topic.needless);
    } else {
      list += std::string_view(topic.name) == "seeds" ? Count(seeds, "seed") : topic.name;
    }
  }
  if (!tried.empty()) Say("tried " + tried);
  if (!skipped.empty()) Say("skipped " + skipped);
}

// That of the first error, or else of the first finding. Nothing if the first run shows it.
std::optional<Schedule> ScheduleOfMainFinding(const std::vector<Finding>& findings) {
  if (findings.empty()) return std::nullopt;
  const std::string& repeat = std::ranges::max_element(findings, {}, &Finding::severity)->repeat;
  return Schedule::Parse(repeat.substr(repeat.find(' ') + 1));
}

class ExploreVerb : public Verb {
 public:
  Usage Declare() override {
    const std::vector<Option> own = {
        {.name = "--seeds",
         .help = "How many seeded schedules to try, if commands have more than one order",
         .target = &seeds_,
         .value_name = "N"},
        {.name = "--jobs",
         .help = "Try this many seeds at once, unless the program writes files",
         .target = &jobs_,
         .value_name = "N"},
        {.name = "--time-limit",
         .help = "A run that takes longer is stopped; 0 for no limit",
         .target = &time_limit_,
         .value_name = "SECONDS"}};
    return {.name = "explore",
            .summary = "Check a program on many legal schedules, and compare the outcomes",
            .example = "clrig explore --seeds 50 -- ./app --size 64",
            .options = shared_.Declare({comparison_options_.Declare(), own}),
            .runs_a_program = true,
            .passes_status_on = true};
  }

  int Run() override { return EndLike(ExploreOnEachDevice()); }

 private:
  ProgramSubject::Options ReadOptions() {
    if (shared_.backend.backend() != "sim") {
      throw UsageError(fmt::format(
          "explore needs --backend sim, since a driver has its own schedule; use clrig run for {}",
          shared_.backend.backend()));
    }
    ProgramSubject::Options options{.jobs = ReadJobs(jobs_), .comparison = comparison_options_};
    RunRequest& request = options.later = shared_.ReadRequest();
    if (const auto limit = ReadTimeLimit("--time-limit", time_limit_); limit.count() > 0)
      request.program.time_limit = limit;
    options.first = request;
    options.first.settings.trace = !shared_.report.timeline.empty();
    return options;
  }

  Ending ExploreOnEachDevice() {
    ProgramSubject::Options options = ReadOptions();
    const uint64_t seeds = ReadWholeNumber("--seeds", seeds_);
    Reporter reporter(shared_.report, stderr, shared_.command);
    return OnEachDevice(shared_.backend.devices(), options.first.settings.simulator, reporter,
                        [&] { return ExploreAndJudge(options, seeds, reporter); });
  }

  Ending ExploreAndJudge(ProgramSubject::Options options, uint64_t seeds,
                         Reporter& reporter) const {
    const SimulatorOptions simulator = options.first.settings.simulator.value();
    options.later.settings.simulator = simulator;

    // A warning waits for the end, since an error may replace it.
    options.first.on_finding = [&reporter](const Finding& finding) {
      if (finding.severity == Severity::kError) reporter.Show(finding);
    };
    MakeJudged(options.first, reporter);
    ProgramSubject subject(std::move(options));
    explore::Search search(subject, {.first = simulator.schedule, .seeds = seeds});
    int interruption = Explore(subject, search, [&search] { search.Run(); });

    for (const Finding& finding : search.Findings()) reporter.Add(finding);
    for (const Finding& finding : subject.first().findings) reporter.AddIfFoldedAway(finding);
    const bool has_error =
        std::ranges::count(reporter.findings(), Severity::kError, &Finding::severity) > 0;
    for (const auto& unchecked : {search.Unchecked(), subject.Unchecked()}) {
      for (const Finding& finding : unchecked) reporter.Add(finding);
    }
    reporter.Finish();
    const std::string device = "device " + simulator.devices.front().name();
    Schedule drawn = simulator.schedule;
    const RunResult& first = subject.first();
    trace::Chunks trace = first.trace;
    const std::optional<Schedule> telling = ScheduleOfMainFinding(reporter.findings());
    if (interruption == 0 && telling && !shared_.report.timeline.empty()) {
      interruption = Explore(subject, search, [&] {
        trace = subject.Trace(*telling);
        drawn = *telling;
      });
    }
    subject.program().LeaveFiles(interruption == 0 && !has_error && first.ending.Succeeded());
    reporter.WriteTimeline(trace, shared_.command, device + ", schedule " + drawn.ToString());
    if (interruption != 0) {
      Say(fmt::format("interrupted after {}, {}", Count(subject.runs(), "run"),
                      reporter.Summary()));
      return {.signal = interruption, .interruption = interruption};
    }
    for (const std::string& note : search.Notes()) Say("note: " + note);
    for (const std::string& note : subject.Notes()) Say(note);
    SayTopics(search, seeds);
    if (first.calls == 0) Say("error: the program made no OpenCL call, so nothing was explored");
    const Ending ending =
        shared_.verdict.Give(first, true, reporter, device + ", " + Count(subject.runs(), "run"));
    return first.calls == 0 && ending.Succeeded() ? Ending{.status = kExitFailed} : ending;
  }

  // Returns the signal that ended it, if one did.
  static int Explore(ProgramSubject& subject, const explore::Search& search,
                     const std::function<void()>& runs) {
    report::ProgressLine progress;
    subject.OnProgress([&](const Schedule& schedule) {
      progress.Show(fmt::format("clrig: run {}, {} {}", subject.runs() + 1, search.activity(),
                                schedule.ToString()));
    });
    try {
      runs();
      ThrowIfInterrupted();
    } catch (const Interruption& interruption) {
      return interruption.signal;
    } catch (const NothingToExplore&) {
      return 0;  // The verdict says why.
    }
    return 0;
  }

  SharedOptions shared_;
  ComparisonOptions comparison_options_;
  std::string seeds_ = "10";
  std::string jobs_ = "1";
  std::string time_limit_ = "60";
};

}  // namespace

std::unique_ptr<Verb> MakeExploreVerb() { return std::make_unique<ExploreVerb>(); }

}  // namespace clrig::internal::cli
