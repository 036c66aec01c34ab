// Joins a Rig that outlives a test, such as a suite's or a static one, to each test that uses it.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_LIVE_RIGS_H_
#define CLRIG_FAKES_GTEST_INTERNAL_LIVE_RIGS_H_

#include "clrig/fakes/gtest/rig.h"

namespace clrig::internal {

// The first is for the end of its constructor, and the second for the start of its destructor. The
// running test counts as having used it.
void AddLiveRig(Rig& rig);
void RemoveLiveRig(Rig& rig);

// Fails the running test with the findings of the live rigs, and notes which devices it has used.
// A listener calls this before it reads the test's result, since the listeners' order is not fixed.
void JudgeLiveRigs();

// Gives this round's devices to those that follow --clrig_device.
void MoveLiveRigsToChosenDevice();

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_LIVE_RIGS_H_
