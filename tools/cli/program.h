// Runs a program so that whoever started clrig can treat the two as one process.

#ifndef CLRIG_TOOLS_CLI_PROGRAM_H_
#define CLRIG_TOOLS_CLI_PROGRAM_H_

#include <functional>
#include <string>
#include <vector>

#include "clrig/tools/cli/run_folder.h"

namespace clrig::internal::cli {

struct Ending {
  bool Succeeded() const { return status == 0 && signal == 0; }

  int status = 0;
  int signal = 0;  // that killed it, if one did
};

// Hands standard input and output over to `command`, passes signals on to it, and calls `watch`
// now and then until it has ended. Signals stay blocked afterwards, so that clrig can finish.
// Throws UsageError if the program cannot be started. Needs a process with one thread.
Ending RunProgram(const std::vector<std::string>& command, const Environment& environment,
                  const std::function<void()>& watch);

// Dies of the same signal, or returns the status to exit with.
int EndLike(Ending ending);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROGRAM_H_
