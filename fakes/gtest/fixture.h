// Fixtures that run one test body on the simulator and on a real device.
//
//   class SaxpyTest : public clrig::BackendTest {};
//   CLRIG_INSTANTIATE_ON_BACKENDS(SaxpyTest);
//
//   TEST_P(SaxpyTest, Scales) {
//     rig().DefineKernel("saxpy", ...);  // POCL runs the host's OpenCL C instead
//     EXPECT_THAT(Saxpy(api()).Run(2, x, y), clrig::WithinUlps(expected, 1));
//   }
//
// A test program takes these flags, or the variables CLRIG_BACKEND and so on:
//
//   --clrig_backend=sim|pocl|system    --clrig_schedule=eager|late|SEED
//   --clrig_require_pocl               --clrig_device=NAME|FILE,...
//   --clrig_strict                     --clrig_suppressions=FILE
//   --clrig_no_check                   --clrig_timeline=FILE
//   --clrig_fail=FAULT                 --clrig_device_count=N
//   --clrig_report=FILE                --clrig_coverage=FILE

#ifndef CLRIG_FAKES_GTEST_FIXTURE_H_
#define CLRIG_FAKES_GTEST_FIXTURE_H_

#include <memory>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/fakes/gtest/rig.h"  // IWYU pragma: export

namespace clrig {

// For TEST_F: runs on the simulator, or on what --clrig_backend names. A missing POCL skips the
// test, or fails it if --clrig_backend=pocl or --clrig_require_pocl demands POCL.
class RigTest : public testing::Test {
 protected:
  // An override must call this first, and return if IsSkipped() or HasFatalFailure().
  void SetUp() override;

  // The flags replace the schedule and every device.
  virtual SimulatorOptions Options() const { return {}; }

  virtual CheckOptions Checks() const { return {}; }

  Rig& rig() const;
  Api& api() const { return rig().api(); }

 private:
  friend class BackendTest;
  virtual Backend ChooseBackend() const;

  // Destroyed after a derived fixture's members, which may hold OpenCL objects.
  std::unique_ptr<Rig> rig_;
};

// For TEST_P: runs on the backend that is its parameter.
class BackendTest : public RigTest, public testing::WithParamInterface<Backend> {
 private:
  Backend ChooseBackend() const override { return GetParam(); }
};

// The simulator and POCL, or the one that --clrig_backend names.
std::vector<Backend> Backends();

}  // namespace clrig

// Names the tests Suite.Test/sim and Suite.Test/pocl.
#define CLRIG_INSTANTIATE_ON_BACKENDS(Suite)                                  \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::ValuesIn(::clrig::Backends()), \
                           ::testing::PrintToStringParamName())

#endif  // CLRIG_FAKES_GTEST_FIXTURE_H_
