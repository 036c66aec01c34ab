// A program, as the search sees it.

#ifndef CLRIG_TOOLS_CLI_VERBS_EXPLORE_SUBJECT_H_
#define CLRIG_TOOLS_CLI_VERBS_EXPLORE_SUBJECT_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/explore/subject.h"
#include "tools/cli/process/one_run.h"
#include "tools/cli/process/repeated_program.h"

namespace clrig::internal::cli {

// Thrown when more runs would show nothing.
struct NothingToExplore {};

// Only its first run is shown. Run throws Interruption and NothingToExplore, and as RunOnce does.
class ProgramSubject final : public explore::Subject {
 public:
  struct Options {
    // For the simulator. The subject sets the schedule, the streams and `on_tick`.
    RunRequest first{};
    RunRequest later{};

    size_t jobs = 1;
    ComparisonOptions comparison{};
  };

  explicit ProgramSubject(Options options);

  // It hears of each run but the first, before it starts.
  void OnProgress(std::function<void(const Schedule&)> listener) {
    on_progress_ = std::move(listener);
  }

  explore::Outcome Run(const Schedule& schedule) override;
  std::vector<Schedule> Sift(std::vector<Schedule> schedules,
                             const std::function<bool(const explore::Outcome&)>& is_news) override;

  // One more run, for a timeline. Throws as Run does.
  trace::Chunks Trace(const Schedule& schedule);

  // It has met a limit of clrig's if any run has.
  const RunResult& first() const { return first_; }
  uint64_t runs() const { return runs_; }

  // What is worth saying about the runs after the first.
  std::vector<std::string> Notes() const;
  std::vector<Finding> Unchecked() const;

  RepeatedProgram& program() { return program_; }

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<std::chrono::milliseconds> TimeLimit() const;

  // `idle` is how long it has been since the program last enqueued something.
  std::string Describe(const Ending& ending, Clock::duration took, Clock::duration idle);

  const Options options_;
  std::function<void(const Schedule&)> on_progress_;
  RepeatedProgram program_;

  RunResult first_;
  uint64_t runs_ = 0;
  uint64_t hangs_ = 0;
  uint64_t cut_short_ = 0;
  std::optional<Clock::duration> longest_;  // of the runs that ended by themselves
  std::set<std::string> limits_;            // the remarks of later runs that met one of clrig's own
  std::optional<trace::Chunks> trace_;      // while Trace runs
  bool is_worker_ = false;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_VERBS_EXPLORE_SUBJECT_H_
