// The scheduler's launches that wait for a stream, and the thread that ends those which wait in
// vain. The other side may yet be enqueued or released, so that takes a look at the host's threads.

#include <sys/types.h>

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/own_thread.h"
#include "clrig/fakes/base/thread_activity.h"
#include "fakes/sim/api/launch.h"
#include "fakes/sim/schedule/scheduler.h"

namespace clrig::internal::sim {
namespace {

constexpr std::chrono::milliseconds kFirstLook{4};
constexpr std::chrono::milliseconds kLongestLook{100};

}  // namespace

void Scheduler::Suspend(Event& launch) {
  const bool is_idle = !streams_.HasSuspended();
  streams_.Suspend(launch);
  ++activity_;
  if (!stream_watcher_.joinable() && !stopping_)
    stream_watcher_ = std::thread([this] { WatchStreams(); });
  if (is_idle) wake_stream_watcher_.notify_one();
  ended_.notify_all();
}

void Scheduler::ResumeSuspended() {
  for (const auto& [sequence, launch] : streams_.TakeSuspended()) ready_.Add(*launch);
}

Events Scheduler::SuspendedInTheWay() const {
  std::vector<const Event*> stack;
  for (const auto& [event, sleeper] : blocked_) stack.push_back(event);
  for (const auto& [sequence, command] : watched_) stack.push_back(command);
  const std::shared_ptr<const Event> polled = polled_.lock();
  if (polled) stack.push_back(polled.get());

  StreamLaunches::Launches found;
  for (std::unordered_set<const Event*> seen; !stack.empty();) {
    const Event& next = *stack.back();
    stack.pop_back();
    if (!next.work || !seen.insert(&next).second) continue;
    if (Event* const launch = streams_.SuspendedOnUnitOf(next))
      found.emplace(launch->sequence, launch);
    for (const auto& prerequisite : next.work->prerequisites) stack.push_back(prerequisite.get());
  }
  Events launches;
  for (const auto& [sequence, launch] : found) launches.push_back(*launch->work->place);
  return launches;
}

std::optional<Sleepers> Scheduler::FindSleepers() {
  std::vector<pid_t> threads;
  for (const auto& [event, sleeper] : blocked_) threads.push_back(sleeper.thread);
  // Of clrig's own threads, only a callback's ever blocks.
  if (WillStopAHang() || (!callbacks_.IsIdle() && std::ranges::none_of(threads, OwnThread::Is)))
    return std::nullopt;
  mutex_.IsHeld();
  const Unlock unlock(mutex_);
  return FindOnlySleepers(threads, /*trusts_blocked=*/true);
}

void Scheduler::WatchStreams() {
  const OwnThread own;
  const Lock lock(mutex_);
  while (true) {
    wake_stream_watcher_.wait(mutex_, [this] { return stopping_ || streams_.HasSuspended(); });
    if (stopping_) return;
    WatchStandstill();
  }
}

// Returns once anything has happened.
void Scheduler::WatchStandstill() {
  const uint64_t activity = activity_;
  const auto has_moved = [&] { return stopping_ || activity_ != activity; };
  Clock::time_point since = Clock::now();
  std::optional<Sleepers> before;
  for (std::chrono::milliseconds pause = kFirstLook;; pause = std::min(2 * pause, kLongestLook)) {
    wake_stream_watcher_.wait_for(mutex_, pause, [this] { return stopping_; });
    if (has_moved()) return;
    if (runner_ != std::thread::id() || SuspendedInTheWay().empty()) {
      since = Clock::now();
      continue;
    }
    std::optional<Sleepers> sleepers = FindSleepers();
    if (has_moved()) return;
    if (sleepers && sleepers == before) return BreakStandstill("");
    const auto waited = std::chrono::floor<std::chrono::milliseconds>(Clock::now() - since);
    if (time_limit_.count() > 0 && waited >= time_limit_) {
      journal_.NotePauseRanOut();
      return BreakStandstill(", and nothing has moved within the time limit of " +
                             std::to_string(time_limit_.count()) + " ms");
    }
    before = std::move(sleepers);
  }
}

void Scheduler::BreakStandstill(const std::string& remark) {
  // Any work that is left may lead to the other side, through the host's code.
  const uint64_t activity = activity_;
  RunAll();
  for (const auto& command : activity_ == activity ? SuspendedInTheWay() : Events()) {
    if (runner_ != std::thread::id() || !streams_.TakeSuspended(*command)) continue;
    if (streams_.has_failed_on_purpose()) command->work->planned_failure = CL_OUT_OF_RESOURCES;
    command->work->action = [&launch = *command->work->launch, remark] {
      launch.result.faults = launch.suspended->earlier;
      launch.result.faults.push_back(launch.suspended->fault);
      launch.result.faults.back().message += remark;
    };
    Run(*command);
  }
  BeforeReturning();
}

}  // namespace clrig::internal::sim
