#include "tools/cli/verbs/each_device.h"

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "clrig/fakes/base/words.h"

namespace clrig::internal::cli {

Ending OnEachDevice(const std::vector<Profile>& devices, std::optional<SimulatorOptions>& simulator,
                    Reporter& reporter, const std::function<Ending()>& work) {
  if (devices.size() < 2 || !simulator) return work();
  Ending worst;
  std::vector<std::string> failed;
  size_t tried = 0;
  for (const Profile& device : devices) {
    std::ranges::fill(simulator->devices, device);
    reporter.Tell(fmt::format("device {} ({} of {})", device.name(), ++tried, devices.size()));
    reporter.StartDevice(device.name());
    const Ending ending = work();
    if (ending.interruption != 0) {
      worst = {.signal = ending.interruption, .interruption = ending.interruption};
      break;
    }
    if (ending.Succeeded()) continue;
    if (failed.empty()) reporter.KeepTimeline();
    failed.push_back(device.name());
    // As for one device, an error finding comes before a limit or the program's own status.
    if (worst.Succeeded() || ending.status == kExitFailed) worst = ending;
  }
  reporter.FinishDevices();
  std::string summary = fmt::format("{} devices, {}", devices.size(), reporter.Summary());
  if (!failed.empty()) summary += "; failed on " + Join(failed, ", ");
  if (worst.interruption != 0) summary += "; interrupted on " + devices[tried - 1].name();
  reporter.Tell(worst.Succeeded() ? summary + "; passed on all" : summary);
  return worst;
}

}  // namespace clrig::internal::cli
