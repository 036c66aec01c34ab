// Turns findings into the running test's failures.

#ifndef CLRIG_FAKES_GTEST_JUDGE_H_
#define CLRIG_FAKES_GTEST_JUDGE_H_

#include <string>
#include <vector>

#include "clrig/fakes/gtest/check_options.h"
#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/report/suppressions.h"

namespace clrig::internal {

inline bool AlwaysFails(const Finding& finding) {
  return finding.severity == Severity::kError || finding.rule == "leak";
}

// For the test's thread. It takes resolved findings.
class Judge {
 public:
  // Applies the flags. Throws std::invalid_argument for a bad one.
  explicit Judge(CheckOptions options);

  bool enabled() const { return options_.enabled; }

  void Suppress(const std::string& rule, const std::string& place) { own_.Add(rule, place); }
  const report::Suppressions& own() const { return own_; }

  bool Suppresses(const Finding& finding) const;

  // If it is not suppressed.
  bool Fails(const Finding& finding) const { return AlwaysFails(finding) || options_.strict; }

  // False if it is suppressed. The test's output notes what the flag's file suppresses.
  bool Admits(const Finding& finding) const;

  // Each either fails the test at the user's line, or is printed once in a test.
  void Report(const std::vector<Finding>& findings) const;

 private:
  CheckOptions options_;
  report::Suppressions own_;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_JUDGE_H_
