// What the user chose for this run of the tests, by a flag such as --clrig_backend=pocl or else by
// a variable such as CLRIG_BACKEND. Each throws std::invalid_argument for a value that is not
// valid.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_SETTINGS_H_
#define CLRIG_FAKES_GTEST_INTERNAL_SETTINGS_H_

#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/gtest/rig.h"

namespace clrig::internal {

std::optional<Backend> ChosenBackend();
bool RealBackendIsChosen();
std::vector<std::string> ChosenDevices();  // throws ProfileError
std::optional<Schedule> ChosenSchedule();
std::optional<std::string> ChosenTimeline();
std::optional<std::string> ChosenCoverage();
std::optional<std::string> ChosenReport();
std::optional<std::string> ChosenSuppressions();
std::optional<std::string> ChosenSuppressionsToWrite();
std::optional<Fault> ChosenFault();
bool PoclIsRequired();
CheckOptions WithChosenChecks(CheckOptions options);
std::vector<Profile> WithChosenDevices(std::vector<Profile> devices);
SimulatorOptions WithChosenSimulator(SimulatorOptions options);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_SETTINGS_H_
