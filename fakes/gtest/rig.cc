#include "clrig/fakes/gtest/rig.h"

#include <algorithm>
#include <exception>
#include <iostream>
#include <stdexcept>

#include <gtest/gtest.h>

#include "clrig/fakes/gtest/internal/settings.h"
#include "clrig/fakes/pocl/pocl_api.h"

namespace clrig {
namespace {

const testing::TestInfo* CurrentTest() {
  return testing::UnitTest::GetInstance()->current_test_info();
}

// Points at the user's test, since a line of this file would tell them nothing.
void Fail(const std::string& message) {
  const testing::TestInfo* const test = CurrentTest();
  ADD_FAILURE_AT(test == nullptr ? nullptr : test->file(), test == nullptr ? -1 : test->line())
      << message;
}

void ReportFailures(Simulator& simulator) {
  for (const std::string& failure : simulator.TakeFailures()) Fail(failure);
}

// GoogleTest's HasFailure would also see what failed before ForEachSchedule began.
int ProblemsSoFar() {
  const testing::TestInfo* const test = CurrentTest();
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
      ReportFailures(rig.simulator());  // the cause, before its effect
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

std::ostream& operator<<(std::ostream& out, Backend backend) {
  return out << (backend == Backend::kPocl ? "pocl" : "sim");
}

Rig::Rig(Backend backend, SimulatorOptions options) : earlier_problems_(ProblemsSoFar()) {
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
  ReportFailures(*simulator_);
  if (testing::Test::IsSkipped()) return;
  // A host shows only the code. This is no failure of its own, as the host may have coped with it.
  const std::string refusal = simulator_->LastRefusal();
  if (!refusal.empty() && (ProblemsSoFar() > earlier_problems_ || std::uncaught_exceptions() > 0))
    std::cout << "note: the last call that the simulator refused: " << refusal << "\n";
}

Simulator& Rig::simulator() const {
  if (!simulated()) throw std::logic_error("this Rig runs on POCL; ask simulated() first");
  return *simulator_;
}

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
