#include "fakes/gtest/internal/settings.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/same_path.h"
#include "clrig/fakes/base/spelling.h"
#include "clrig/fakes/sim/profile/device_list.h"
#include "fakes/gtest/internal/device_rounds.h"

namespace clrig::internal {
namespace {

// A misspelt flag would leave a check out, and the test would pass.
void RequireKnown(const std::string& argument) {
  const std::vector<std::string> known = {"--clrig_backend",
                                          "--clrig_coverage",
                                          "--clrig_device",
                                          "--clrig_device_count",
                                          "--clrig_fail",
                                          "--clrig_no_check",
                                          "--clrig_report",
                                          "--clrig_require_pocl",
                                          "--clrig_schedule",
                                          "--clrig_strict",
                                          "--clrig_suppressions",
                                          "--clrig_timeline",
                                          "--clrig_write_suppressions"};
  const std::string flag = argument.substr(0, argument.find('='));
  if (std::ranges::count(known, flag) == 0) {
    throw std::invalid_argument(flag + " is not a flag of clrig's; the nearest is " +
                                FindNearestName(flag, known).name);
  }
}

// From the kernel's copy, so that flags work under any main function.
const std::vector<std::string>& Flags() {
  static const auto* const flags = [] {
    std::vector<std::string> found;
    std::ifstream arguments("/proc/self/cmdline");
    for (std::string argument; std::getline(arguments, argument, '\0');) {
      if (argument.starts_with("--clrig_")) found.push_back(argument);
    }
    std::ranges::for_each(found, RequireKnown);
    return new std::vector(found);
  }();
  return *flags;
}

struct Setting {
  std::optional<std::string> Value() const {
    std::optional<std::string> value;
    if (const char* const text = std::getenv(variable); text != nullptr && *text != '\0')
      value = text;
    for (const std::string& argument : Flags()) {
      if (argument == flag) value = "";
      if (argument.starts_with(std::string(flag) + "="))
        value = argument.substr(argument.find('=') + 1);
    }
    return value;
  }

  std::optional<std::string> File() const {
    std::optional<std::string> path = Value();
    if (path && path->empty()) Refuse(*path, "a file");
    return path;
  }

  bool IsOn() const {
    const std::string value = Value().value_or("0");
    if (value.empty() || value == "1" || value == "true") return true;
    if (value == "0" || value == "false") return false;
    Refuse(value, "1 or 0");
  }

  [[noreturn]] void Refuse(const std::string& value, const char* choices) const {
    throw std::invalid_argument(std::string(flag) + "= and " + variable + " take " + choices +
                                ", not \"" + value + "\"");
  }

