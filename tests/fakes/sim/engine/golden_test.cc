// Every shipped golden case, on the simulator's real kernels.

#include "clrig/tools/golden/golden.h"

#include <gmock/gmock.h>

#include "clrig/fakes/sim/simulator.h"

namespace clrig {
namespace {

class GoldenOnSimulator : public testing::TestWithParam<const char*> {};

TEST_P(GoldenOnSimulator, EveryCasePasses) {
  Simulator simulator({.schedule = Schedule::Parse(GetParam()).value()});
  for (const std::string& path : FindGoldenCases("testdata/golden")) {
    for (const GoldenProblem& problem : RunGoldenCase(simulator, path).problems)
      ADD_FAILURE() << path << ':' << problem.line << ": " << problem.message;
  }
  EXPECT_THAT(simulator.Launches(), testing::Not(testing::IsEmpty()));
  EXPECT_THAT(simulator.TakeFailures(), testing::IsEmpty());
  EXPECT_THAT(simulator.HeldObjects(), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Schedules, GoldenOnSimulator,
                         testing::Values("eager", "late", "1", "2", "3"));

}  // namespace
}  // namespace clrig
