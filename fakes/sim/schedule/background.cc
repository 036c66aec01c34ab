// The scheduler's background thread, for a host that waits for work without telling OpenCL.

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/own_thread.h"
#include "fakes/sim/schedule/scheduler.h"

namespace clrig::internal::sim {
namespace {

// Real time spoils a repeatable run, so it gets a say soon only where the host is most likely
// waiting: nothing happens, and a callback is due.
constexpr unsigned kLongWaitInTicks = 20;

}  // namespace

void Scheduler::BeforeReturning() {
  HandOver();
  callbacks_.Deliver();
  WakeBackground();
}

void Scheduler::WakeBackground() {
  if (!MayHaveSleepers() || stopping_) return;
  if (!background_.joinable()) background_ = std::thread([this] { ServeSleepers(); });
  if (background_idle_) wake_background_.notify_one();
}

void Scheduler::ServeSleepers() {
  const OwnThread own;
  const Lock lock(mutex_);
  unsigned quiet_ticks = 0;
  while (!stopping_) {
    HandOver();
    if (!MayHaveSleepers()) quiet_ticks = 0;
    background_idle_ = true;
    wake_background_.wait(mutex_, [this] { return stopping_ || MayHaveSleepers(); });
    background_idle_ = false;

    const uint64_t activity = activity_;
    if (wake_background_.wait_for(mutex_, pause_, [this] { return stopping_; })) return;
    StopOverdueHangs();
    const bool quiet = activity_ == activity;
    // A host that waits for a slow kernel or callback is not asleep.
    if (quiet && (runner_ != std::thread::id() || callbacks_.IsAwaited())) continue;
    quiet_ticks = quiet ? quiet_ticks + 1 : 0;
    if (ready_.empty() || !WantOverdueWork(quiet_ticks)) continue;
    while (!stopping_ && runner_ == std::thread::id()) {
      Event* const command = TakeForWait();
      if (command == nullptr) break;
      journal_.NotePauseRanOut();
      Run(*command);
    }
  }
}

bool Scheduler::WantOverdueWork(unsigned quiet_ticks) {
  const bool long_quiet = quiet_ticks > 0 && quiet_ticks % kLongWaitInTicks == 0;
  bool any = false;
  const auto want = [&](Event& command) {
    any = true;
    // That alone changes the order, whichever thread then runs the command.
    if (Want(command)) journal_.NotePauseRanOut();
  };
  for (const auto& [sequence, command] : watched_) {
    // A driver need not ever start work that was not flushed, but a hang explains nothing.
    const bool overdue = IsFlushed(*command)
                             ? ++command->work->ticks_watched >= kLongWaitInTicks || quiet_ticks > 0
                             : long_quiet;
    if (overdue) want(*command);
  }
  if (!long_quiet) return any;
  for (const auto& queue : objects_.All<Queue>()) {
    for (const auto& command : queue->pending) {
      if (IsFlushed(*command)) want(*command);
    }
  }
  return any;
}

void Scheduler::Stop() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  wake_background_.notify_one();
  if (background_.joinable()) background_.join();
  wake_stream_watcher_.notify_one();
  if (stream_watcher_.joinable()) stream_watcher_.join();
}

}  // namespace clrig::internal::sim
