#include <cstdio>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "clrig/runtime/internal/check.h"
#include "clrig/tools/cli/backend.h"
#include "clrig/tools/cli/one_run.h"
#include "clrig/tools/cli/reporter.h"
#include "clrig/tools/cli/verbs.h"
#include "clrig/tools/cli/verdict.h"

namespace clrig::internal::cli {
namespace {

class RunVerb : public Verb {
 public:
  Usage Declare() override {
    Usage usage{
        .name = "run",
        .summary = "Check any OpenCL program, unmodified, on the simulator or a real driver",
        .example = "clrig run --device nvidia-h100 -- ./app --size 64",
        .options = backend_options_.Declare(),
        .runs_a_program = true};
    for (const Option& option : report_options_.Declare()) usage.options.push_back(option);
    usage.options.push_back(verdict_.Declare());
    usage.options.push_back({.name = "PROGRAM",
                             .help = "The program and its arguments, after --",
                             .target = &request_.program.command,
                             .required = true});
    return usage;
  }

  int Run() override { return EndLike(RunAndJudge()); }

 private:
  Ending RunAndJudge() {
    verdict_.ReadOption();
    SimulatorOptions options = backend_options_.ReadSimulatorOptions();
    Reporter reporter(report_options_, stderr, request_.program.command);

    request_.backend = backend_options_.backend();
    if (request_.backend == "sim") request_.settings.simulator = std::move(options);
    request_.settings.check = !report_options_.no_check;
    request_.settings.trace = !report_options_.timeline.empty();
    request_.on_finding = [&reporter](const Finding& finding) { reporter.Show(finding); };
    request_.on_remark = Say;
    const RunResult result = RunOnce(request_);

    for (const Finding& finding : result.findings) reporter.Add(finding);
    reporter.Finish();
    const bool is_unexplained = result.findings.empty() && !result.ending.Succeeded() &&
                                !result.met_a_limit && result.calls > 0;
    if (is_unexplained && request_.settings.simulator && request_.settings.check)
      Say("note: `clrig explore` looks for what one run cannot show, such as a result read too "
          "soon");
    reporter.WriteTimeline(result.trace, request_.program.command, DeviceAndSchedule(result));
    return verdict_.Give(
        result, request_.settings.simulator.has_value(), reporter,
        fmt::format("{}, {}, {} launched", DeviceAndSchedule(result), Count(result.calls, "call"),
                    Count(result.launches, "kernel")));
  }

  std::string DeviceAndSchedule(const RunResult& result) const {
    if (const auto& options = request_.settings.simulator) {
      return fmt::format(
          "device {}, schedule {}{}", options->devices.front().name(), options->schedule.ToString(),
          result.pause_ran_out ? " (real time had a say, so it may not repeat)" : "");
    }
    std::string names;
    for (const std::string& name : result.real_devices)
      names += (names.empty() ? "" : " and ") + Quoted(name);
    return fmt::format("device {} ({}), the driver's schedule", names.empty() ? "unused" : names,
                       request_.backend);
  }

  BackendOptions backend_options_;
  ReportOptions report_options_;
  Verdict verdict_;
  RunRequest request_;
};

}  // namespace

std::unique_ptr<Verb> MakeRunVerb() { return std::make_unique<RunVerb>(); }

}  // namespace clrig::internal::cli
