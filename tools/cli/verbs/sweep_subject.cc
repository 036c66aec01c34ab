#include "tools/cli/verbs/sweep_subject.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <string_view>
#include <utility>

#include "clrig/fakes/faults/sweep.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/symbolizer.h"

namespace clrig::internal::cli {
namespace {

using faults::Demise;

constexpr const char* kSubject = "the program";

std::string LastLineWith(std::string_view text, std::string_view part) {
  constexpr size_t kMostShown = 200;
  const size_t found = text.substr(0, text.find_last_not_of('\n') + 1).rfind(part);
  if (found == std::string_view::npos || text.empty()) return "";
  text.remove_prefix(found == 0 ? 0 : text.rfind('\n', found - 1) + 1);
  return std::string(text.substr(0, std::min(text.find('\n'), kMostShown)));
}

bool IsClangsTerminate(const Finding::Frame& frame) {
  return !frame.module.empty() && !report::IsSystemModule(frame.module) &&
         report::Symbolize(frame.module, frame.address).mangled_name == report::kClangsTerminate;
}

// One that leaves `main` is how many programs give up. With GCC's unwinder or that function on the
// stack, it has left a destructor or a noexcept function, where no caller could have caught it.
bool DiedOfAnException(const Demise& demise, const std::string& error) {
  const auto is_in = [&demise](std::string_view library) {
    return std::ranges::any_of(demise.stack, [library](const Finding::Frame& frame) {
      return report::BaseName(frame.module).starts_with(library);
    });
  };
  const auto says = [&error](std::string_view words) {
    return error.find(words) != std::string::npos;
  };
  // A program with a C++ library of its own shows it only by that one's words.
  const bool has_terminated = (demise.with_exception && is_in("libstdc++")) ||
                              says("terminate called after throwing") ||
                              says("uncaught exception of type");
  return demise.signal == SIGABRT && demise.in_main_thread && has_terminated &&
         !is_in("libgcc_s") && std::ranges::none_of(demise.stack, IsClangsTerminate);
}

// .NET aborts for an exception out of any thread, and its last line shows where that one began.
bool HasLeftManagedMain(const std::string& error) {
  const size_t report = error.rfind("Unhandled exception.");
  if (report == std::string::npos) return false;
  const std::string outermost = LastLineWith(std::string_view(error).substr(report), "   at ");
  return std::ranges::any_of(
      std::array{".Main(", ".<Main>", ".main(", ".main@"},
      [&](const char* name) { return outermost.find(name) != std::string::npos; });
}

// Also of a process that a script has started, and whose signal it hides.
std::optional<Finding> CrashIn(const RepeatedProgram::Capture& run) {
  const Demise& demise = run.result.demise;
  const int signal = demise.kind == Demise::Kind::kFatal ? demise.signal : run.result.ending.signal;
  if (demise.kind == Demise::Kind::kSanitizer)
    return faults::Crashed(kSubject, signal, demise, LastLineWith(run.error, "SUMMARY: "));
  if (signal == 0 || DiedOfAnException(demise, run.error) ||
      (signal == SIGABRT && HasLeftManagedMain(run.error)))
    return std::nullopt;
  return faults::Crashed(kSubject, signal, demise,
                         signal == SIGABRT ? LastLineWith(run.error, "") : "");
}

bool IsSame(const Demise& one, const Demise& other) {
  return one.signal == other.signal &&
         std::ranges::equal(one.stack, other.stack, {}, &Finding::Frame::address,
                            &Finding::Frame::address);
}

bool ShowsConcurrency(const faults::SiteSample& site) {
  return site.has_other_thread || RoleOf(site.function) == CallRole::kSetCallback;
}

}  // namespace

SweptProgram::SweptProgram(RunRequest request, Options options)
    : request_(std::move(request)),
      program_(request_.program.command, std::move(options.comparison)),
      time_limit_(options.time_limit) {}

RunRequest SweptProgram::RequestWith(const std::optional<Fault>& fault) const {
  RunRequest request = request_;
  if (fault) request.settings.faults.insert(request.settings.faults.begin(), *fault);
  request.settings.crash_report = true;
  if (time_limit_ && time_limit_->count() > 0) request.program.time_limit = time_limit_;
  request.program.warning_signal = faults::kHangSignal;
  return request;
}

RepeatedProgram::Capture SweptProgram::Run(const RunRequest& request, bool shown) {
  if (!shown) ThrowIfInterrupted();
  const auto start = std::chrono::steady_clock::now();
  RepeatedProgram::Capture run = program_.Run(request, shown);
  if (run.result.ending.Succeeded()) comparison_.AllowFor(std::chrono::steady_clock::now() - start);
  if (const int signal = run.result.ending.interruption) throw Interruption{signal};
  return run;
}

// Standard error is left out, since that is where a program says that it has coped.
explore::Outcome SweptProgram::OutcomeOf(const RepeatedProgram::Capture& run) {
  explore::Outcome outcome{.passed = run.result.ending.Succeeded() && !run.result.ending.timed_out};
  if (outcome.passed) outcome.ending = "the program succeeds";
  outcome.outputs = run.files;
  outcome.outputs.emplace("standard output", run.output);
  program_.DropIgnoredLines(outcome.outputs);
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

RunResult SweptProgram::RunSecond() {
  RunRequest request = RequestWith(std::nullopt);
  request.settings.sites = true;
  RepeatedProgram::Capture run = Run(request);
  usual_demise_ = run.result.demise;
  is_concurrent_ = std::ranges::any_of(run.result.sites, ShowsConcurrency);
  comparison_.Learn(reference_, OutcomeOf(run));
  return std::move(run.result);
}

// A program that cannot fill its cache has still done its work.
explore::Outcome SweptProgram::WithCaches(explore::Outcome outcome) {
  for (const auto& [name, text] : reference_.outputs) {
    if (!outcome.passed || outcome.outputs.contains(name)) continue;
    if (is_worker_) throw NeedsToRunAlone();
    if (!caches_) caches_ = program_.FindCaches(RequestWith(std::nullopt));
    if (caches_->contains(name)) outcome.outputs.emplace(name, text);
  }
  return outcome;
}

// A fault may move commands, and with them what is printed after polls, in callbacks or by kernels.
void SweptProgram::LearnOrderFromSchedules() {
  if (!request_.settings.simulator || std::exchange(has_tried_schedules_, true)) return;
  for (const Schedule& schedule : {Schedule::Eager(), Schedule::Late(), Schedule::Seeded(1)}) {
    RunRequest request = RequestWith(std::nullopt);
    request.settings.simulator.value().schedule = schedule;
    comparison_.LearnOrder(reference_, OutcomeOf(Run(request)));
  }
}

// The difference must come again, and must not come by itself, as it does when a date changes.
std::optional<explore::Difference> SweptProgram::Confirm(const Fault& fault,
                                                         const explore::Outcome& outcome) {
  std::optional<explore::Difference> difference = comparison_.Compare(reference_, outcome);
  if (difference && is_worker_) throw NeedsToRunAlone();
  if (difference && difference->only_order) LearnOrderFromSchedules();
  const auto rounds = [&] {
    if (difference->only_order) return explore::kRoundsToAccuseOrder;
    return is_concurrent_ || !comparison_.IsQuiet() ? explore::kRoundsToAccuse : 1;
  };
  for (int round = 0; difference && round < rounds(); ++round) {
    const explore::Outcome again = WithCaches(OutcomeOf(Run(RequestWith(fault))));
    comparison_.Learn(reference_, OutcomeOf(Run(RequestWith(std::nullopt))));
    comparison_.LearnOrder(outcome, again);
    if (again.passed && !comparison_.Compare(reference_, again)) return std::nullopt;
    difference = comparison_.Compare(reference_, outcome);
  }
  return difference;
}

std::optional<Finding> SweptProgram::JudgeOutput(const Fault& fault,
                                                 const explore::Outcome& outcome) {
  const std::optional<explore::Difference> difference = Confirm(fault, outcome);
  if (!difference) return std::nullopt;
  // A thread or a callback that a fault holds up may rightly print later.
  const bool may_be_right = comparison_.OnlyAdds(reference_, outcome, is_concurrent_);
  const char* const what = difference->only_order ? "writes its lines in another order"
                           : may_be_right         ? "writes more lines"
                                                  : "with another result";
  Finding finding = faults::Swallowed(
      may_be_right && (is_concurrent_ || !difference->only_order) ? Severity::kWarning
                                                                  : Severity::kError,
      std::string("the program succeeds, but ") + what + "\nwith the fault, " + difference->second +
          "\nwithout it, " + difference->first);
  finding.fix += "; if the program has coped, print that to standard error, or pass --ignore";
  return finding;
}

faults::TrialResult SweptProgram::Try(const Fault& fault, const std::function<void()>& on_tick) {
  RunRequest request = RequestWith(fault);
  request.on_tick = on_tick;
  RepeatedProgram::Capture run = Run(request);
  const explore::Outcome outcome = OutcomeOf(run);
  RunResult& result = run.result;
  if (result.met_a_limit && !result.remarks.empty()) return {.obstacle = result.remarks.back()};

  faults::TrialResult trial{.failed = result.firings.front().first,
                            .gave_up = !outcome.passed,
                            .findings = std::move(result.findings)};
  if (!trial.failed) return trial;
  if (IsSame(result.demise, usual_demise_)) result.demise = {};
  if (trial.gave_up)
    std::erase_if(trial.findings,
                  [](const Finding& finding) { return finding.severity == Severity::kWarning; });
  std::optional<Finding> ending = result.ending.timed_out
                                      ? faults::Hung(kSubject, time_limit_.value(), result.demise)
                                      : CrashIn(run);
  if (!ending) ending = JudgeOutput(fault, WithCaches(outcome));
  if (ending) trial.findings.push_back(*std::move(ending));
  return trial;
}

RunResult SweptProgram::Trace(const Fault& fault) {
  RunRequest request = RequestWith(fault);
  request.settings.trace = true;
  return Run(request).result;
}

void SweptProgram::BecomeWorker() {
  is_worker_ = true;
  program_.BecomeWorker();
}

std::vector<std::string> SweptProgram::Notes() const {
  std::vector<std::string> notes = comparison_.Notes();
  for (const std::string& note : program_.Notes()) notes.push_back(note);
  if (caches_ && !caches_->empty()) {
    notes.push_back("a run may leave out a cache, such as " + *caches_->begin() +
                    ", which is not written again once it exists; name a result with --compare");
  }
  return notes;
}

bool SweptProgram::StillPasses() {
  return Run(RequestWith(std::nullopt)).result.ending.Succeeded();
}

}  // namespace clrig::internal::cli
