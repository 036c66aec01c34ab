#include "clrig/tools/golden/internal/checked_case.h"

#include "clrig/fakes/check/checker.h"
#include "clrig/fakes/report/internal/collector.h"
#include "clrig/tools/golden/internal/line_log.h"

namespace clrig::internal::golden {

CheckedResult RunCheckedCase(Api& api, const std::string& path, const GoldenOptions& options) {
  const LineLog log;
  report::Collector collector([&](Finding& finding) {
    for (Finding::Call& call : finding.calls)
      call.stack = {{.file = path, .line = log.LineOf(call.serial)}};
    return true;
  });
  Checker checker(api, collector);
  CheckedResult checked{.result = RunGoldenCase(checker, path, options)};
  checked.findings = collector.Finish(checked.result.outcome == GoldenOutcome::kPassed);
  return checked;
}

}  // namespace clrig::internal::golden
