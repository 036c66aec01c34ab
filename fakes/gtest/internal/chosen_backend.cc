#include "fakes/gtest/internal/chosen_backend.h"

#include <iostream>
#include <set>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/base/words.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/gtest/internal/live_rigs.h"
#include "fakes/gtest/internal/settings.h"
#include "fakes/gtest/internal/test_result.h"

namespace clrig::internal {
namespace {

class BackendWitness final : public testing::EmptyTestEventListener {
 public:
  // An empty one stands for the simulator.
  void Note(const std::string& device) {
    const Lock lock(mutex_);
    devices_.insert(device);
  }

 private:
  std::set<std::string> Take() {
    const Lock lock(mutex_);
    return std::exchange(devices_, {});
  }

  void OnTestProgramStart(const testing::UnitTest& /*program*/) override {
    // Each Judge meets a bad flag again.
    Quietly([] {
      if (!ChosenDevices().empty())
        Say("warning: --clrig_device has no effect on the real device of --clrig_backend");
    });
  }

  void OnTestStart(const testing::TestInfo& /*test*/) override { Take(); }

  void OnTestEnd(const testing::TestInfo& test) override {
    JudgeLiveRigs();
    std::set<std::string> devices = Take();
    const bool used_simulator = devices.erase("") > 0;
    if (test.result()->Skipped()) return;
    if (!devices.empty()) {
      const std::string text = Printable(Join(std::vector(devices.begin(), devices.end()), "; "));
      std::cout << "clrig: " << text << '\n' << std::flush;
      testing::Test::RecordProperty("clrig_device", text);
    } else if (used_simulator && test.result()->Passed()) {
      Skip(
          "this test has its own simulator, and passes there; it has not run on the device of "
          "--clrig_backend");
    }
  }

  Mutex mutex_;
  std::set<std::string> devices_ CLRIG_GUARDED_BY(mutex_);
};

// GoogleTest owns it. Null unless a real backend is chosen.
constinit BackendWitness* backend_witness = nullptr;

[[maybe_unused]] const bool kHasWitnessFromTheStart = Quietly([] {
  if (RealBackendIsChosen())
    testing::UnitTest::GetInstance()->listeners().Append(backend_witness = new BackendWitness);
});

}  // namespace

void NoteSimulator() { NoteRealDevice(""); }

void NoteRealDevice(const std::string& description) {
  if (backend_witness != nullptr && !RunningTest().empty()) backend_witness->Note(description);
}

void LeaveTestOnChosenBackend(const std::string& what) {
  if (backend_witness == nullptr || RunningTest().empty()) return;
  const std::string reason = what + " needs the simulator, and --clrig_backend names a real device";
  Skip(reason);
  throw testing::AssertionException({testing::TestPartResult::kSkip, nullptr, -1, reason.c_str()});
}

}  // namespace clrig::internal
