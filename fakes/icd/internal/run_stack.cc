#include "fakes/icd/internal/run_stack.h"

#include <functional>
#include <string>
#include <utility>

#include "clrig/fakes/icd/survey_file.h"
#include "clrig/fakes/report/call_scope.h"
#include "fakes/icd/internal/wrappers.h"

namespace clrig::internal::icd {
namespace {

// Passes what the device tells on to the command.
class RunListener final : public DeviceListener {
 public:
  RunListener(const RunDirectory& run_directory, bool survey)
      : run_directory_(run_directory), write_(survey ? SurveyWriter(run_directory) : nullptr) {}

  void Ended(const EndedCommand& command) override {
    if (command.is_launch) ++run_directory_.counts().launches_ended;
  }
  void Failed(const std::string& message) override {
    run_directory_.Send({Notice::Kind::kError, message});
  }
  void HitLimit(const std::string& message) override {
    run_directory_.Send({Notice::Kind::kLimit, message});
  }
  void PauseRanOut() override { run_directory_.counts().pause_ran_out = true; }
  bool WantsChoices() const override { return write_ != nullptr; }
  void Chose(const Choice& choice) override { write_(choice); }

 private:
  const RunDirectory& run_directory_;
  const std::function<void(const Choice&)> write_;
};

std::unique_ptr<Api> Simulate(SimulatorOptions options, DeviceListener& listener) {
  options.engine = KernelEngine::kPocl;
  options.history_limit = 0;
  auto simulator = std::make_unique<Simulator>(std::move(options));
  static_cast<DeviceControl&>(*simulator).Subscribe(listener);
  return simulator;
}

}  // namespace

RunStack::RunStack(const Settings& settings, const RunDirectory& run_directory, Api& loader,
                   HandlePages::Issued inherited)
    : bottom_(&loader), top_(&loader) {
  // First, so that the simulator's own handler sees a fault before this one.
  if (settings.crash_report) ListenForCrashes(run_directory.run_record().crash_report);
  if (settings.simulator) {
    listener_ = std::make_unique<RunListener>(run_directory, settings.survey);
    Push(Simulate(*settings.simulator, *listener_));
    bottom_ = top_;
  }
  Push(CountLaunches(top(), run_directory, /*names_devices=*/!settings.simulator));

  stack::Stack& stack = stack_.emplace(
      top(),
      stack::Wrappers{.findings = settings.check ? &findings_.emplace(run_directory) : nullptr,
                      .faults = settings.sites || !settings.faults.empty()});
  if (faults::Injection* const injection = stack.injection()) {
    injection->Follow(settings.faults, run_directory.run_record());
    if (settings.sites) injection->Survey(run_directory.sites());
  }
  if (settings.trace) stack.Trace(std::make_unique<trace::Log>(run_directory.folder()));
  top_ = &stack.top();

  Push(CountCalls(top(), run_directory, inherited));
}

void RunStack::AtExit() {
  // Within a call, as from a signal handler, this thread may hold the checker's lock.
  if (stack_ && stack_->checker() != nullptr && report::CallScope::CurrentSerial() == 0)
    stack_->checker()->CheckMappedMemory();
}

void RunStack::AtEndOfTest() {
  if (!stack_ || stack_->checker() == nullptr) return;
  if (DeviceControl* const device = stack_->device()) device->RunPendingWork();
  stack_->checker()->CheckMappedMemory();
}

void RunStack::Push(std::unique_ptr<Api> table) {
  top_ = tables_.emplace_back(std::move(table)).get();
}

}  // namespace clrig::internal::icd
