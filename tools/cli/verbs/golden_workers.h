// Runs golden cases in forked processes, and gives their results in the order of the cases.

#ifndef CLRIG_TOOLS_CLI_VERBS_GOLDEN_WORKERS_H_
#define CLRIG_TOOLS_CLI_VERBS_GOLDEN_WORKERS_H_

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/trace/log.h"
#include "clrig/tools/golden/golden.h"
#include "tools/cli/verbs/golden_selection.h"

namespace clrig::internal::cli {

struct CaseReport {
  static auto Fields(auto& self) {
    return std::tie(self.outcome, self.updated, self.problems, self.findings, self.trace,
                    self.notes, self.output, self.error_output, self.microseconds);
  }

  GoldenOutcome outcome = GoldenOutcome::kFailed;  // findings have no say in it
  bool updated = false;
  std::vector<std::string> problems{};  // each begins with its place
  std::vector<Finding> findings{};
  trace::Chunks trace{};
  std::string notes{};  // on the files that were written for it

  // What kernels and the driver have printed.
  std::string output{};
  std::string error_output{};

  std::chrono::microseconds::rep microseconds = 0;
};

struct CaseWork {
  size_t jobs = 1;
  std::chrono::milliseconds time_limit{};  // for each case; zero for none

  // In each worker, around its cases. `open` returns the backend's description.
  std::function<std::string()> open{};
  std::function<CaseReport(const golden::CaseId&)> run{};
  std::function<void()> close{};

  // In each worker, after each case. It throws if the result cannot be trusted, which ends the run.
  std::function<void()> check{};

  // In the caller: once before any report, for each case in order, and several times a second.
  std::function<void(const std::string& description)> on_open{};
  std::function<void(const golden::CaseId&, const CaseReport&)> on_report{};
  std::function<void(size_t finished)> on_tick{};
};

// The caller must not have opened a driver or a simulator. A worker that dies fails its case, and
// another takes its place. Throws std::runtime_error if a worker cannot open the backend, or
// `check` throws.
void RunCases(const std::vector<CasesOfFile>& files, const CaseWork& work);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_VERBS_GOLDEN_WORKERS_H_
