#include "clrig/fakes/gtest/rig.h"

#include <exception>
#include <ostream>
#include <stdexcept>

#include <gtest/gtest.h>

#include "clrig/fakes/gtest/internal/settings.h"
#include "clrig/fakes/pocl/pocl_api.h"

namespace clrig {
namespace {

// GoogleTest's HasFailure would also see what failed before ForEachSchedule began.
int ProblemsSoFar() {
  const testing::TestInfo* const test = testing::UnitTest::GetInstance()->current_test_info();
  int problems = 0;
  for (int i = 0; test != nullptr && i < test->result()->total_part_count(); ++i) {
    if (!test->result()->GetTestPartResult(i).passed()) ++problems;
  }
  return problems;
}

bool PassesOn(Schedule schedule, const std::function<void(Rig&)>& test, SimulatorOptions options) {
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
      ADD_FAILURE() << "the test threw: " << error.what();
    }
    if (ProblemsSoFar() > problems && rig.simulator().PauseRanOut()) {
      ADD_FAILURE() << "this run may not repeat, because the simulator's pause ran out and real "
                       "time had a say";
    }
  }
  return ProblemsSoFar() == problems;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, Backend backend) {
  return out << (backend == Backend::kPocl ? "pocl" : "sim");
}

Rig::Rig(Backend backend, SimulatorOptions options) {
  if (backend == Backend::kPocl) {
    api_ = std::make_unique<PoclApi>();
    return;
  }
  auto simulator = std::make_unique<Simulator>(std::move(options));
  simulator_ = simulator.get();
  api_ = std::move(simulator);
}

Rig::~Rig() {
  if (!simulated()) return;
  for (const std::string& failure : simulator_->TakeFailures()) ADD_FAILURE() << failure;
}

Simulator& Rig::simulator() const {
  if (!simulated()) throw std::logic_error("this Rig runs on POCL; ask simulated() first");
  return *simulator_;
}

void ForEachSchedule(const std::function<void(Rig&)>& test, const ScheduleOptions& options) {
  if (const std::optional<Schedule> chosen = internal::ChosenSchedule()) {
    PassesOn(*chosen, test, options.simulator);
    return;
  }
  bool passing = PassesOn(Schedule::Eager(), test, options.simulator) &&
                 PassesOn(Schedule::Late(), test, options.simulator);
  for (uint64_t seed = 1; passing && seed <= options.seeds; ++seed)
    passing = PassesOn(Schedule::Seeded(seed), test, options.simulator);
}

}  // namespace clrig
