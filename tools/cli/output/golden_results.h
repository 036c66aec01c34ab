// Judges, prints and counts the results of golden cases.

#ifndef CLRIG_TOOLS_CLI_OUTPUT_GOLDEN_RESULTS_H_
#define CLRIG_TOOLS_CLI_OUTPUT_GOLDEN_RESULTS_H_

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "clrig/fakes/report/progress_line.h"
#include "tools/cli/output/junit.h"
#include "tools/cli/output/reporter.h"
#include "tools/cli/verbs/golden_selection.h"
#include "tools/cli/verbs/golden_workers.h"

namespace clrig::internal::cli {

// A path that gives no case.
struct BadPath {
  std::string path;
  std::string cause;
};

class GoldenResults {
 public:
  GoldenResults(const std::vector<CasesOfFile>& files, const std::vector<BadPath>& bad_paths,
                Reporter& reporter);

  void Start(const std::string& backend_description);

  // For each case, in order.
  void Add(const golden::CaseId& id, const CaseReport& report);

  void ShowProgress(size_t finished);

  // Whether there were cases, and none of them ran.
  bool SkippedAll() const;

  // For a run in which no shard had a case to run.
  void RefuseToPass();

  // Prints the counts, and returns the exit status.
  int Finish();

  const std::vector<JunitCase>& junit_cases() const { return junit_cases_; }

 private:
  enum class Status : uint8_t { kPassed, kFailed, kInvalid, kSkipped, kUpdated };

  Status Judge(const CaseReport& report) const;
  void AddJunitCase(const golden::CaseId& id, const CaseReport& report, Status status);
  void Print(const std::string& text, std::FILE* stream = stdout);
  void AnnounceNext();

  Reporter& reporter_;
  report::ProgressLine progress_;
  const bool has_terminal_;
  std::vector<std::string> labels_;
  bool has_started_ = false;
  bool checked_nothing_ = false;
  size_t added_ = 0;
  std::map<Status, size_t> counts_;
  std::vector<JunitCase> junit_cases_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_OUTPUT_GOLDEN_RESULTS_H_
