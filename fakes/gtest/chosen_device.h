// --clrig_device and --clrig_backend for a test that brings its own table.

#ifndef CLRIG_FAKES_GTEST_CHOSEN_DEVICE_H_
#define CLRIG_FAKES_GTEST_CHOSEN_DEVICE_H_

#include "clrig/runtime/api.h"

namespace clrig::internal {

// If `api` is a simulator or forwards to one, that gets the devices of the flags. No call may have
// been made yet. Throws as a Rig's constructor does for a bad flag.
void FollowDeviceFlags(Api& api);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_CHOSEN_DEVICE_H_
