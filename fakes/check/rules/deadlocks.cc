#include "fakes/check/rules/deadlocks.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <unordered_set>
#include <utility>

#include "clrig/fakes/base/own_thread.h"
#include "fakes/check/rules/flushes.h"

namespace clrig::internal::check {
namespace {

constexpr std::chrono::milliseconds kFirstLook{1};
constexpr std::chrono::milliseconds kLongestLook{100};
constexpr int kLooksForSleepers = 10;

// Of a command behind a user event.
struct GatedPolls {
  unsigned count = 0;
  std::optional<Ticket> endless;
};

// The user events that hold these commands back. A cancelled command may not wait for its own.
Commands GatesOf(const Commands& commands) {
  Commands gates;
  std::unordered_set<const Command*> seen;
  for (Commands stack = commands; !stack.empty();) {
    const CommandPtr next = std::move(stack.back());
    stack.pop_back();
    if (next->state != Command::State::kGated || next->cancelled || !seen.insert(next.get()).second)
      continue;
    if (next->kind == Command::Kind::kUserEvent) gates.push_back(next);
    stack.insert(stack.end(), next->prerequisites.begin(), next->prerequisites.end());
  }
  return gates;
}

bool IsReleased(const Command& gate) { return gate.user_event->is_held_back; }

void Describe(const Site& wait, const Command& gate, const std::string& how, Finding& finding) {
  const std::string name = gate.user_event->Name();
  finding.message = std::string(wait.function) + " waits for " + name + ", " + how;
  finding.objects = {{name}};
  finding.calls = {wait.As("blocked in")};
  if (!gate.gated_dependants.empty())
    finding.calls.push_back(gate.gated_dependants.front()->As("needed by"));
  finding.calls.push_back(gate.As("made by"));
  if (IsReleased(gate)) finding.calls.push_back(gate.user_event->released.As("released by"));
  finding.fix =
      "call clSetUserEventStatus on every path before the wait, with a negative status to give up";
}

}  // namespace

std::optional<Deadlocks::Waiting> Deadlocks::Begin(const Commands& commands, bool in_callback) {
  ++blocked_calls_;
  // Some schedules and drivers have run the callback by now.
  for (const CommandPtr& command : commands) {
    if (const Commands* const work = SetAfter(*command)) {
      CheckFlushesForUserEvent(*work, /*nobody_could_flush=*/false, report::CallScope::Current(),
                               reporter_);
    }
  }
  if (std::ranges::none_of(commands, [](const CommandPtr& command) {
        return command->state == Command::State::kGated;
      }))
    return std::nullopt;
  const Commands gates = GatesOf(commands);
  if (gates.empty()) return std::nullopt;
  const Ticket never_returned = WarnIfStopped(*gates.front());
  ++changes_;
  if (!watcher_.joinable() && !stopping_) watcher_ = std::thread([this] { Watch(); });
  changed_.notify_one();
  return waiters_.insert(waiters_.end(), {commands, report::CallScope::Current(), gettid(),
                                          in_callback, never_returned, gates});
}

// Where the program may yet act, this is all that can be said if it is stopped.
Ticket Deadlocks::WarnIfStopped(const Command& gate) {
  const Site site = report::CallScope::Current();
  return reporter_.Report({Rule::kUserEventNeverSet, Severity::kWarning, site.stack.id(),
                           gate.site.stack.id(), Due::kAtFailedEnd},
                          [&](Finding& finding) {
                            Describe(site, gate, "which was still not set when the program ended",
                                     finding);
                          });
}

void Deadlocks::Polled(const CommandPtr& command) {
  if (command->state != Command::State::kGated) return;
  auto& polls = command->slots.Get<GatedPolls>();
  if (++polls.count != kPollsOfALoop) return;
  if (const Commands gates = GatesOf({command}); !gates.empty())
    polls.endless = WarnIfStopped(*gates.front());
}

void Deadlocks::StopCountingPolls(Command& command) {
  auto* const polls = command.slots.Find<GatedPolls>();
  if (polls != nullptr && polls->endless)
    reporter_.Add(*std::exchange(polls->endless, std::nullopt), -1);
}

void Deadlocks::CheckFlushes(const Waiter& waiter) {
  for (const CommandPtr& gate : waiter.gates) {
    if (const Commands* const work = SetAfter(*gate)) {
      CheckFlushesForUserEvent(*work, waiter.was_stuck, waiter.site, reporter_);
    } else if (waiter.was_stuck && !waiter.flushed_work_called_back) {
      // One of those callbacks has woken the thread that set it.
      CheckFlushesForUserEvent(waiter.unflushed_work, waiter.was_stuck, waiter.site, reporter_);
    }
  }
}

void Deadlocks::End(std::optional<Waiting> waiting) {
  --blocked_calls_;
  if (!waiting) return;
  CheckFlushes(**waiting);
  reporter_.Add((*waiting)->never_returned, -1);
  waiters_.erase(*waiting);
  ++changes_;
}

void Deadlocks::CountRunningCallbacks(int change) {
  running_callbacks_ += change;
  unflushed_for_callback_.erase(std::this_thread::get_id());
  ++changes_;
}

void Deadlocks::NoteCallbackOf(const CommandPtr& command) {
  const Commands& work = unflushed_for_callback_[std::this_thread::get_id()] =
      UnflushedFor(command);
  for (Waiter& waiter : waiters_) {
    waiter.flushed_work_called_back |= work.empty() && command->queue;
    if (waiter.unflushed_work.empty()) waiter.unflushed_work = work;
  }
}

// The simulator runs unflushed work as soon as a wait might need it. Whether the wait did need it
// depends on what the other threads would have done without it.
void Deadlocks::LookWhoCouldFlush() {
  mutex_.IsHeld();
  const auto callback = unflushed_for_callback_.find(std::this_thread::get_id());
  if (callback == unflushed_for_callback_.end() || callback->second.empty()) return;
  const uintptr_t work = callback->second.front()->site.stack.id();
  bool is_new = false;
  for (const Waiter& waiter : waiters_)
    is_new |= looked_at_.emplace(waiter.site.stack.id(), work).second;
  // A thread may still be on its way to sleep.
  for (int look = 0; is_new && look < kLooksForSleepers; ++look) {
    const uint64_t changes = changes_;
    if (blocked_calls_ == waiters_.size() && FindSleepers(/*own_callbacks=*/1) &&
        changes_ == changes) {
      for (Waiter& waiter : waiters_) waiter.was_stuck = true;
      return;
    }
    const Unlock unlock(mutex_);
    std::this_thread::sleep_for(kFirstLook);
  }
}

void Deadlocks::NoteSet(Command& gate) {
  const auto callback = unflushed_for_callback_.find(std::this_thread::get_id());
  if (callback != unflushed_for_callback_.end() && gate.state == Command::State::kGated)
    NoteSetAfter(gate, callback->second);
}

void Deadlocks::Watch() {
  const OwnThread own;
  const Lock lock(mutex_);
  std::chrono::milliseconds pause = kFirstLook;
  std::optional<Sleepers> before;
  while (!stopping_) {
    changed_.wait(mutex_, [this] { return stopping_ || !waiters_.empty(); });
    const uint64_t changes = changes_;
    changed_.wait_for(mutex_, pause, [&] { return stopping_ || changes_ != changes; });
    std::optional<Sleepers> sleepers;
    if (!stopping_ && changes_ == changes) sleepers = FindNobodyLeft();
    if (changes_ != changes) sleepers.reset();
    Break(/*hopeless=*/sleepers && sleepers == before);
    pause = changes_ != changes || (sleepers && !before) ? kFirstLook
                                                         : std::min(2 * pause, kLongestLook);
    before = std::move(sleepers);
  }
}

std::optional<Sleepers> Deadlocks::FindSleepers(int own_callbacks) {
  if (running_callbacks_ - own_callbacks > std::ranges::count(waiters_, true, &Waiter::in_callback))
    return std::nullopt;
  std::vector<pid_t> blocked;
  for (const Waiter& waiter : waiters_) {
    if (GatesOf(waiter.commands).empty()) return std::nullopt;
    blocked.push_back(waiter.thread);
  }
  const Unlock unlock(mutex_);
  return FindOnlySleepers(blocked, /*trusts_blocked=*/facts_.simulated());
}

std::optional<Sleepers> Deadlocks::FindNobodyLeft() {
  std::optional<Sleepers> sleepers = FindSleepers(/*own_callbacks=*/0);
  if (!sleepers) return sleepers;
  const Unlock unlock(mutex_);
  // A kernel or a callback of any pending command may set it.
  if (facts_.simulated() && facts_.device()->RunPendingWork()) sleepers.reset();
  return sleepers;
}

void Deadlocks::Break(bool hopeless) {
  Commands doomed;
  for (Waiter& waiter : waiters_) {
    for (const CommandPtr& gate : GatesOf(waiter.commands)) {
      if (!hopeless && !IsReleased(*gate)) continue;
      reporter_.Report({Rule::kUserEventNeverSet, Severity::kError, waiter.site.stack.id(),
                        gate->site.stack.id()},
                       [&](Finding& finding) {
                         Describe(waiter.site, *gate,
                                  IsReleased(*gate) ? "which was released before it was set"
                                                    : "and no thread is left that could set it",
                                  finding);
                       });
      std::erase(waiter.gates, gate);
      doomed.push_back(gate);
    }
  }
  for (const CommandPtr& gate : doomed) {
    if (gate->state == Command::State::kGated) fail_(*gate);
  }
}

void Deadlocks::Stop() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  if (watcher_.joinable()) watcher_.join();
}

}  // namespace clrig::internal::check
