// A program, as a sweep sees it: how it runs without a fault, and what one fault makes of that.

#ifndef CLRIG_TOOLS_CLI_SWEEP_SUBJECT_H_
#define CLRIG_TOOLS_CLI_SWEEP_SUBJECT_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/explore/internal/comparison.h"
#include "clrig/fakes/faults/internal/trial.h"
#include "clrig/tools/cli/repeated_program.h"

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

  // After RunSecond.
  faults::TrialResult Try(const Fault& fault);
  RunResult Trace(const Fault& fault);

  // Without a fault, which also puts back the files that faults have spoilt.
  bool StillPasses();

  RepeatedProgram& program() { return program_; }
  bool writes_files() const { return reference_.outputs.size() > 1; }

 private:
  RunRequest RequestWith(const std::optional<Fault>& fault) const;
  RepeatedProgram::Capture Run(const RunRequest& request, bool shown = false);
  explore::Outcome OutcomeOf(const RepeatedProgram::Capture& run);
  std::optional<Finding> JudgeOutput(const Fault& fault, const explore::Outcome& outcome);

  RunRequest request_;
  RepeatedProgram program_;
  std::optional<std::chrono::milliseconds> time_limit_;
  bool looks_for_files_ = true;
  explore::Outcome reference_;
  explore::Comparison comparison_;
  faults::Demise usual_demise_;  // of a child process that dies on purpose
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_SWEEP_SUBJECT_H_
