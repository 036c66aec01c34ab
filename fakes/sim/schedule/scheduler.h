// Orders commands and runs them, one at a time, on whichever thread needs them to run.
//
// A command is ready when its prerequisites have ended, and wanted when something waits for it or
// for a command that depends on it. Each edge is walked once to want and once to end, without
// recursion. A launch that a stream holds up is suspended: it has begun, and is ready again once
// another launch has moved a stream.

#ifndef CLRIG_FAKES_SIM_SCHEDULE_SCHEDULER_H_
#define CLRIG_FAKES_SIM_SCHEDULE_SCHEDULER_H_

#include <sys/types.h>

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/thread_activity.h"
#include "fakes/sim/objects/journal.h"
#include "fakes/sim/objects/objects.h"
#include "fakes/sim/schedule/callback_thread.h"
#include "fakes/sim/schedule/host_transfers.h"
#include "fakes/sim/schedule/ready_set.h"
#include "fakes/sim/schedule/stream_launches.h"

namespace clrig::internal::sim {

// Every member but Stop needs the mutex, and may unlock it for a while.
class Scheduler {
 public:
  Scheduler(Mutex& mutex, Registry& objects, Journal& journal, CallbackThread& callbacks,
            const Schedule& schedule, std::chrono::milliseconds pause,
            std::chrono::milliseconds time_limit)
      : mutex_(mutex),
        objects_(objects),
        journal_(journal),
        callbacks_(callbacks),
        schedule_(schedule),
        pause_(pause),
        time_limit_(time_limit),
        ready_(schedule),
        transfers_(schedule, journal) {}

  HostTransfers& transfers() { return transfers_; }

  // Of the command that is submitted next.
  uint64_t NextSequence() const { return sequence_ + 1; }

  // Puts a command in its queue. Never unlocks; call Advance or Wait next.
  void Submit(const std::shared_ptr<Event>& command, const Events& wait_list);

  // Runs what the schedule runs without being asked.
  void Advance();

  // Never unlocks.
  void Flush(Queue& queue);

  // Refuses if it is called from a kernel, which would wait for itself.
  void RequireMayBlock() const;

  // Both flush, and block until the commands have ended. Finish refuses after a planned failure
  // that the host has not been shown.
  void Wait(const Events& events);
  void Finish(Queue& queue);

  // The host has asked for the event's status.
  void Poll(Event& event);

  void EndUserEvent(Event& event, cl_int status);
  void AddCallback(Event& event, Event::Callback callback);

  // Runs what can run in the queues that the host has released along with their context, since it
  // cannot wait for those any more.
  void RunOrphans(const Context& context);

  // Runs all that has been enqueued and can run, for the memory that it frees.
  void RunAll();
  bool CanRunAny() const {
    return !ready_.empty() || runner_ != std::thread::id() || WillStopAHang();
  }

  // After the schedule has changed.
  void Restart() { ready_ = ReadySet(schedule_); }

  // Fails the pending commands of the contexts that are lost.
  void TerminateLostWork();

  // To be called at the end of every entry point.
  void BeforeReturning();

  // Virtual time, which moves on with every look at it.
  uint64_t Now();

  // Ends its own threads. DropPending then forgets the commands that have not run.
  void Stop();
  void DropPending();

 private:
  using Clock = std::chrono::steady_clock;

  struct Sleeper {
    std::condition_variable_any* signal;
    pid_t thread;
  };

  // Commands of the queue whose end means that all its present commands have ended.
  static Events Frontier(const Queue& queue);

  static bool IsFlushed(const Event& command) {
    return command.sequence <= command.queue->flushed_through;
  }

  // Both return whether anything is wanted now that was not before.
  bool Want(Event& event);
  bool WantWatched();

  void Block(const Events& events);
  // Until the event has ended, or there may be something to run for it.
  void Sleep(const Event& event);
  void WakeSleepersOf(const Event& event);

  // Before a thread stops running commands: another may run what is wanted, for all of them.
  void HandOver();

  void Rush(Event& command);
  void NoteSeen(const Event& event);
  void NoteTimingShows();

  // Runs commands until `event` has ended, or nothing that could end it can run.
  void RunTowards(const Event& event);
  void RunForPoll(const Event& event);

  void AddReady(Event& command);
  Event* TakeForWait();
  bool RunForWait();
  void Run(Event& command);
  cl_int Perform(Event& command);  // in perform.cc; CL_RUNNING if it is suspended
  void SetStatus(Event& event, cl_int status);
  void Post(Event& event, const Event::Callback& callback);
  void End(Event& event, cl_int status);
  void Retire(Event& command);

  // In stalled_work.cc.
  void Hang(Event& command);
  bool WillStopAHang() const;
  void StopOverdueHangs();
  cl_int FailOnPurpose(Event& command);

  // In stream_deadlocks.cc.
  void Suspend(Event& launch);
  void ResumeSuspended();
  Events SuspendedInTheWay() const;  // of a blocking call, a callback or a poll
  std::optional<Sleepers> FindSleepers();
  void WatchStreams();
  void WatchStandstill();
  void BreakStandstill(const std::string& remark);

  // In background.cc.
  bool MayHaveSleepers() const {
    return flushed_pending_ > 0 || !watched_.empty() || !hung_.empty();
  }
  void WakeBackground();
  void ServeSleepers();
  bool WantOverdueWork(unsigned quiet_ticks);

  Mutex& mutex_;
  Registry& objects_;
  Journal& journal_;
  CallbackThread& callbacks_;
  const Schedule& schedule_;
  const std::chrono::milliseconds pause_;
  const std::chrono::milliseconds time_limit_;  // of a wait for a stream; zero for none

  // Guarded by mutex_.
  ReadySet ready_;
  HostTransfers transfers_;
  StreamLaunches streams_;
  std::weak_ptr<const Event> polled_;   // the latest command whose status the host has asked for
  std::map<uint64_t, Event*> watched_;  // pending commands with callbacks, by sequence number
  std::map<uint64_t, Event*> newly_watched_;       // those that WantWatched has not seen
  std::multimap<Clock::time_point, Event*> hung_;  // by when each is stopped
  std::multimap<const Event*, Sleeper> blocked_;   // threads in Sleep
  uint64_t sequence_ = 0;
  uint64_t clock_ = 0;
  uint64_t activity_ = 0;  // counts commands submitted, flushed, watched, suspended and ended
  size_t pending_ = 0;
  size_t flushed_pending_ = 0;
  unsigned user_event_polls_ = 0;
  std::thread::id runner_;     // of the command that is running
  std::thread::id submitter_;  // of the latest command
  bool background_idle_ = false;
  bool stopping_ = false;

  std::condition_variable_any ended_;
  std::condition_variable_any wake_background_;
  std::thread background_;  // started when a call first leaves work behind for it
  std::condition_variable_any wake_stream_watcher_;
  std::thread stream_watcher_;  // started when a launch is first suspended
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_SCHEDULE_SCHEDULER_H_
