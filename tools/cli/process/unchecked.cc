#include "tools/cli/process/unchecked.h"

#include <set>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/report/not_checked.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::cli {

using report::NotChecked;

std::vector<Finding> UnfiredFaults(const std::vector<faults::Firings>& firings) {
  std::vector<Finding> findings;
  for (const faults::Firings& each : firings) {
    if (each.first) continue;
    findings.push_back(
        NotChecked(fmt::format("--fail {} made no call fail; the run had {}", each.fault.ToString(),
                               Count(each.calls, "such call"))));
  }
  return findings;
}

void AddWhatWentUnchecked(const icd::Settings& settings, RunResult& result) {
  const bool simulated = settings.simulator.has_value();
  std::vector<Finding>& findings = result.findings;
  if (result.calls == 0) {
    findings.push_back(NotChecked(
        fmt::format("the program never used OpenCL, or clrig could not see it, as with a cleared "
                    "environment, {}",
                    simulated ? "or a driver that it loads itself"
                              : "a driver that it loads itself, or a loader without layers")));
  }
  if (simulated && result.ending.Succeeded() && result.launches > result.launches_ended) {
    findings.push_back(
        NotChecked(fmt::format("{} never ran, because the program ended without waiting",
                               Count(result.launches - result.launches_ended, "launched kernel")),
                   "call clFinish before the program ends"));
  }
  const std::vector<std::string>& leftovers = result.ending.leftovers;
  for (const std::string& name : std::set(leftovers.begin(), leftovers.end())) {
    findings.push_back(NotChecked(
        fmt::format("the process {} outlives the program, and is checked no further", Quoted(name)),
        "wait for it before the program ends"));
  }
  for (Finding& finding : UnfiredFaults(result.firings)) findings.push_back(std::move(finding));
}

}  // namespace clrig::internal::cli
