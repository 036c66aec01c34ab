// Runs a program so that whoever started clrig can treat the two as one process.

#ifndef CLRIG_TOOLS_CLI_PROCESS_PROGRAM_H_
#define CLRIG_TOOLS_CLI_PROCESS_PROGRAM_H_

#include <poll.h>
#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/process/run_environment.h"

namespace clrig::internal::cli {

// The caller's own descriptors, above 2, by the number that each gets in the program.
using Streams = std::map<int, int>;

struct ProgramOptions {
  std::vector<std::string> command{};

  // With none, the program takes over clrig's, which keeps only standard error.
  Streams streams{};

  // After this it is killed, with all that it has started.
  std::optional<std::chrono::milliseconds> time_limit{};

  // If it is not 0, it gets this signal first, and a second in which to end.
  int warning_signal = 0;

  // If it is set, `watch` is also called as soon as one of these descriptors is ready.
  std::function<std::vector<pollfd>()> awaited{};

  // Called in the new process, which shares clrig's memory, so it may make only system calls.
  std::function<void()> before_exec{};

  // If it is set, it is called as soon as the program runs.
  std::function<void()> on_start{};

  // If it succeeds, the processes that it leaves get a moment in which to end, and the rest are
  // listed.
  bool lists_leftovers = false;
};

struct Ending {
  bool Succeeded() const { return status == 0 && signal == 0; }

  int status = 0;
  int signal = 0;  // that killed it, if one did
  pid_t process = 0;
  bool timed_out = false;
  std::vector<std::string> leftovers{};  // their names

  // SIGHUP, SIGINT, SIGQUIT or SIGTERM, if clrig got one. It should then start no further run.
  int interruption = 0;
};

// Passes signals on to the program, and calls `watch` now and then until it has ended, and once
// after. Signals stay blocked from then on, so that clrig can finish, or run it again. Throws
// UsageError if the program cannot be started. Needs a process with one thread.
Ending RunProgram(const ProgramOptions& program, const Environment& environment,
                  const std::function<void()>& watch);

// Dies of the same signal, or returns the status to exit with.
int EndLike(const Ending& ending);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_PROGRAM_H_
