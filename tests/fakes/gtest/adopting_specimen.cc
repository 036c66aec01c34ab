// The tests of an old project, which adopting_test.py runs.

#include <cstdlib>

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include "clrig/fakes/gtest/matchers.h"
#include "clrig/fakes/gtest/rig.h"
#include "clrig/runtime/platform.h"

namespace clrig {
namespace {

void LoseAContext(Api& api) {
  cl_device_id device = FindDevices(api).front().get();
  api.clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);  // the leak
}

void LoseAContextInARig() {
  Rig rig;
  LoseAContext(rig.api());
}

TEST(Old, Leaks) {
  Rig rig;
  LoseAContext(rig.api());
  LoseAContext(rig.api());
  if (std::getenv("NEW_BUG") != nullptr) LoseAContext(rig.api());
}

TEST(Old, ExpectsALeak) {
  Rig rig;
  cl_device_id device = FindDevices(rig.api()).front().get();
  rig.api().clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  EXPECT_THAT(rig.TakeFinalFindings(), testing::ElementsAre(IsWarning("leak")));
}

TEST(DISABLED_Old, ExpectsAFailure) { EXPECT_NONFATAL_FAILURE(LoseAContextInARig(), "leak"); }

}  // namespace
}  // namespace clrig
