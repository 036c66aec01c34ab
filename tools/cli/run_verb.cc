#include <charconv>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "clrig/runtime/internal/check.h"
#include "clrig/tools/cli/backend.h"
#include "clrig/tools/cli/one_run.h"
#include "clrig/tools/cli/reporter.h"
#include "clrig/tools/cli/verbs.h"

namespace clrig::internal::cli {
namespace {

uint64_t ReadMinLaunches(const std::string& text) {
  uint64_t count = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  if (error == std::errc() && stop == end) return count;
  throw UsageError(fmt::format(R"(--min-launches takes a whole number, not "{}")", text));
}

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
    usage.options.push_back({.name = "--min-launches",
                             .help = "Fail unless the program launches at least N kernels",
                             .target = &min_launches_,
                             .value_name = "N"});
    usage.options.push_back({.name = "PROGRAM",
                             .help = "The program and its arguments, after --",
                             .target = &request_.program.command,
                             .required = true});
    return usage;
  }

  int Run() override { return EndLike(RunAndJudge()); }

 private:
  Ending RunAndJudge() {
    const uint64_t min_launches = ReadMinLaunches(min_launches_);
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
    reporter.WriteTimeline(result.trace, request_.program.command, DeviceAndSchedule(result));
    Warn(result);
    const bool too_few = result.launches < min_launches;
    if (too_few) {
      Say(fmt::format("error: the program launched {}, but --min-launches asks for {}",
                      Count(result.launches, "kernel"), min_launches));
    }
    Say(Summary(result, reporter));

    if (reporter.Fails()) return {.status = kExitFailed};
    if (result.met_a_limit) return {.status = kExitBroken};
    return result.ending.Succeeded() && too_few ? Ending{.status = kExitFailed} : result.ending;
  }

  void Warn(const RunResult& result) const {
    const bool simulated = request_.settings.simulator.has_value();
    if (result.processes == 0) {
      Say(fmt::format(
          "warning: the program never used OpenCL, or clrig could not see it, as with a cleared "
          "environment, {}",
          simulated ? "or a driver that it loads itself"
                    : "a driver that it loads itself, or a loader without layers"));
    }
    if (simulated && result.ending.Succeeded() && result.launches > result.launches_ended) {
      Say(fmt::format("warning: {} never ran, because the program ended without waiting",
                      Count(result.launches - result.launches_ended, "launched kernel")));
    }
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

  std::string Summary(const RunResult& result, const Reporter& reporter) const {
    std::string line = fmt::format("{}, {}, {} launched, {}", DeviceAndSchedule(result),
                                   Count(result.calls, "call"), Count(result.launches, "kernel"),
                                   reporter.Summary());
    const Ending& ending = result.ending;
    if (ending.signal != 0) {
      line += fmt::format("; the program died of signal {} ({})", ending.signal,
                          strsignal(ending.signal));
    } else if (ending.status != 0) {
      line += fmt::format("; the program's status was {}", ending.status);
    }
    return line;
  }

  BackendOptions backend_options_;
  ReportOptions report_options_;
  std::string min_launches_ = "0";
  RunRequest request_;
};

}  // namespace

std::unique_ptr<Verb> MakeRunVerb() { return std::make_unique<RunVerb>(); }

}  // namespace clrig::internal::cli
