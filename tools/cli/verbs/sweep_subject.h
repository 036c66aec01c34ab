// A program, as a sweep sees it: how it runs without a fault, and what one fault makes of that.

#ifndef CLRIG_TOOLS_CLI_VERBS_SWEEP_SUBJECT_H_
#define CLRIG_TOOLS_CLI_VERBS_SWEEP_SUBJECT_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clrig/fakes/explore/comparison.h"
#include "clrig/fakes/faults/trial.h"
#include "tools/cli/process/repeated_program.h"

namespace clrig::internal::cli {

// Each member that runs the program throws Interruption, and as RunOnce does.
class SweptProgram {
 public:
  struct Options {
    ComparisonOptions comparison{};
    // Otherwise the first run's time sets one.
    std::optional<std::chrono::milliseconds> time_limit{};
  };

  SweptProgram(RunRequest request, Options options);

  // The one run that is shown. `request` is the constructor's, with listeners.
  RunResult RunFirst(RunRequest request);

  // After RunFirst has succeeded. It shows what varies by itself, and its calls are those that
  // later runs make.
  RunResult RunSecond();

  // After RunSecond. Try calls `on_tick` now and then, if there is one.
  faults::TrialResult Try(const Fault& fault, const std::function<void()>& on_tick);
  RunResult Trace(const Fault& fault);

  // Without a fault.
  bool StillPasses();

  // In a fork that makes runs beside others. Try then throws NeedsToRunAlone if a run would change
  // a file, or its result differs, since what is learnt from that must reach all later runs.
  void BecomeWorker();

  // What was left out of the comparison.
  std::vector<std::string> Notes() const;

  RepeatedProgram& program() { return program_; }
  const explore::Comparison& comparison() const { return comparison_; }

 private:
  RunRequest RequestWith(const std::optional<Fault>& fault) const;
  RepeatedProgram::Capture Run(const RunRequest& request, bool shown = false);
  explore::Outcome OutcomeOf(const RepeatedProgram::Capture& run);
  explore::Outcome WithCaches(explore::Outcome outcome);
  void LearnOrderFromSchedules();
  std::optional<explore::Difference> Confirm(const Fault& fault, const explore::Outcome& outcome);
  std::optional<Finding> JudgeOutput(const Fault& fault, const explore::Outcome& outcome);

  RunRequest request_;
  RepeatedProgram program_;
  std::optional<std::chrono::milliseconds> time_limit_;
  explore::Outcome reference_;
  explore::Comparison comparison_;
  std::optional<std::set<std::string>> caches_;
  faults::Demise usual_demise_;  // of a child process that dies on purpose
  bool is_concurrent_ = false;   // it has threads or callbacks
  bool has_tried_schedules_ = false;
  bool is_worker_ = false;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_VERBS_SWEEP_SUBJECT_H_
