#include <charconv>
#include <cstdio>
#include <cstring>
#include <set>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "clrig/fakes/icd/internal/channel.h"
#include "clrig/runtime/internal/check.h"
#include "clrig/tools/cli/backend.h"
#include "clrig/tools/cli/program.h"
#include "clrig/tools/cli/run_folder.h"
#include "clrig/tools/cli/verbs.h"

namespace clrig::internal::cli {
namespace {

using icd::Notice;

// Standard error may be closed or full, and the exit status must still be right.
void Say(const std::string& text) { std::fprintf(stderr, "clrig: %s\n", text.c_str()); }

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
    Usage usage{.name = "run",
                .summary = "Run any OpenCL program, unmodified, on the simulator or a real driver",
                .example = "clrig run --device nvidia-h100 -- ./app --size 64",
                .options = backend_options_.Declare(),
                .runs_a_program = true};
    usage.options.push_back({.name = "--min-launches",
                             .help = "Fail unless the program launches at least N kernels",
                             .target = &min_launches_,
                             .value_name = "N"});
    usage.options.push_back({.name = "--no-check",
                             .help = "Report no findings: the program's own status decides",
                             .target = &no_check_});
    usage.options.push_back({.name = "PROGRAM",
                             .help = "The program and its arguments, after --",
                             .target = &command_,
                             .required = true});
    return usage;
  }

  int Run() override { return EndLike(RunInFolder()); }

 private:
  Ending RunInFolder() {
    const uint64_t min_launches = ReadMinLaunches(min_launches_);
    SimulatorOptions options = backend_options_.ReadSimulatorOptions();
    if (backend_options_.backend() == "sim") settings_.simulator = std::move(options);

    const RunFolder folder(backend_options_.backend());
    icd::Channel channel = icd::Channel::Create(folder.path(), settings_);
    const Ending ending = RunProgram(command_, folder.environment(), [&] {
      for (const Notice& notice : channel.Receive()) Show(notice);
    });

    const icd::Counts& counts = channel.counts();
    const bool too_few = counts.launches < min_launches;
    if (counts.processes == 0) WarnOfNoUse();
    if (settings_.simulator && ending.Succeeded() && counts.launches > counts.launches_ended) {
      Say(fmt::format("warning: {} never ran, because the program ended without waiting",
                      Count(counts.launches - counts.launches_ended, "launched kernel")));
    }
    if (too_few) {
      Say(fmt::format("error: the program launched {}, but --min-launches asks for {}",
                      Count(counts.launches, "kernel"), min_launches));
    }
    Say(Summary(counts, ending));

    if (counts.errors > 0 && !no_check_) return {.status = kExitFailed};
    if (counts.limits > 0) return {.status = kExitBroken};
    return ending.Succeeded() && too_few ? Ending{.status = kExitFailed} : ending;
  }

  // A repeat is only counted.
  void Show(const Notice& notice) {
    if (notice.kind == Notice::Kind::kDevice) {
      real_devices_.insert(notice.text);
    } else if (shown_.insert(notice.text).second) {
      if (notice.kind == Notice::Kind::kError && !no_check_) Say("error: " + notice.text);
      if (notice.kind == Notice::Kind::kWarning) Say("warning: " + notice.text);
      if (notice.kind == Notice::Kind::kLimit)
        Say("a limit of clrig, not a fault of the program: " + notice.text);
    }
  }

  void WarnOfNoUse() const {
    Say(fmt::format(
        "warning: the program never used OpenCL, or clrig could not see it, as with a cleared "
        "environment, {}",
        settings_.simulator ? "or a driver that it loads itself"
                            : "a driver that it loads itself, or a loader without layers"));
  }

  std::string DeviceAndSchedule(const icd::Counts& counts) const {
    if (const auto& options = settings_.simulator) {
      return fmt::format(
          "device {}, schedule {}{}", options->devices.front().name(), options->schedule.ToString(),
          counts.pause_ran_out ? " (real time had a say, so it may not repeat)" : "");
    }
    std::string names;
    for (const std::string& name : real_devices_)
      names += (names.empty() ? "" : " and ") + Quoted(name);
    return fmt::format("device {} ({}), the driver's schedule", names.empty() ? "unused" : names,
                       backend_options_.backend());
  }

  std::string Summary(const icd::Counts& counts, Ending ending) const {
    std::string line = fmt::format("{}, {}, {} launched, {}", DeviceAndSchedule(counts),
                                   Count(counts.calls, "call"), Count(counts.launches, "kernel"),
                                   no_check_ ? "not checked" : Count(counts.errors, "finding"));
    if (ending.signal != 0) {
      line += fmt::format("; the program died of signal {} ({})", ending.signal,
                          strsignal(ending.signal));
    } else if (ending.status != 0) {
      line += fmt::format("; the program's status was {}", ending.status);
    }
    return line;
  }

  BackendOptions backend_options_;
  std::string min_launches_ = "0";
  bool no_check_ = false;
  std::vector<std::string> command_;

  icd::Settings settings_;
  std::set<std::string> shown_;
  std::set<std::string> real_devices_;
};

}  // namespace

std::unique_ptr<Verb> MakeRunVerb() { return std::make_unique<RunVerb>(); }

}  // namespace clrig::internal::cli
