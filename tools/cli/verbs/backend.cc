#include "tools/cli/verbs/backend.h"

#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/coverage/source_files.h"
#include "clrig/fakes/faults/spec.h"
#include "clrig/fakes/pocl/cache_folder.h"
#include "clrig/fakes/pocl/library.h"
#include "clrig/fakes/sim/profile/device_list.h"
#include "clrig/runtime/program.h"
#include "clrig/runtime/system_api.h"
#include "tools/cli/verbs/option_values.h"

namespace clrig::internal::cli {
namespace {

std::vector<Profile> ReadDevices(const std::string& list) {
  try {
    std::vector<Profile> profiles;
    for (const std::string& name_or_file : SplitDevices(list)) {
      const Profile& profile = profiles.emplace_back(Profile::Load(name_or_file));
      for (const std::string& note : profile.notes())
        Say(fmt::format("device {}: {}", profile.name(), note));
    }
    return profiles;
  } catch (const ProfileError& error) {
    throw UsageError(error.what());
  }
}

size_t ReadDeviceCount(const std::string& text) {
  constexpr uint64_t kMostDevices = 64;
  const uint64_t count = ReadWholeNumber("--device-count", text);
  if (count >= 1 && count <= kMostDevices) return count;
  throw UsageError(fmt::format("--device-count must be from 1 to {}, not {}", kMostDevices, count));
}

StandIn ReadStandIn(const std::string& pair) {
  // Either path may have an equals sign of its own.
  size_t equals = pair.find('=');
  std::error_code ignored;
  for (size_t at = equals; at != std::string::npos; at = pair.find('=', at + 1)) {
    if (std::filesystem::is_regular_file(pair.substr(0, at), ignored)) equals = at;
  }
  if (equals == std::string::npos || equals == 0 || equals + 1 == pair.size())
    throw UsageError(fmt::format(R"(--binary takes REAL=STAND_IN, two files, not "{}")", pair));
  try {
    StandIn stand_in = StandIn::FromFiles(pair.substr(0, equals), pair.substr(equals + 1));
    for (const std::string& note : stand_in.notes())
      Say(fmt::format("--binary {}: {}", pair, note));
    return stand_in;
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("--binary {}: {}", pair, error.what()));
  }
}

Schedule ReadSchedule(const std::string& text) {
  if (const std::optional<Schedule> schedule = Schedule::Parse(text)) return *schedule;
  throw UsageError(
      fmt::format(R"(--schedule takes {}, not "{}")", sim::ScheduleSyntax(text), text));
}

// Without POCL every build would fail, and the fault would seem to be the user's.
void RequireEngine(Simulator& simulator) {
  const Device device = FindDevices(simulator).front();
  const std::string source = std::string(coverage::kOwnCode) + "kernel void probe(void) {}";
  Quietly([&] { Program::FromSource(Context(device), source).Build(); });
  const std::vector<std::string> failures = simulator.TakeFailures();
  if (!failures.empty()) throw std::runtime_error(failures.front());
}

}  // namespace

std::vector<Option> BackendOptions::Declare() {
  return {{.name = "--backend",
           .help = "sim: the simulator; pocl: POCL's CPU device; system: the ICD loader's devices",
           .target = &backend_,
           .value_name = "NAME",
           .choices = {"sim", "pocl", "system"}},
          {.name = "--device",
           .help = "The simulated device: one of clrig devices (strict), clinfo's output, or TOML; "
                   "A,B,... for a run on each",
           .target = &device_,
           .value_name = "NAME|FILE"},
          {.name = "--device-count",
           .help = "How many such devices the simulated platform has (1)",
           .target = &device_count_,
           .value_name = "N"},
          {.name = "--binary",
           .help = "The program binary in file REAL means the one that clrig compile has made",
           .target = &binaries_,
           .value_name = "REAL=STAND_IN"},
          {.name = "--schedule",
           .help = "When the simulator runs commands (late), or what a finding gives to repeat it",
           .target = &schedule_,
           .value_name = "eager|late|SEED"},
          {.name = "--kernel-time-limit",
           .help = "The simulator stops a kernel that runs longer (60); 0 for no limit",
           .target = &kernel_time_limit_,
           .value_name = "SECONDS"},
          {.name = "--all-cores",
           .help = "The simulator runs each kernel on all cores, so a run may not repeat",
           .target = &all_cores_},
          {.name = "--fail",
           .help = "Make the Nth call fail, or with N+ each from then on; CODE may be late, hang, "
                   "lost or first-use",
           .target = &faults_,
           .value_name = "FUNCTION:N[:CODE]"}};
}

