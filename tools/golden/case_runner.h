// Runs cases of any format, one after another, and judges their values.

#ifndef CLRIG_TOOLS_GOLDEN_CASE_RUNNER_H_
#define CLRIG_TOOLS_GOLDEN_CASE_RUNNER_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"
#include "clrig/tools/golden/data/disagreement.h"
#include "clrig/tools/golden/parse/case_id.h"
#include "clrig/tools/golden/parse/load_case.h"
#include "clrig/tools/golden/result.h"
#include "clrig/tools/golden/run/workbench.h"

namespace clrig::internal::golden {

struct CaseRun {
  GoldenResult result{};

  // Only if the values are all that is wrong.
  std::vector<Disagreement> disagreements{};

  // The case's. One that is a finding is the caller's to judge.
  std::optional<ExpectedFailure> failure{};

  // About the case itself, with their places.
  std::vector<Finding> warnings{};

  std::optional<int> stopped_at{};  // the line of a call or a command that failed
};

// Its result, or a skip if the case expects a finding.
GoldenResult WithoutChecker(const CaseRun& run);

// For one thread.
class CaseRunner {
 public:
  CaseRunner(Api& api, DeviceConfig config) : bench_(api, std::move(config)) {}

  CaseRun Run(const CaseId& id, bool updating = false);

  // Reads the case's files into `loaded`, unless an earlier run of the same case has.
  CaseRun Run(const CaseId& id, bool updating, std::shared_ptr<const Case>& loaded);

 private:
  void RunCase(const std::shared_ptr<const Case>& loaded, CaseRun& run);

  Workbench bench_;
  std::string path_;  // of the latest case
  bool is_piglit_ = false;
  std::optional<CaseFile> file_;  // the latest that is not
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_CASE_RUNNER_H_
