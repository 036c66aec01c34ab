// One run of a program under clrig's library: what every verb that runs programs is made of.

#ifndef CLRIG_TOOLS_CLI_PROCESS_ONE_RUN_H_
#define CLRIG_TOOLS_CLI_PROCESS_ONE_RUN_H_

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "clrig/fakes/icd/run_directory.h"
#include "clrig/fakes/icd/survey_file.h"
#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/trace/log.h"
#include "tools/cli/process/program.h"

namespace clrig::internal::cli {

struct RunRequest {
  ProgramOptions program{};
  std::string backend = "sim";  // as RunEnvironment takes it
  icd::Settings settings{};

  // For the run on which the verdict is given. What it has left unchecked is among its findings.
  bool is_judged = false;

  // Each of these may be empty. While the program runs, they hear of each finding that is due at
  // once, resolved, and of each distinct remark.
  std::function<void(const Finding&)> on_finding{};
  std::function<void(const std::string&)> on_remark{};

  // If it is set, a test of pytest or .NET fails for each of its findings that this accepts.
  std::function<bool(const Finding&)> fails_a_test{};

  // Called every tenth of a second or so.
  std::function<void()> on_tick{};

  // Called before the program starts, with the run directory's folder.
  std::function<void(const std::string&)> on_start{};

  // Called after the program has ended, with the run directory's folder, which is then removed.
  std::function<void(const std::string&)> on_end{};
};

// The counts are sums over the program's processes.
struct RunResult {
  Ending ending{};
  uint64_t processes = 0;
  uint64_t calls = 0;
  uint64_t launches = 0;
  uint64_t launches_ended = 0;  // counted only on the simulator
  bool met_a_limit = false;     // of clrig's own
  bool pause_ran_out = false;

  // Resolved, but neither suppressed nor folded. Those that on_finding heard of are here too.
  std::vector<Finding> findings{};

  // Those that their tests expect or suppress, which are not among the above.
  std::vector<Finding> excused{};

  // What is no finding but should be said, such as clrig's own limits.
  std::vector<std::string> remarks{};

  std::set<std::string> real_devices{};

  // For each of the settings' faults.
  std::vector<faults::Firings> firings{};

  // If the settings ask for them.
  std::vector<faults::SiteSample> sites{};
  faults::Demise demise{};
  icd::SurveyFile survey{};

  // For Reporter::WriteTimeline, if the settings ask for a trace.
  trace::Chunks trace{};
};

// Prints nothing. Throws as RunEnvironment and RunProgram do.
RunResult RunOnce(const RunRequest& request);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_ONE_RUN_H_
