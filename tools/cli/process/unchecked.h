// What a run has left unchecked, as warnings, so that it is in the report and fails --strict.

#ifndef CLRIG_TOOLS_CLI_PROCESS_UNCHECKED_H_
#define CLRIG_TOOLS_CLI_PROCESS_UNCHECKED_H_

#include <vector>

#include "clrig/fakes/faults/run_record.h"
#include "clrig/fakes/report/finding.h"
#include "tools/cli/process/one_run.h"

namespace clrig::internal::cli {

// One for each fault that has made no call fail.
std::vector<Finding> UnfiredFaults(const std::vector<faults::Firings>& firings);

void AddWhatWentUnchecked(const icd::Settings& settings, RunResult& result);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_UNCHECKED_H_
