#include "clrig/tools/golden/internal/checked_case.h"

#include <memory>
#include <optional>

#include "clrig/fakes/check/checker.h"
#include "clrig/fakes/faults/fault_injector.h"
#include "clrig/fakes/faults/internal/injection.h"
#include "clrig/fakes/report/internal/collector.h"
#include "clrig/fakes/trace/tracer.h"
#include "clrig/tools/golden/internal/line_log.h"

namespace clrig::internal::golden {

struct CheckedRunner::State {
  Api& api;
  GoldenOptions options;
  Watchers watchers;
};

CheckedRunner::CheckedRunner(Api& api, const GoldenOptions& options, Watchers watchers)
    : state_(new State{api, options, std::move(watchers)}) {}
CheckedRunner::~CheckedRunner() = default;

CheckedResult CheckedRunner::Run(const CaseId& id) {
  Api& api = state_->api;
  const GoldenOptions& options = state_->options;
  const Watchers& watchers = state_->watchers;
  const std::string& path = id.path;
  const LineLog log;
  report::Collector collector([&](Finding& finding) {
    for (Finding::Call& call : finding.calls)
      call.stack = {{.file = path, .line = log.LineOf(call.serial)}};
    return true;
  });
  Api* table = &api;
  std::optional<Checker> checker;
  if (watchers.checker) table = &checker.emplace(api, collector);
  std::optional<FaultInjector> injector;
  if (!watchers.faults.empty()) {
    table = &injector.emplace(*table);
    InjectionOf(*injector).Follow(watchers.faults, *watchers.logbook);
  }
  std::optional<Tracer> tracer;
  if (watchers.tracer) table = &tracer.emplace(*table, api, std::make_unique<trace::Log>("", path));

  CheckedResult checked{.result = RunGoldenCase(*table, path, options)};
  checked.findings = collector.Finish(checked.result.outcome == GoldenOutcome::kPassed);
  if (tracer) {
    for (const auto& [serial, line] : log.lines()) LogOf(*tracer).Append(trace::Line{serial, line});
    checked.trace = LogOf(*tracer).Copy();
  }
  return checked;
}

}  // namespace clrig::internal::golden
