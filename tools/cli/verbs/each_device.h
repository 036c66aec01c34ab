// The loop over the devices of --device, for every verb.

#ifndef CLRIG_TOOLS_CLI_VERBS_EACH_DEVICE_H_
#define CLRIG_TOOLS_CLI_VERBS_EACH_DEVICE_H_

#include <functional>
#include <optional>
#include <vector>

#include "clrig/fakes/sim/simulator.h"
#include "tools/cli/output/reporter.h"
#include "tools/cli/process/program.h"

namespace clrig::internal::cli {

// With several `devices`, it gives `simulator` each in turn and calls `work`, until one ends with
// an interruption. Then it sums them up, and returns the worst ending. Otherwise it only calls
// `work`.
Ending OnEachDevice(const std::vector<Profile>& devices, std::optional<SimulatorOptions>& simulator,
                    Reporter& reporter, const std::function<Ending()>& work);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_VERBS_EACH_DEVICE_H_
