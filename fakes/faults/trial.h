// One run of a sweep, with one fault, and the findings that are about how it ended.

#ifndef CLRIG_FAKES_FAULTS_TRIAL_H_
#define CLRIG_FAKES_FAULTS_TRIAL_H_

#include <chrono>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "clrig/fakes/faults/run_record.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::faults {

struct TrialResult {
  static auto Fields(auto& self) {
    return std::tie(self.failed, self.gave_up, self.findings, self.obstacle,
                    self.needs_to_run_alone);
  }

  std::string Encode() const;
  static TrialResult Decode(const std::string& text);

  std::optional<FailedCall> failed{};  // nothing if the run never came to it

  // It has thrown, or ended with a status other than 0.
  bool gave_up = false;

  // Resolved, and as yet without the failed call.
  std::vector<Finding> findings{};

  // What kept clrig from judging the run, if something did.
  std::string obstacle{};

  // It cannot be made or judged beside other runs, and shows nothing.
  bool needs_to_run_alone = false;
};

// `subject` is "the program" or "the test", and `details` may be empty.
Finding Crashed(const std::string& subject, int signal, const Demise& demise,
                const std::string& details);
Finding Hung(const std::string& subject, std::chrono::milliseconds time_limit,
             const Demise& demise);
Finding Swallowed(Severity severity, const std::string& message);

// Whether it is one of those.
bool IsAboutEnding(const Finding& finding);

}  // namespace clrig::internal::faults

#endif  // CLRIG_FAKES_FAULTS_TRIAL_H_
