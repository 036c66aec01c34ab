// The coverage of a test program, with that of the processes which it starts.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_TEST_COVERAGE_H_
#define CLRIG_FAKES_GTEST_INTERNAL_TEST_COVERAGE_H_

namespace clrig::internal {

// Starts to count, if the user has asked for it. Throws std::invalid_argument for a bad flag, and
// ends the process if the file cannot be written. A program that has this function also calls it
// before main, since a test may fork or use a simulator before it has a rig.
void CountChosenCoverage();

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_TEST_COVERAGE_H_
