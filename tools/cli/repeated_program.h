// A program that is run many times, each time with the same input, and whose output is kept.

#ifndef CLRIG_TOOLS_CLI_REPEATED_PROGRAM_H_
#define CLRIG_TOOLS_CLI_REPEATED_PROGRAM_H_

#include <map>
#include <string>
#include <vector>

#include "clrig/tools/cli/one_run.h"
#include "clrig/tools/cli/processes.h"
#include "clrig/tools/cli/run_streams.h"
#include "clrig/tools/cli/verb.h"
#include "clrig/tools/cli/written_files.h"

namespace clrig::internal::cli {

// What counts as a run's result.
struct ComparisonOptions {
  std::vector<Option> Declare();

  std::vector<std::string> compared{};  // as WrittenFiles takes them
  std::vector<std::string> ignored{};   // lines that hold one of these are not compared
};

class RepeatedProgram {
 public:
  struct Capture {
    RunResult result;
    std::string output;
    std::string error;
  };

  RepeatedProgram(const std::vector<std::string>& command, ComparisonOptions options);

  // It sets the request's streams and `on_tick`. If `shown`, the output also goes to clrig's own.
  // Throws as RunOnce does.
  Capture Run(RunRequest request, bool shown);

  // What has been written since the last call, by the name that a user knows.
  std::map<std::string, std::string> TakeFiles();

  void DropIgnoredLines(std::map<std::string, std::string>& outputs) const;

  // One for each --compare at which TakeFiles has found nothing.
  std::vector<std::string> Warnings() const;

  // In a fork that makes runs beside others.
  void BecomeWorker();

  // Once the workers have ended.
  void ClearOrphans() const { orphanage_.Clear(); }

 private:
  SharedInput input_;
  WrittenFiles files_;
  const std::vector<std::string> ignored_;
  const Orphanage orphanage_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_REPEATED_PROGRAM_H_
