// Waits for user events. Rule: user-event-never-set.

#ifndef CLRIG_FAKES_CHECK_INTERNAL_DEADLOCKS_H_
#define CLRIG_FAKES_CHECK_INTERNAL_DEADLOCKS_H_

#include <sys/types.h>

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "clrig/fakes/check/internal/command.h"
#include "clrig/fakes/check/internal/device_facts.h"
#include "clrig/fakes/check/internal/reporter.h"
#include "clrig/fakes/check/internal/thread_census.h"

namespace clrig::internal::check {

// While a call is blocked behind a user event, a thread looks whether anybody is left who could set
// it. Every member but Stop needs the mutex.
class Deadlocks {
 public:
  struct Waiter {
    Commands commands;
    Site site;
    pid_t thread;
    bool in_callback;
    Ticket never_returned;
  };
  using Waiting = std::list<Waiter>::iterator;

  // `fail` ends a user event with an error, to let the program go on. It may unlock.
  Deadlocks(std::mutex& mutex, Reporter& reporter, const DeviceFacts& facts,
            std::function<void(Command&, std::unique_lock<std::mutex>&)> fail)
      : mutex_(mutex), reporter_(reporter), facts_(facts), fail_(std::move(fail)) {}

  // The current call is about to block. Nothing if no user event is in its way.
  std::optional<Waiting> Begin(const Commands& commands, bool in_callback);
  void End(Waiting waiting);

  // After a query of the command's status, and once it is no longer behind a user event.
  void Polled(const CommandPtr& command);
  void Freed(Command& command);

  // A callback may set an event.
  void CountRunningCallbacks(int change);

  void Stop();

 private:
  Ticket WarnIfStopped(const Command& gate);
  void Watch();
  std::optional<Sleepers> FindNobodyLeft(std::unique_lock<std::mutex>& lock);
  void Break(bool hopeless, std::unique_lock<std::mutex>& lock);

  std::mutex& mutex_;
  Reporter& reporter_;
  const DeviceFacts& facts_;
  const std::function<void(Command&, std::unique_lock<std::mutex>&)> fail_;

  // Guarded by mutex_.
  std::list<Waiter> waiters_;
  int running_callbacks_ = 0;
  uint64_t changes_ = 0;
  bool stopping_ = false;

  std::condition_variable changed_;
  std::thread watcher_;  // started by the first such wait
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_INTERNAL_DEADLOCKS_H_
