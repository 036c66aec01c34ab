// Sees to it that a test which passes under --clrig_backend=pocl|system has run on that device.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_CHOSEN_BACKEND_H_
#define CLRIG_FAKES_GTEST_INTERNAL_CHOSEN_BACKEND_H_

#include <string>

namespace clrig::internal {

// The running test has used these. One that has used only the simulator counts as skipped.
void NoteSimulator();
void NoteRealDevice(const std::string& description);

// If a real backend is chosen, skips the running test and ends it with an exception that GoogleTest
// expects. `what` needs the simulator.
void LeaveTestOnChosenBackend(const std::string& what);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_CHOSEN_BACKEND_H_
