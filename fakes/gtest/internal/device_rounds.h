// For --clrig_device with several devices, GoogleTest repeats all tests: a round on each.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_DEVICE_ROUNDS_H_
#define CLRIG_FAKES_GTEST_INTERNAL_DEVICE_ROUNDS_H_

#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/sim/profile/profile.h"

namespace clrig::internal {

// That of this round, if the flag is given. Throws ProfileError if any of the list is not valid.
std::optional<Profile> UseChosenDevice();

// The running test has used it, in a rig that was made earlier.
void NoteChosenDevice();

// For Finding::devices. Empty unless there are several, and the running test has used this one.
std::vector<std::string> DeviceOfRunningTest();

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_DEVICE_ROUNDS_H_