bool BackendOptions::RequireSimulator(const char* option, bool is_given) const {
  if (is_given && backend_ != "sim")
    throw UsageError(fmt::format("{} needs --backend sim, not {}", option, backend_));
  return is_given;
}

void BackendOptions::RequireOneDevice(const char* option, const char* reason) const {
  if (devices_.size() > 1) throw UsageError(fmt::format("{} takes one device: {}", option, reason));
}

SimulatorOptions BackendOptions::ReadSimulatorOptions() {
  SimulatorOptions options;
  if (RequireSimulator("--schedule", !schedule_.empty()))
    options.schedule = ReadSchedule(schedule_);
  if (RequireSimulator("--kernel-time-limit", !kernel_time_limit_.empty()))
    options.kernel_time_limit = ReadTimeLimit("--kernel-time-limit", kernel_time_limit_);
  options.all_cores = RequireSimulator("--all-cores", all_cores_);
  if (RequireSimulator("--device", !device_.empty())) {
    devices_ = ReadDevices(device_);
    options.devices = {devices_.front()};
  }
  if (RequireSimulator("--device-count", !device_count_.empty()))
    options.devices.resize(ReadDeviceCount(device_count_), Profile(options.devices.front()));
  RequireSimulator("--binary", !binaries_.empty());
  for (const std::string& pair : binaries_) options.stand_ins.push_back(ReadStandIn(pair));
  return options;
}

FaultPlan BackendOptions::ReadFaults() const {
  // A sweep adds one.
  constexpr size_t kMost = faults::RunRecord::kMostFaults - 1;
  if (faults_.size() > kMost)
    throw UsageError(fmt::format("--fail can be given at most {} times", kMost));
  FaultPlan plan;
  for (const std::string& text : faults_) {
    try {
      plan.push_back(Fault::Parse(text));
    } catch (const std::invalid_argument& error) {
      throw UsageError(fmt::format("--fail {:.80}: {}", text, error.what()));
    }
    if (SpecOf(plan.back()).NeedsSimulator() && backend_ != "sim")
      throw UsageError(fmt::format("--fail {} needs --backend sim, not {}", text, backend_));
  }
  return plan;
}

RunRequest BackendOptions::ReadRequest(std::vector<std::string> command) {
  RunRequest request{.program = {.command = std::move(command)}, .backend = backend_};
  if (backend_ == "pocl") GivePoclACache();
  request.settings.faults = ReadFaults();
  SimulatorOptions options = ReadSimulatorOptions();
  if (backend_ == "sim") request.settings.simulator = std::move(options);
  return request;
}

Backend BackendOptions::Open(SimulatorOptions options) const {
  const bool is_pocl = backend_ == "pocl";
  Backend backend;
  if (is_pocl) {
    GivePoclACache();
    backend.device = {.platform = kPoclPlatformName, .type = CL_DEVICE_TYPE_CPU};
  }
  try {
    if (backend_ == "sim") {
      options.engine = KernelEngine::kPocl;
      // The runtime needs the calls of 1.2. The device keeps its own version.
      for (Profile& profile : options.devices) {
        if (profile.Get<CL_PLATFORM_NUMERIC_VERSION>() >= CL_MAKE_VERSION(1, 2, 0)) continue;
        profile = profile.With<CL_DEVICE_VERSION>(profile.Get<CL_DEVICE_VERSION>())
                      .With<CL_PLATFORM_VERSION>("OpenCL 1.2 clrig");
      }
      auto simulator = std::make_unique<Simulator>(std::move(options));
      backend.simulator = simulator.get();
      backend.api = std::move(simulator);
    } else {
      backend.api = std::make_unique<SystemApi>();
    }
    const Device device = FindDevices(*backend.api, backend.device).front();
    backend.description =
        fmt::format(R"(platform "{}", device "{}")", device.GetPlatform().Info<CL_PLATFORM_NAME>(),
                    device.Info<CL_DEVICE_NAME>());
  } catch (const Error& error) {
    const bool may_lack_cache = is_pocl && error.code() == CL_DEVICE_NOT_FOUND;
    throw std::runtime_error(fmt::format(
        "cannot use --backend {}: {}{}", backend_, error.what(),
        may_lack_cache ? "; POCL needs a folder that it can write, which POCL_CACHE_DIR names"
                       : ""));
  }
  if (backend.simulator != nullptr) RequireEngine(*backend.simulator);
  return backend;
}

}  // namespace clrig::internal::cli
