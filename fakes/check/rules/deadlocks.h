// Waits for user events. Rules: user-event-never-set, and missing-flush.

#ifndef CLRIG_FAKES_CHECK_RULES_DEADLOCKS_H_
#define CLRIG_FAKES_CHECK_RULES_DEADLOCKS_H_

#include <sys/types.h>

#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/thread_activity.h"
#include "fakes/check/calls/device_facts.h"
#include "fakes/check/state/command.h"
#include "fakes/check/state/reporter.h"
#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {

// While a call is blocked behind a user event, a thread looks whether anybody is left who could set
// it. Every member but Stop needs the mutex.
class Deadlocks final : public RuleFamily {
 public:
  struct Waiter {
    Commands commands;
    Site site;
    pid_t thread;
    bool in_callback;
    Ticket never_returned;
    Commands gates;

    // Of the callbacks that have come during the wait.
    Commands unflushed_work{};
    bool flushed_work_called_back = false;
    bool was_stuck = false;  // no thread could act without the unflushed work
  };
  using Waiting = std::list<Waiter>::iterator;

  // `fail` ends a user event with an error, to let the program go on. It may unlock.
  Deadlocks(RuleContext& context, Mutex& mutex, const DeviceFacts& facts,
            std::function<void(Command&)> fail)
      : RuleFamily(context), mutex_(mutex), facts_(facts), fail_(std::move(fail)) {}

  // The current call is about to block. Nothing if no user event is in its way.
  std::optional<Waiting> Begin(const Commands& commands, bool in_callback);
  void End(std::optional<Waiting> waiting);

  // After a query of the command's status.
  void Polled(const CommandPtr& command);

  void Issued(Command& command) override { StopCountingPolls(command); }
  void Done(Command& command) override { StopCountingPolls(command); }

  // A callback may set an event.
  void CountRunningCallbacks(int change);

  // In a callback that comes when the command has ended, before it counts as complete.
  void NoteCallbackOf(const CommandPtr& command);

  // Before the program's part of any callback. It may unlock.
  void LookWhoCouldFlush();

  // Before the program's clSetUserEventStatus takes effect.
  void NoteSet(Command& gate);

  void Stop();

 private:
  void StopCountingPolls(Command& command);
  Ticket WarnIfStopped(const Command& gate);
  void CheckFlushes(const Waiter& waiter);
  void Watch();
  std::optional<Sleepers> FindSleepers(int own_callbacks) CLRIG_REQUIRES(mutex_);
  std::optional<Sleepers> FindNobodyLeft() CLRIG_REQUIRES(mutex_);
  void Break(bool hopeless) CLRIG_REQUIRES(mutex_);

  Mutex& mutex_;
  const DeviceFacts& facts_;
  const std::function<void(Command&)> fail_;

  // Guarded by mutex_.
  std::list<Waiter> waiters_;
  size_t blocked_calls_ = 0;  // with or without a user event in their way
  int running_callbacks_ = 0;
  std::map<std::thread::id, Commands> unflushed_for_callback_;  // that each thread is in
  std::set<std::pair<uintptr_t, uintptr_t>> looked_at_;         // the stacks of a wait and of work
  uint64_t changes_ = 0;
  bool stopping_ = false;

  std::condition_variable_any changed_;
  std::thread watcher_;  // started by the first such wait
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_DEADLOCKS_H_
