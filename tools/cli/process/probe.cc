#include "tools/cli/process/probe.h"

#include <csignal>
#include <cstring>
#include <exception>

#include <fmt/core.h>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/faults/workers.h"

namespace clrig::internal::cli {

ProbeResult Probe(const std::function<std::string()>& probe) {
  constexpr std::chrono::seconds kLimit(120);
  ProbeResult result;
  const auto run = [&](size_t, size_t) {
    try {
      return Encoded(true, probe());
    } catch (const std::exception& error) {
      return Encoded(false, std::string(error.what()));
    }
  };
  const auto on_result = [&](size_t, std::string_view answer) {
    result = {.passed = Decoded<bool>(answer), .text = Decoded<std::string>(answer)};
  };
  const auto on_end = [&](size_t, size_t, const faults::WorkerEnd& end) {
    result.passed = end.signal == 0 && end.status == 0;
    if (end.signal != 0) result.text = fmt::format("crashed ({})", strsignal(end.signal));
    if (end.timed_out) result.text = fmt::format("no answer in {} s", kLimit.count());
  };
  // While it is ignored, nobody learns how a child has ended.
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  faults::RunInWorkers(
      {.count = 1, .time_limit = kLimit, .run = run, .on_result = on_result, .on_end = on_end});
  return result;
}

}  // namespace clrig::internal::cli
