// What a verb says of the faults that --fail has asked for.

#ifndef CLRIG_TOOLS_CLI_OUTPUT_FAULT_NOTES_H_
#define CLRIG_TOOLS_CLI_OUTPUT_FAULT_NOTES_H_

#include <vector>

#include "clrig/fakes/faults/fault.h"
#include "clrig/fakes/faults/run_record.h"

namespace clrig::internal::cli {

// Where each has made a call fail.
void SayFirings(const std::vector<faults::Firings>& firings, bool simulated);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_OUTPUT_FAULT_NOTES_H_
