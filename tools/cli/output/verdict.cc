#include "tools/cli/output/verdict.h"

#include <cstring>

#include <fmt/core.h>

#include "clrig/runtime/internal/check.h"
#include "tools/cli/output/fault_notes.h"
#include "tools/cli/verbs/option_values.h"

namespace clrig::internal::cli {
namespace {

std::string Failure(const Ending& ending) {
  if (ending.timed_out) return "; the program did not end within --time-limit";
  if (ending.signal != 0)
    return fmt::format("; the program died of signal {} ({})", ending.signal,
                       strsignal(ending.signal));
  return ending.status == 0 ? "" : fmt::format("; the program's status was {}", ending.status);
}

}  // namespace

std::string SettingOf(const RunRequest& request, const RunResult& result) {
  if (const auto& options = request.settings.simulator) {
    return fmt::format("device {}, schedule {}{}", options->devices.front().name(),
                       options->schedule.ToString(),
                       result.pause_ran_out ? " (real time had a say, so it may not repeat)" : "");
  }
  std::string names;
  for (const std::string& name : result.real_devices)
    names += (names.empty() ? "" : " and ") + Quoted(name);
  return fmt::format("device {} ({}), the driver's schedule", names.empty() ? "unused" : names,
                     request.backend);
}

Option Verdict::Declare() {
  return {.name = "--min-launches",
          .help = "Fail unless the program launches at least N kernels",
          .target = &text_,
          .value_name = "N"};
}

void Verdict::ReadOption() { min_launches_ = ReadWholeNumber("--min-launches", text_); }

Ending Verdict::Give(const RunResult& result, bool simulated, const Reporter& reporter,
                     const std::string& summary) const {
  SayFirings(result.firings, simulated);
  const bool too_few = result.launches < min_launches_;
  if (too_few) {
    Say(fmt::format("error: the program launched {}, but --min-launches asks for {}",
                    Count(result.launches, "kernel"), min_launches_));
  }
  Say(summary + ", " + reporter.Summary() + Failure(result.ending));

  const auto with = [&result](int status) {
    return Ending{.status = status, .interruption = result.ending.interruption};
  };
  if (reporter.Fails() || result.ending.timed_out) return with(kExitFailed);
  if (result.met_a_limit) return with(kExitBroken);
  return result.ending.Succeeded() && too_few ? with(kExitFailed) : result.ending;
}

}  // namespace clrig::internal::cli
