// How a test treats the checker's findings.
//
//   clrig::Rig rig(clrig::SimulatorOptions(), {.strict = true});

#ifndef CLRIG_FAKES_GTEST_CHECK_OPTIONS_H_
#define CLRIG_FAKES_GTEST_CHECK_OPTIONS_H_

namespace clrig {

// The flags --clrig_no_check and --clrig_strict override these in every test.
struct CheckOptions {
  // Without the checker, only what the simulator itself notices fails a test.
  bool enabled = true;

  // Warnings fail the test too. Otherwise only errors and leaks do.
  bool strict = false;
};

}  // namespace clrig

#endif  // CLRIG_FAKES_GTEST_CHECK_OPTIONS_H_
