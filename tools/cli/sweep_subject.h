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
  // With no `time_limit`, the clean run's time sets one.
  SweptProgram(RunRequest request, std::vector<std::string> compared,
               std::optional<std::chrono::milliseconds> time_limit);

  // The one run that is shown. `request` is the constructor's, with listeners.
  RunResult RunFirst(RunRequest request);

  // After RunFirst has succeeded. Returns false if the program now fails without a fault.
  bool LearnNoise();

  // After LearnNoise.
  faults::TrialResult Try(const Fault& fault);
  RunResult Trace(const Fault& fault);

  // Puts back the files that faults have spoilt.
  void RestoreFiles();

  RepeatedProgram& program() { return program_; }
  bool writes_files() const { return writes_files_; }

  // A sentence for each thing that is not compared in full.
  std::vector<std::string> Notes() const { return comparison_.Notes(); }

 private:
  RunRequest RequestWith(const std::optional<Fault>& fault) const;
  RepeatedProgram::Capture Run(const RunRequest& request, bool shown = false);
  explore::Outcome OutcomeOf(const RepeatedProgram::Capture& run);
  std::optional<Finding> JudgeOutput(const Fault& fault, const explore::Outcome& outcome);

  RunRequest request_;
  RepeatedProgram program_;
  std::optional<std::chrono::milliseconds> time_limit_;
  bool writes_files_ = true;
  explore::Outcome reference_;
  explore::Comparison comparison_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_SWEEP_SUBJECT_H_
