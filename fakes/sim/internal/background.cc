// The scheduler's background thread, for a host that waits for flushed work without telling OpenCL.

#include "clrig/fakes/sim/internal/scheduler.h"

namespace clrig::internal::sim {
namespace {

// Real time spoils a repeatable run, so it gets a say soon only where the host is most likely
// waiting: nothing happens, and a callback is due.
constexpr unsigned kLongWaitInTicks = 20;

}  // namespace

void Scheduler::BeforeReturning() {
  callbacks_.Deliver();
  WakeBackground();
}

void Scheduler::WakeBackground() {
  if (flushed_pending_ == 0 || stopping_) return;
  if (!background_.joinable()) background_ = std::thread([this] { ServeSleepers(); });
  if (background_idle_) wake_background_.notify_one();
}

void Scheduler::ServeSleepers() {
  const std::lock_guard lock(mutex_);
  unsigned quiet_ticks = 0;
  while (!stopping_) {
    background_idle_ = true;
    wake_background_.wait(mutex_, [this] { return stopping_ || flushed_pending_ > 0; });
    background_idle_ = false;

    const uint64_t activity = activity_;
    if (wake_background_.wait_for(mutex_, pause_, [this] { return stopping_; })) return;
    const bool running = runner_ != std::thread::id();
    quiet_ticks = activity_ == activity && !running ? quiet_ticks + 1 : 0;
    if (!WantOverdueWork(quiet_ticks)) continue;
    while (!stopping_ && runner_ == std::thread::id()) {
      Event* const command = ready_.TakeForWait();
      if (command == nullptr) break;
      journal_.NotePauseRanOut();
      Run(*command);
    }
  }
}

bool Scheduler::WantOverdueWork(unsigned quiet_ticks) {
  bool any = false;
  for (const auto& [sequence, command] : watched_) {
    if (!IsFlushed(*command)) continue;
    if (++command->work->ticks_watched < kLongWaitInTicks && quiet_ticks == 0) continue;
    any = true;
    Want(*command);
  }
  if (quiet_ticks == 0 || quiet_ticks % kLongWaitInTicks != 0) return any;
  for (const auto& queue : objects_.All<Queue>()) {
    for (const auto& command : queue->pending) {
      if (IsFlushed(*command)) Want(*command);
    }
  }
  return true;
}

void Scheduler::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_background_.notify_one();
  if (background_.joinable()) background_.join();
}

}  // namespace clrig::internal::sim
