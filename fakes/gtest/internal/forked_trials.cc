#include "fakes/gtest/internal/forked_trials.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "clrig/fakes/base/shared_data.h"

namespace clrig::internal {
namespace {

using faults::TrialResult;

constexpr const char* kSubject = "the test";

// Hundreds of error messages would bury the findings.
void Silence() {
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nothing, stream);
}

// The handlers of the test's own process must not run in a fork.
void EndAtOnce(int status, void* has_exited) {
  *static_cast<std::atomic<bool>*>(has_exited) = true;
  _exit(status);
}

}  // namespace

ForkedTrials::ForkedTrials(const SweptTest& test, const SweepOptions& options,
                           std::chrono::milliseconds time_limit, Verdict is_wrong)
    : test_(test),
      jobs_(options.jobs == 0 ? faults::UsableCores() : options.jobs),
      may_share_forks_(options.isolation == Isolation::kAutomatic),
      time_limit_(time_limit),
      is_wrong_(std::move(is_wrong)) {}

TrialResult ForkedTrials::Autopsy(const Desk& desk, const faults::WorkerEnd& end) const {
  TrialResult trial{.failed = desk.run_record.firings.front().First(), .gave_up = true};
  faults::Demise demise = desk.run_record.crash_report.Read();
  if (end.timed_out) {
    trial.findings = {faults::Hung(kSubject, time_limit_, demise)};
  } else if (end.signal != 0 || (!desk.has_exited && faults::HasSanitizer())) {
    // Not every sanitizer says so before it ends a process.
    if (end.signal == 0) demise.kind = faults::Demise::Kind::kSanitizer;
    trial.findings = {faults::Crashed(kSubject, end.signal, demise, "")};
  } else if (end.status == 0) {
    trial.findings = {
        faults::Swallowed(Severity::kError, "the host exits with 0, before the test has ended")};
  }
  return trial;
}

void ForkedTrials::Run(const std::vector<FaultPlan>& plans, size_t batch, const Listener& listener,
                       const std::function<void()>& on_tick) const {
  std::vector<std::shared_ptr<Desk>> desks(std::min(jobs_, plans.size()));
  std::ranges::generate(desks, MakeShared<Desk>);
  faults::RunInWorkers({
      .count = plans.size(),
      .jobs = jobs_,
      .batch = batch,
      .time_limit = time_limit_.count() == 0 ? std::nullopt : std::optional(time_limit_),
      .start =
          [&](size_t worker) {
            Desk& desk = *desks[worker];
            desk.has_exited = false;
            Silence();
            on_exit(EndAtOnce, &desk.has_exited);
            ListenForCrashes(desk.run_record.crash_report);
          },
      .run =
          [&](size_t index, size_t worker) {
            return test_.Try(plans[index], desks[worker]->run_record).Encode();
          },
      .on_result =
          [&](size_t index, const std::string& text) {
            listener(index, TrialResult::Decode(text), index % batch == 0);
          },
      .on_end =
          [&](size_t index, size_t worker, const faults::WorkerEnd& end) {
            listener(index, Autopsy(*desks[worker], end), end.was_first_job);
          },
      .on_tick = on_tick,
  });
}

bool ForkedTrials::CanFork() const {
  bool passes = false;
  Run(
      {FaultPlan()}, /*batch=*/1,
      [&](size_t /*index*/, const TrialResult& result, bool /*is_first*/) {
        passes = !result.gave_up && !is_wrong_(result);
      },
      nullptr);
  return passes;
}

void ForkedTrials::TryAll(const FaultPlan& faults, const faults::Sweep::Record& record,
                          const std::function<void()>& on_tick) {
  std::vector<FaultPlan> plans;
  for (const Fault& fault : faults) plans.push_back({fault});
  std::vector<size_t> doubtful;
  constexpr size_t kMostAlone = 150;
  constexpr size_t kBatch = 64;
  const bool shares = may_share_forks_ && plans.size() > kMostAlone;
  has_shared_ |= shares;
  Run(
      plans, shares ? kBatch : 1,
      [&](size_t index, TrialResult result, bool is_first) {
        if (is_first || (result.failed && !is_wrong_(result)))
          return record(index, std::move(result));
        doubtful.push_back(index);
      },
      on_tick);

  plans.clear();
  for (const size_t index : doubtful) plans.push_back({faults[index]});
  Run(
      plans, /*batch=*/1,
      [&](size_t index, TrialResult result, bool /*is_first*/) {
        if (result.failed && !is_wrong_(result)) ++unconfirmed_;
        record(doubtful[index], std::move(result));
      },
      on_tick);
}

}  // namespace clrig::internal