  const char* flag;
  const char* variable;
};

constexpr Setting kTimeline = {"--clrig_timeline", "CLRIG_TIMELINE"};
constexpr Setting kCoverage = {"--clrig_coverage", "CLRIG_COVERAGE"};
constexpr Setting kReport = {"--clrig_report", "CLRIG_REPORT"};
constexpr Setting kSuppressions = {"--clrig_suppressions", "CLRIG_SUPPRESSIONS"};
constexpr Setting kSuppressionsToWrite = {"--clrig_write_suppressions", "CLRIG_WRITE_SUPPRESSIONS"};

// The value of `setting`, unless another setting would put something else into that file.
std::optional<std::string> Unshared(const Setting& setting, std::optional<std::string> path) {
  if (!path || IsStream(*path)) return path;
  const auto use = [](const Setting* of) {
    return of == &kSuppressionsToWrite ? &kSuppressions : of;
  };
  for (const Setting* const other :
       {&kTimeline, &kCoverage, &kReport, &kSuppressions, &kSuppressionsToWrite}) {
    if (use(other) != use(&setting) && IsSamePath(*path, other->Value().value_or(""))) {
      throw std::invalid_argument(std::string(setting.flag) + " and " + other->flag +
                                  " name the same file, \"" + *path + '"');
    }
  }
  return path;
}

}  // namespace

std::optional<Backend> ChosenBackend() {
  constexpr Setting kSetting = {"--clrig_backend", "CLRIG_BACKEND"};
  const std::optional<std::string> value = kSetting.Value();
  if (!value) return std::nullopt;
  if (value == "sim") return Backend::kSimulator;
  if (value == "pocl") return Backend::kPocl;
  if (value == "system") return Backend::kSystem;
  kSetting.Refuse(*value, "sim, pocl or system");
}

bool RealBackendIsChosen() {
  return ChosenBackend().value_or(Backend::kSimulator) != Backend::kSimulator;
}

std::vector<std::string> ChosenDevices() {
  const std::optional<std::string> list = Setting{"--clrig_device", "CLRIG_DEVICE"}.Value();
  if (!list) return {};
  std::vector<std::string> devices = SplitDevices(*list);
  if (devices.size() > 1 && RealBackendIsChosen()) {
    throw std::invalid_argument(
        "--clrig_device lists simulated devices, but --clrig_backend names a real one; leave one "
        "of them out");
  }
  return devices;
}

std::optional<Schedule> ChosenSchedule() {
  constexpr Setting kSetting = {"--clrig_schedule", "CLRIG_SCHEDULE"};
  const std::optional<std::string> value = kSetting.Value();
  if (!value) return std::nullopt;
  if (const std::optional<Schedule> schedule = Schedule::Parse(*value)) return schedule;
  kSetting.Refuse(*value, sim::ScheduleSyntax(*value));
}

std::optional<std::string> ChosenTimeline() { return Unshared(kTimeline, kTimeline.Value()); }

std::optional<std::string> ChosenCoverage() { return Unshared(kCoverage, kCoverage.File()); }

std::optional<std::string> ChosenReport() { return Unshared(kReport, kReport.File()); }

std::optional<Fault> ChosenFault() {
  const std::optional<std::string> value = Setting{"--clrig_fail", "CLRIG_FAIL"}.Value();
  try {
    return value ? std::optional(Fault::Parse(*value)) : std::nullopt;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(std::string("--clrig_fail= and CLRIG_FAIL: ") + error.what());
  }
}

SimulatorOptions WithChosenSimulator(SimulatorOptions options) {
  options.schedule = ChosenSchedule().value_or(options.schedule);
  options.devices = WithChosenDevices(std::move(options.devices));
  return options;
}

std::vector<Profile> WithChosenDevices(std::vector<Profile> devices) {
  if (const std::optional<Profile> device = UseChosenDevice()) std::ranges::fill(devices, *device);
  constexpr Setting kCount = {"--clrig_device_count", "CLRIG_DEVICE_COUNT"};
  if (const std::optional<std::string> text = kCount.Value(); text && !devices.empty()) {
    size_t count = 0;
    const char* const end = text->data() + text->size();
    if (std::from_chars(text->data(), end, count).ptr != end || count < 1 || count > 64)
      kCount.Refuse(*text, "a number from 1 to 64");
    devices.resize(count, Profile(devices.back()));
  }
  return devices;
}

bool PoclIsRequired() { return Setting{"--clrig_require_pocl", "CLRIG_REQUIRE_POCL"}.IsOn(); }

CheckOptions WithChosenChecks(CheckOptions options) {
  if (Setting{"--clrig_no_check", "CLRIG_NO_CHECK"}.IsOn()) options.enabled = false;
  if (Setting{"--clrig_strict", "CLRIG_STRICT"}.IsOn()) options.strict = true;
  return options;
}

std::optional<std::string> ChosenSuppressions() {
  return Unshared(kSuppressions, kSuppressions.File());
}

std::optional<std::string> ChosenSuppressionsToWrite() {
  return Unshared(kSuppressionsToWrite, kSuppressionsToWrite.File());
}

}  // namespace clrig::internal
