#include "tools/cli/verbs/explore_subject.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/faults/workers.h"
#include "clrig/fakes/icd/survey_file.h"
#include "clrig/fakes/report/not_checked.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::cli {

ProgramSubject::ProgramSubject(Options options)
    : options_(std::move(options)), program_(options_.later.program.command, options_.comparison) {}

// Narrowing a hang down takes many runs, which need not each wait in full.
std::optional<std::chrono::milliseconds> ProgramSubject::TimeLimit() const {
  const auto limit = options_.later.program.time_limit;
  if (!limit || !longest_ || hangs_ == 0) return limit;
  return std::min(*limit, std::chrono::ceil<std::chrono::milliseconds>(*longest_ * 10) +
                              std::chrono::seconds(1));
}

std::string ProgramSubject::Describe(const Ending& ending, Clock::duration took,
                                     Clock::duration idle) {
  if (!ending.timed_out) {
    longest_ = std::max(longest_.value_or(took), took);
    if (ending.signal == 0) return fmt::format("the program exits with {}", ending.status);
    return fmt::format("the program dies of signal {} ({})", ending.signal,
                       strsignal(ending.signal));
  }
  // It may be merely slow.
  if (idle < took / 2 || (longest_ && *longest_ > took / 4)) {
    ++cut_short_;
    return "";
  }
  ++hangs_;
  return "the program hangs";
}

explore::Outcome ProgramSubject::Run(const Schedule& schedule) {
  const bool is_first = runs_ == 0;
  if (!is_first) {
    ThrowIfInterrupted();
    constexpr uint64_t kMostInVain = 3;
    if (first_.calls == 0 || (runs_ == 1 && first_.met_a_limit) ||
        (!longest_ && runs_ == kMostInVain))
      throw NothingToExplore();
    if (on_progress_ && !is_worker_) on_progress_(schedule);
  }
  RunRequest request = is_first ? options_.first : options_.later;
  request.program.time_limit = TimeLimit();
  request.settings.simulator.value().schedule = schedule;
  request.settings.survey = true;
  request.settings.trace |= trace_.has_value();
  Clock::time_point end;
  request.on_end = [&, own = request.on_end](const std::string& folder) {
    end = Clock::now();
    if (own) own(folder);
  };
  const Clock::time_point start = Clock::now();
  auto [result, output, error, files] = program_.Run(request, is_first);
  icd::SurveyFile survey = std::exchange(result.survey, {});
  ++runs_;
  if (is_first) first_ = result;
  if (trace_) trace_ = std::move(result.trace);
  if (result.ending.interruption != 0) throw Interruption{result.ending.interruption};

  explore::Outcome outcome{
      .passed = result.ending.Succeeded(),
      .ending = Describe(result.ending, end - start, end - survey.last_entry),
      .outputs = {{"standard output", std::move(output)}, {"standard error", std::move(error)}},
      .findings = std::move(result.findings),
      .survey = std::move(survey.survey)};
  outcome.outputs.merge(files);
  if (!result.ending.timed_out) outcome.duration = end - start;
  program_.DropIgnoredLines(outcome.outputs);
  if (result.met_a_limit) {
    first_.met_a_limit = true;
    if (!is_first) limits_.insert(result.remarks.begin(), result.remarks.end());
    outcome.ending.clear();
  }
  return outcome;
}

trace::Chunks ProgramSubject::Trace(const Schedule& schedule) {
  trace_.emplace();
  Run(schedule);
  return std::exchange(trace_, std::nullopt).value();
}

std::vector<Schedule> ProgramSubject::Sift(
    std::vector<Schedule> schedules, const std::function<bool(const explore::Outcome&)>& is_news) {
  if (options_.jobs == 1 || program_.writes_files()) return schedules;
  if (on_progress_) on_progress_(schedules.front());
  // A run that cannot be made or judged there is made again here, where the user learns why.
  std::vector<bool> news(schedules.size(), true);
  const auto ask = [&](size_t index, size_t /*worker*/) -> std::string {
    try {
      const explore::Outcome outcome = Run(schedules[index]);
      return outcome.ending.empty() || is_news(outcome) ? "news" : "";
    } catch (...) {
      _exit(kExitBroken);
    }
  };
  faults::RunInWorkers({
      .count = schedules.size(),
      .jobs = options_.jobs,
      .start =
          [this](size_t /*worker*/) {
            is_worker_ = true;
            program_.BecomeWorker();
          },
      .run = ask,
      .on_result = [&news](size_t index,
                           const std::string& answer) { news[index] = !answer.empty(); },
      .on_tick = ThrowIfInterrupted,
  });
  program_.ClearOrphans();
  runs_ += schedules.size();
  std::vector<Schedule> kept;
  for (size_t i = 0; i < schedules.size(); ++i) {
    if (news[i]) kept.push_back(schedules[i]);
  }
  return kept;
}

std::vector<std::string> ProgramSubject::Notes() const {
  std::vector<std::string> notes(limits_.begin(), limits_.end());
  for (const std::string& note : program_.Notes()) notes.push_back("note: " + note);
  if (options_.jobs > 1 && program_.writes_files())
    notes.emplace_back("note: the program writes files, so it ran as one job");
  return notes;
}

std::vector<Finding> ProgramSubject::Unchecked() const {
  std::vector<Finding> findings = program_.Unchecked();
  if (cut_short_ > 0 && !first_.ending.timed_out) {
    findings.push_back(report::NotChecked(
        Count(cut_short_, "run") + " seemed only slow, and met --time-limit before the end",
        "raise --time-limit, or use a smaller input"));
  }
  return findings;
}

}  // namespace clrig::internal::cli
