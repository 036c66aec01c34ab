#include "fakes/gtest/internal/live_rigs.h"

#include <vector>

#include <gtest/gtest.h>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/faults/injection.h"
#include "clrig/fakes/sim/handover.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/gtest/internal/chosen_backend.h"
#include "fakes/gtest/internal/device_rounds.h"
#include "fakes/gtest/internal/rig_parts.h"
#include "fakes/gtest/internal/settings.h"

namespace clrig::internal {
namespace {

constinit Mutex live_rigs_mutex;

// Never destroyed, since a rig may be a static variable.
std::vector<Rig*>& LiveRigs() CLRIG_REQUIRES(live_rigs_mutex) {
  static auto& rigs = *new std::vector<Rig*>;
  return rigs;
}

bool TakeWasUsed(RigParts& parts) {
  const bool was_called = parts.stack.injection()->TakeWasCalled();
  return parts.was_used.exchange(false) || was_called;
}

void NoteUse(RigParts& parts) {
  if (RealDriver* const driver = parts.station->real_driver())
    return NoteRealDevice(driver->TakeDevices());
  NoteSimulator();
  if (parts.follows_device_flags) NoteChosenDevice();
}

class LiveRigsListener final : public testing::EmptyTestEventListener {
  // What a suite's set-up has called is no use by its first test.
  void OnTestStart(const testing::TestInfo& /*test*/) override {
    const Lock lock(live_rigs_mutex);
    for (Rig* const rig : LiveRigs()) TakeWasUsed(PartsOf(*rig));
  }

  void OnTestEnd(const testing::TestInfo& /*test*/) override { JudgeLiveRigs(); }

  // For what a tear-down has done with a rig that is never destroyed.
  void OnEnvironmentsTearDownEnd(const testing::UnitTest& /*program*/) override { JudgeLiveRigs(); }
};

[[maybe_unused]] const bool kHearsOfTestsFromTheStart =
    Quietly([] { testing::UnitTest::GetInstance()->listeners().Append(new LiveRigsListener); });

}  // namespace

void AddLiveRig(Rig& rig) {
  PartsOf(rig).was_used = true;
  const Lock lock(live_rigs_mutex);
  LiveRigs().push_back(&rig);
}

void RemoveLiveRig(Rig& rig) {
  NoteUse(PartsOf(rig));
  const Lock lock(live_rigs_mutex);
  std::erase(LiveRigs(), &rig);
}

void JudgeLiveRigs() {
  const Lock lock(live_rigs_mutex);
  for (Rig* const rig : LiveRigs()) {
    if (TakeWasUsed(PartsOf(*rig))) NoteUse(PartsOf(*rig));
    rig->ReportFindings();
  }
}

void MoveLiveRigsToChosenDevice() {
  const Lock lock(live_rigs_mutex);
  for (Rig* const rig : LiveRigs()) {
    RigParts& parts = PartsOf(*rig);
    if (!parts.follows_device_flags) continue;
    Simulator& simulator = *parts.station->simulator();
    sim::Handover(simulator).SetDevices(WithChosenDevices(simulator.options().devices));
    if (parts.stack.checker() != nullptr) parts.stack.checker()->StartAnew();
  }
}

}  // namespace clrig::internal
