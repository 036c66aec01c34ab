#include "fakes/icd/internal/stack.h"

#include <utility>

#include "clrig/fakes/check/checker.h"
#include "clrig/fakes/faults/fault_injector.h"
#include "clrig/fakes/faults/injection.h"
#include "clrig/fakes/icd/survey_file.h"
#include "clrig/fakes/trace/log.h"
#include "clrig/fakes/trace/tracer.h"
#include "fakes/icd/internal/wrappers.h"
#include "fakes/sim/api/driver.h"

namespace clrig::internal::icd {
namespace {

std::unique_ptr<Api> Simulate(SimulatorOptions options, bool survey,
                              const RunDirectory& run_directory) {
  options.engine = KernelEngine::kPocl;
  options.history_limit = 0;
  auto simulator = std::make_unique<Simulator>(std::move(options));
  if (survey) DriverOf(*simulator).choice_log.listener = SurveyWriter(run_directory);
  using News = sim::Journal::News;
  DriverOf(*simulator).journal.listener = [&run_directory](News news, const std::string& text) {
    if (news == News::kPauseRanOut) {
      run_directory.counts().pause_ran_out = true;
    } else if (news == News::kLaunchEnded) {
      ++run_directory.counts().launches_ended;
    } else {
      run_directory.Send(
          {news == News::kLimit ? Notice::Kind::kLimit : Notice::Kind::kError, text});
    }
  };
  return simulator;
}

std::unique_ptr<Api> Inject(Api& target, const Settings& settings,
                            const RunDirectory& run_directory) {
  auto injector = std::make_unique<FaultInjector>(target);
  InjectionOf(*injector).Follow(settings.faults, run_directory.run_record());
  if (settings.sites) InjectionOf(*injector).Survey(run_directory.sites());
  return injector;
}

}  // namespace

Stack::Stack(const Settings& settings, const RunDirectory& run_directory, Api& loader,
             HandlePages::Issued inherited)
    : bottom_(&loader), top_(&loader) {
  // First, so that the simulator's own handler sees a fault before this one.
  if (settings.crash_report) ListenForCrashes(run_directory.run_record().crash_report);
  if (settings.simulator) {
    Push(Simulate(*settings.simulator, settings.survey, run_directory));
    bottom_ = top_;
  } else {
    Push(NameDevices(top(), run_directory));
  }
  Push(CountLaunches(top(), run_directory));

  // A wrapper that watches or changes the program's calls goes here, the innermost first.
  if (settings.check) Push(std::make_unique<Checker>(top(), findings_.emplace(run_directory)));
  if (settings.sites || !settings.faults.empty()) Push(Inject(top(), settings, run_directory));
  if (settings.trace)
    Push(std::make_unique<Tracer>(top(), bottom(),
                                  std::make_unique<trace::Log>(run_directory.folder())));
  if (inherited.begin != inherited.end) Push(ExcuseInherited(top(), run_directory, inherited));
  Push(CountCalls(top(), run_directory));
}

void Stack::Push(std::unique_ptr<Api> table) {
  top_ = tables_.emplace_back(std::move(table)).get();
}

}  // namespace clrig::internal::icd
