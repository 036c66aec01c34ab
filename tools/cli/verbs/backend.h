// The options that choose a table, a device and its faults, for every verb that needs them.

#ifndef CLRIG_TOOLS_CLI_VERBS_BACKEND_H_
#define CLRIG_TOOLS_CLI_VERBS_BACKEND_H_

#include <memory>
#include <string>
#include <vector>

#include "clrig/fakes/faults/fault.h"
#include "clrig/fakes/sim/simulator.h"
#include "clrig/runtime/api.h"
#include "clrig/runtime/platform.h"
#include "clrig/tools/cli/verb.h"
#include "tools/cli/process/one_run.h"

namespace clrig::internal::cli {

struct Backend {
  std::unique_ptr<Api> api;
  Simulator* simulator = nullptr;  // `api`, if that is one
  DeviceConfig device;
  // Names the platform and the device that answered, since a loader may pick another than expected.
  std::string description;
};

class BackendOptions {
 public:
  // The options point into this object.
  std::vector<Option> Declare();

  // "sim", "pocl" or "system".
  const std::string& backend() const { return backend_; }

  bool has_schedule() const { return !schedule_.empty(); }

  // Those that --device names, once ReadSimulatorOptions has read them. It takes the first.
  const std::vector<Profile>& devices() const { return devices_; }

  // Throws UsageError if there are several.
  void RequireOneDevice(const char* option, const char* reason) const;

  // Returns `is_given`. Throws UsageError if the option is given with another backend.
  bool RequireSimulator(const char* option, bool is_given) const;

  // Prints the notes of a profile that --device names to standard error. Throws UsageError for a
  // bad value, and for an option of the simulator's with another backend.
  SimulatorOptions ReadSimulatorOptions();

  // Throws UsageError for a bad one, and for one that needs the simulator on another backend.
  FaultPlan ReadFaults() const;

  // To run a program with these options. Throws as the two above do.
  RunRequest ReadRequest(std::vector<std::string> command);

  // Takes options that were read before, so that each of many processes does not print their notes.
  // Throws if the backend has no device.
  Backend Open(SimulatorOptions options) const;

 private:
  std::string backend_ = "sim";
  std::string device_;
  std::string device_count_;
  std::vector<std::string> binaries_;
  std::string schedule_;
  std::string kernel_time_limit_;
  bool all_cores_ = false;
  std::vector<std::string> faults_;

  std::vector<Profile> devices_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_VERBS_BACKEND_H_
