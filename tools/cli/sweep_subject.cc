#include "clrig/tools/cli/sweep_subject.h"

#include <algorithm>
#include <csignal>
#include <string_view>
#include <utility>

#include "clrig/fakes/faults/internal/sweep.h"
#include "clrig/fakes/report/internal/places.h"

namespace clrig::internal::cli {
namespace {

using faults::Demise;

constexpr const char* kSubject = "the program";

// From the last `start` to the end of its line.
std::string LastLineFrom(const std::string& text, std::string_view start) {
  constexpr size_t kMostShown = 200;
  const size_t begin = text.rfind(start);
  return begin == std::string::npos
             ? ""
             : text.substr(begin, std::min(text.find('\n', begin) - begin, kMostShown));
}

// One that nothing has caught is how many programs give up. With the unwinder on the stack, it has
// left a destructor or a noexcept function, where no caller could have caught it.
bool DiedOfAnException(const RepeatedProgram::Capture& run) {
  const Demise& demise = run.result.demise;
  const auto is_unwinder = [](const Finding::Frame& frame) {
    return report::BaseName(frame.module).starts_with("libgcc_s");
  };
  const auto says = [&run](std::string_view words) {
    return run.error.find(words) != std::string::npos;
  };
  return demise.signal == SIGABRT && std::ranges::none_of(demise.stack, is_unwinder) &&
         (says("terminate called after throwing") || says("uncaught exception of type"));
}

// Also of a process that a script has started, and whose signal it hides.
std::optional<Finding> CrashIn(const RepeatedProgram::Capture& run) {
  const Demise& demise = run.result.demise;
  const int signal = demise.kind == Demise::Kind::kFatal ? demise.signal : run.result.ending.signal;
  if (demise.kind == Demise::Kind::kSanitizer)
    return faults::Crashed(kSubject, signal, demise, LastLineFrom(run.error, "SUMMARY: "));
  if (signal == 0 || DiedOfAnException(run)) return std::nullopt;
  return faults::Crashed(kSubject, signal, demise,
                         signal == SIGABRT ? LastLineFrom(run.error, "Assertion ") : "");
}

}  // namespace

SweptProgram::SweptProgram(RunRequest request, std::vector<std::string> compared,
                           std::optional<std::chrono::milliseconds> time_limit)
    : request_(std::move(request)),
      program_(request_.program.command, std::move(compared)),
      time_limit_(time_limit) {}

RunRequest SweptProgram::RequestWith(const std::optional<Fault>& fault) const {
  RunRequest request = request_;
  if (fault) request.settings.faults.insert(request.settings.faults.begin(), *fault);
  request.settings.last_words = true;
  if (time_limit_ && time_limit_->count() > 0) request.program.time_limit = time_limit_;
  request.program.warning_signal = faults::kHangSignal;
  return request;
}

RepeatedProgram::Capture SweptProgram::Run(const RunRequest& request, bool shown) {
  RepeatedProgram::Capture run = program_.Run(request, shown);
  if (const int signal = run.result.ending.interruption) throw Interruption{signal};
  return run;
}

// Standard error is left out, since that is where a program says that it has coped.
explore::Outcome SweptProgram::OutcomeOf(const RepeatedProgram::Capture& run) {
  explore::Outcome outcome{.passed = run.result.ending.Succeeded() && !run.result.ending.timed_out};
  if (outcome.passed) outcome.ending = "the program succeeds";
  if (writes_files_) outcome.outputs = program_.TakeFiles();
  outcome.outputs.emplace("standard output", run.output);
  return outcome;
}

RunResult SweptProgram::RunFirst(RunRequest request) {
  request.settings.sites = true;
  request.program.time_limit = RequestWith(std::nullopt).program.time_limit;
  const auto start = std::chrono::steady_clock::now();
  RepeatedProgram::Capture run = Run(request, /*shown=*/true);
  if (!time_limit_)
    time_limit_ = faults::DefaultTimeLimit(std::chrono::steady_clock::now() - start);
  reference_ = OutcomeOf(run);
  return std::move(run.result);
}

bool SweptProgram::LearnNoise() {
  const explore::Outcome again = OutcomeOf(Run(RequestWith(std::nullopt)));
  comparison_.Learn(reference_, again);
  // A file that only one run has written is another program's.
  std::erase_if(reference_.outputs,
                [&again](const auto& output) { return !again.outputs.contains(output.first); });
  writes_files_ = reference_.outputs.size() > 1;
  return again.passed;
}

std::optional<Finding> SweptProgram::JudgeOutput(const Fault& fault,
                                                 const explore::Outcome& outcome) {
  if (!comparison_.Compare(reference_, outcome)) return std::nullopt;
  // The difference must come again, and must not come by itself, as it does when a date changes.
  const explore::Outcome again = OutcomeOf(Run(RequestWith(fault)));
  comparison_.Learn(reference_, OutcomeOf(Run(RequestWith(std::nullopt))));
  const std::optional<explore::Difference> difference = comparison_.Compare(reference_, outcome);
  if (!difference || (again.passed && !comparison_.Compare(reference_, again))) return std::nullopt;
  const bool only_adds = comparison_.OnlyAdds(reference_, outcome);
  return faults::Swallowed(only_adds ? Severity::kWarning : Severity::kError,
                           std::string("the program succeeds, but ") +
                               (only_adds ? "writes more lines" : "with another result") +
                               "\nwith the fault, " + difference->second + "\nwithout it, " +
                               difference->first);
}

faults::TrialResult SweptProgram::Try(const Fault& fault) {
  RepeatedProgram::Capture run = Run(RequestWith(fault));
  const explore::Outcome outcome = OutcomeOf(run);
  RunResult& result = run.result;
  if (result.met_a_limit && !result.remarks.empty()) return {.obstacle = result.remarks.back()};

  faults::TrialResult trial{.failed = result.firings.front().first,
                            .gave_up = !outcome.passed,
                            .findings = std::move(result.findings)};
  if (!trial.failed) return trial;
  if (trial.gave_up)
    std::erase_if(trial.findings,
                  [](const Finding& finding) { return finding.severity == Severity::kWarning; });
  std::optional<Finding> ending = result.ending.timed_out
                                      ? faults::Hung(kSubject, time_limit_.value(), result.demise)
                                      : CrashIn(run);
  if (!ending) ending = JudgeOutput(fault, outcome);
  if (ending) trial.findings.push_back(*std::move(ending));
  return trial;
}

RunResult SweptProgram::Trace(const Fault& fault) {
  RunRequest request = RequestWith(fault);
  request.settings.trace = true;
  return Run(request).result;
}

void SweptProgram::RestoreFiles() {
  if (writes_files_) Run(RequestWith(std::nullopt));
}

}  // namespace clrig::internal::cli
