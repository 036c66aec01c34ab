#include "clrig/tools/golden/golden.h"

#include <utility>

#include "clrig/tools/golden/case_list.h"
#include "clrig/tools/golden/case_runner.h"

namespace clrig {
namespace {

int Gravity(GoldenOutcome outcome) {
  switch (outcome) {
    case GoldenOutcome::kSkipped:
      return 0;
    case GoldenOutcome::kPassed:
      return 1;
    case GoldenOutcome::kFailed:
      return 2;
    case GoldenOutcome::kInvalid:
      break;
  }
  return 3;
}

}  // namespace

GoldenResult RunGoldenCase(Api& api, const std::string& path, const GoldenOptions& options) {
  namespace golden = internal::golden;
  golden::CaseRunner runner(api, options.device);
  GoldenResult total{GoldenOutcome::kSkipped};
  for (const golden::CaseId& id : golden::ListCases(path)) {
    GoldenResult result = golden::WithoutChecker(runner.Run(id));
    if (Gravity(result.outcome) > Gravity(total.outcome)) {
      if (total.outcome == GoldenOutcome::kSkipped) total.problems.clear();
      total.outcome = result.outcome;
    }
    if (result.outcome == GoldenOutcome::kSkipped && total.outcome != GoldenOutcome::kSkipped)
      continue;
    for (GoldenProblem& problem : result.problems) {
      if (!id.name.empty()) problem.message.insert(0, "case \"" + id.name + "\": ");
      total.problems.push_back(std::move(problem));
    }
  }
  return total;
}

}  // namespace clrig
