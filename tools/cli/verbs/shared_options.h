// The options that run, explore and sweep all have.

#ifndef CLRIG_TOOLS_CLI_VERBS_SHARED_OPTIONS_H_
#define CLRIG_TOOLS_CLI_VERBS_SHARED_OPTIONS_H_

#include <initializer_list>
#include <string>
#include <vector>

#include "clrig/tools/cli/verb.h"
#include "tools/cli/output/reporter.h"
#include "tools/cli/output/verdict.h"
#include "tools/cli/process/one_run.h"
#include "tools/cli/verbs/backend.h"

namespace clrig::internal::cli {

struct SharedOptions {
  // With the verb's `own` before the program. The options point into this object.
  std::vector<Option> Declare(std::initializer_list<std::vector<Option>> own);

  // Also reads the verdict's option. The request has no time limit, and asks for no trace. Throws
  // UsageError.
  RunRequest ReadRequest();

  BackendOptions backend;
  ReportOptions report;
  Verdict verdict;
  bool native_places = false;
  std::vector<std::string> command;
};

// Makes it the run that the user hears of, and on which the verdict is given.
void MakeJudged(RunRequest& request, Reporter& reporter);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_VERBS_SHARED_OPTIONS_H_
