#include "clrig/fakes/icd/internal/stack.h"

#include <utility>

#include "clrig/fakes/check/checker.h"
#include "clrig/fakes/faults/fault_injector.h"
#include "clrig/fakes/faults/internal/injection.h"
#include "clrig/fakes/icd/internal/survey_file.h"
#include "clrig/fakes/icd/internal/wrappers.h"
#include "clrig/fakes/sim/internal/driver.h"
#include "clrig/fakes/trace/internal/log.h"
#include "clrig/fakes/trace/tracer.h"

namespace clrig::internal::icd {
namespace {

std::unique_ptr<Api> Simulate(SimulatorOptions options, bool survey, const Channel& channel) {
  options.engine = KernelEngine::kPocl;
  options.history_limit = 0;
  auto simulator = std::make_unique<Simulator>(std::move(options));
  if (survey) DriverOf(*simulator).census.listener = SurveyWriter(channel);
  using News = sim::Journal::News;
  DriverOf(*simulator).journal.listener = [&channel](News news, const std::string& text) {
    if (news == News::kPauseRanOut) {
      channel.counts().pause_ran_out = true;
    } else if (news == News::kLaunchEnded) {
      ++channel.counts().launches_ended;
    } else {
      channel.Send({news == News::kLimit ? Notice::Kind::kLimit : Notice::Kind::kError, text});
    }
  };
  return simulator;
}

std::unique_ptr<Api> Inject(Api& target, const Settings& settings, const Channel& channel) {
  auto injector = std::make_unique<FaultInjector>(target);
  InjectionOf(*injector).Follow(settings.faults, channel.logbook());
  if (settings.sites) InjectionOf(*injector).Survey(channel.sites());
  return injector;
}

}  // namespace

Stack::Stack(const Settings& settings, const Channel& channel, Api& loader,
             HandlePages::Issued inherited)
    : bottom_(&loader), top_(&loader) {
  // First, so that the simulator's own handler sees a fault before this one.
  if (settings.last_words) ListenForLastWords(channel.logbook().last_words);
  if (settings.simulator) {
    Push(Simulate(*settings.simulator, settings.survey, channel));
    bottom_ = top_;
  } else {
    Push(NameDevices(top(), channel));
  }
  Push(CountLaunches(top(), channel));

  // A wrapper that watches or changes the program's calls goes here, the innermost first.
  if (settings.check) Push(std::make_unique<Checker>(top(), findings_.emplace(channel)));
  if (settings.sites || !settings.faults.empty()) Push(Inject(top(), settings, channel));
  if (settings.trace)
    Push(std::make_unique<Tracer>(top(), bottom(), std::make_unique<trace::Log>(channel.folder())));
  if (inherited.begin != inherited.end) Push(ExcuseInherited(top(), channel, inherited));
  Push(CountCalls(top(), channel));
}

void Stack::Push(std::unique_ptr<Api> table) {
  top_ = tables_.emplace_back(std::move(table)).get();
}

}  // namespace clrig::internal::icd
