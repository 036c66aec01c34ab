// How a verb ends after it has run a program for the user to see.

#ifndef CLRIG_TOOLS_CLI_OUTPUT_VERDICT_H_
#define CLRIG_TOOLS_CLI_OUTPUT_VERDICT_H_

#include <cstdint>
#include <string>

#include "clrig/tools/cli/verb.h"
#include "tools/cli/output/reporter.h"
#include "tools/cli/process/one_run.h"

namespace clrig::internal::cli {

// "device strict, schedule late"
std::string SettingOf(const RunRequest& request, const RunResult& result);

class Verdict {
 public:
  // The option points into this object.
  Option Declare();

  // Before the run. Throws UsageError.
  void ReadOption();

  // Prints what is amiss with the run beyond its findings, and then the summary, to which it adds
  // the findings and any failure of the program's. Returns how clrig should end.
  Ending Give(const RunResult& result, bool simulated, const Reporter& reporter,
              const std::string& summary) const;

 private:
  std::string text_ = "0";
  uint64_t min_launches_ = 0;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_OUTPUT_VERDICT_H_
