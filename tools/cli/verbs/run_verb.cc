#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "clrig/fakes/report/not_checked.h"
#include "clrig/runtime/internal/check.h"
#include "clrig/tools/cli/verbs.h"
#include "tools/cli/output/reporter.h"
#include "tools/cli/output/verdict.h"
#include "tools/cli/process/one_run.h"
#include "tools/cli/process/run_streams.h"
#include "tools/cli/verbs/each_device.h"
#include "tools/cli/verbs/option_values.h"
#include "tools/cli/verbs/shared_options.h"

namespace clrig::internal::cli {
namespace {

class RunVerb : public Verb {
 public:
  Usage Declare() override {
    const std::vector<Option> own = {
        {.name = "--time-limit",
         .help = "A run that takes longer is stopped, and fails; 0 for no limit",
         .target = &time_limit_,
         .value_name = "SECONDS"}};
    return {.name = "run",
            .summary = "Check any OpenCL program, unmodified, on the simulator or a real driver",
            .example = "clrig run --device nvidia-h100 -- ./app --size 64",
            .options = shared_.Declare({own}),
            .runs_a_program = true,
            .passes_status_on = true};
  }

  int Run() override { return EndLike(RunOnEachDevice()); }

 private:
  Ending RunOnEachDevice() {
    RunRequest request = shared_.ReadRequest();
    if (const auto limit = ReadTimeLimit("--time-limit", time_limit_); limit.count() > 0)
      request.program.time_limit = limit;
    Reporter reporter(shared_.report, stderr, shared_.command);
    return OnEachDevice(shared_.backend.devices(), request.settings.simulator, reporter,
                        [&] { return RunAndJudge(request, reporter); });
  }

  static RunResult RunWithSharedInput(RunRequest request) {
    RunStreams streams(/*shown=*/true);
    request.program.streams = streams.Inputs();
    request.program.awaited = [&streams] { return streams.Awaited(); };
    request.on_tick = [&streams] { streams.Pump(); };
    RunResult result = RunOnce(request);
    std::move(streams).Finish();
    return result;
  }

  Ending RunAndJudge(RunRequest request, Reporter& reporter) const {
    request.settings.trace = !shared_.report.timeline.empty();
    request.on_finding = [&reporter](const Finding& finding) { reporter.Show(finding); };
    request.fails_a_test = [&reporter](const Finding& finding) { return reporter.Fails(finding); };
    MakeJudged(request, reporter);
    const RunResult result =
        reporter.device().empty() ? RunOnce(request) : RunWithSharedInput(request);

    for (const Finding& finding : result.findings) reporter.Add(finding);
    for (const Finding& finding : result.excused) reporter.AddSuppressed(finding);
    if (shared_.report.strict && shared_.report.no_check && result.calls > 0) {
      reporter.Add(report::NotChecked("--no-check leaves nothing for --strict to judge",
                                      "leave one of them out"));
    }
    reporter.Finish();
    const bool is_unexplained = result.findings.empty() && !result.ending.Succeeded() &&
                                !result.ending.timed_out && !result.met_a_limit &&
                                result.calls > 0 && result.firings.empty();
    if (is_unexplained && request.settings.simulator && request.settings.check)
      Say("note: `clrig explore` looks for what one run cannot show, such as a result read too "
          "soon");
    reporter.WriteTimeline(result.trace, shared_.command, SettingOf(request, result));
    return shared_.verdict.Give(
        result, request.settings.simulator.has_value(), reporter,
        fmt::format("{}, {}, {} launched", SettingOf(request, result), Count(result.calls, "call"),
                    Count(result.launches, "kernel")));
  }

  SharedOptions shared_;
  std::string time_limit_ = "0";
};

}  // namespace

std::unique_ptr<Verb> MakeRunVerb() { return std::make_unique<RunVerb>(); }

}  // namespace clrig::internal::cli
