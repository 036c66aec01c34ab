#include <algorithm>
#include <exception>

#include <gtest/gtest.h>

#include "clrig/fakes/gtest/internal/settings.h"
#include "clrig/fakes/gtest/internal/test_result.h"
#include "clrig/fakes/gtest/rig.h"

namespace clrig {
namespace {

using internal::Fail;
using internal::ProblemsSoFar;

bool PassesOn(const Schedule& schedule, const std::function<void(Rig&)>& test,
              SimulatorOptions options) {
  const int problems = ProblemsSoFar();
  const testing::ScopedTrace trace(
      "clrig::ForEachSchedule", -1,
      "to repeat this schedule, pass --clrig_schedule=" + schedule.ToString());
  options.schedule = schedule;
  {
    Rig rig(std::move(options));
    try {
      test(rig);
    } catch (const testing::AssertionException&) {
      throw;
    } catch (const std::exception& error) {
      rig.ReportFindings();  // the cause, before its effect
      Fail(std::string("the test threw: ") + error.what());
    }
    if (ProblemsSoFar() > problems && rig.simulator().PauseRanOut()) {
      Fail(
          "this run may not repeat, because the simulator's pause ran out and real time had a say");
    }
  }
  return ProblemsSoFar() == problems;
}

}  // namespace

void ForEachSchedule(const std::function<void(Rig&)>& test, const ScheduleOptions& options) {
  SimulatorOptions simulator = options.simulator;
  if (const std::optional<Profile> device = internal::ChosenDevice())
    std::ranges::fill(simulator.devices, *device);
  if (const std::optional<Schedule> chosen = internal::ChosenSchedule()) {
    PassesOn(*chosen, test, simulator);
    return;
  }
  bool passing =
      PassesOn(Schedule::Eager(), test, simulator) && PassesOn(Schedule::Late(), test, simulator);
  for (uint64_t seed = 1; passing && seed <= options.seeds; ++seed)
    passing = PassesOn(Schedule::Seeded(seed), test, simulator);
}

}  // namespace clrig
