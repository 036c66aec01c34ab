#include "clrig/fakes/gtest/internal/settings.h"

#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>

namespace clrig::internal {
namespace {

struct Setting {
  // The flags are read from the kernel's copy, so that they work under any main function.
  std::optional<std::string> Value() const {
    std::optional<std::string> value;
    if (const char* const text = std::getenv(variable); text != nullptr && *text != '\0')
      value = text;
    std::ifstream arguments("/proc/self/cmdline");
    for (std::string argument; std::getline(arguments, argument, '\0');) {
      if (argument == flag) value = "";
      if (argument.starts_with(std::string(flag) + "="))
        value = argument.substr(argument.find('=') + 1);
    }
    return value;
  }

  [[noreturn]] void Refuse(const std::string& value, const char* choices) const {
    throw std::invalid_argument(std::string(flag) + "= and " + variable + " take " + choices +
                                ", not \"" + value + "\"");
  }

  const char* flag;
  const char* variable;
};

}  // namespace

std::optional<Backend> ChosenBackend() {
  constexpr Setting kSetting = {"--clrig_backend", "CLRIG_BACKEND"};
  const std::optional<std::string> value = kSetting.Value();
  if (!value) return std::nullopt;
  if (value == "sim") return Backend::kSimulator;
  if (value == "pocl") return Backend::kPocl;
  kSetting.Refuse(*value, "sim or pocl");
}

std::optional<Schedule> ChosenSchedule() {
  constexpr Setting kSetting = {"--clrig_schedule", "CLRIG_SCHEDULE"};
  const std::optional<std::string> value = kSetting.Value();
  if (!value) return std::nullopt;
  if (const std::optional<Schedule> schedule = Schedule::Parse(*value)) return schedule;
  kSetting.Refuse(*value, "eager, late or a seed");
}

std::optional<Profile> ChosenDevice() {
  const std::optional<std::string> value = Setting{"--clrig_device", "CLRIG_DEVICE"}.Value();
  if (!value) return std::nullopt;
  return Profile::Load(*value);
}

bool PoclIsRequired() {
  constexpr Setting kSetting = {"--clrig_require_pocl", "CLRIG_REQUIRE_POCL"};
  const std::string value = kSetting.Value().value_or("0");
  if (value.empty() || value == "1" || value == "true") return true;
  if (value == "0" || value == "false") return false;
  kSetting.Refuse(value, "1 or 0");
}

}  // namespace clrig::internal
