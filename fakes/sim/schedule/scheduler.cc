#include "fakes/sim/schedule/scheduler.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "fakes/sim/watch/undefined_bytes.h"

namespace clrig::internal::sim {
namespace {

constexpr uint64_t kTick = 1000;  // nanoseconds

// A real queue has a depth too. Past it the oldest commands run, so memory stays flat.
constexpr size_t kMaxPending = size_t{1} << 13;

// A driver need not ever start work that was not flushed, but a test that hangs explains nothing.
constexpr unsigned kPollsToRunUnflushed = 64;

// Once the host knows of a failure, what it enqueues next is no longer cancelled by it.
void ForgetFailures(Queue& queue) {
  queue.has_unseen_failure = queue.has_unseen_failed_barrier = false;
}

void NoteShown(const Event& event) {
  if (event.status < 0 && event.queue) event.queue->owes_an_error = false;
}

size_t& UnmetLike(const Event& prerequisite, Event::Work& work) {
  return prerequisite.queue ? work.unmet_commands : work.unmet_user_events;
}

void AddPrerequisite(const std::shared_ptr<Event>& command,
                     const std::shared_ptr<Event>& prerequisite) {
  Event::Work& work = *command->work;
  if (prerequisite->Ended()) {
    work.doomed |= prerequisite->status < 0;
    command->fails_on_purpose |= prerequisite->fails_on_purpose;
    return;
  }
  work.prerequisites.push_back(prerequisite);
  prerequisite->dependants.push_back(command);
  ++UnmetLike(*prerequisite, work);
}

// A doomed command still ends after the commands before it, whose memory the host may then free.
// It does not wait for user events, which a host that has given up may never set.
bool IsUnblocked(const Event::Work& work) {
  return work.unmet_commands == 0 && (work.doomed || work.unmet_user_events == 0);
}

// Calls `marked` for each pending command that did not have the mark.
template <class Function>
void MarkWithPrerequisites(Event& event, bool Event::Work::* mark, const Function& marked) {
  std::vector<Event*> stack = {&event};
  while (!stack.empty()) {
    Event& next = *stack.back();
    stack.pop_back();
    if (!next.work || std::exchange((*next.work).*mark, true)) continue;
    marked(next);
    for (const auto& prerequisite : next.work->prerequisites) stack.push_back(prerequisite.get());
  }
}

}  // namespace

uint64_t Scheduler::Now() { return clock_ += kTick; }

void Scheduler::NoteSeen(const Event& event) {
  if (event.status <= CL_RUNNING) transfers_.Reveal(event);
  if (event.status < 0 && event.queue) ForgetFailures(*event.queue);
}

void Scheduler::NoteTimingShows() {
  journal_.NoteOfRun(ChoiceKind::kChoice);
  journal_.NoteOfRun(ChoiceKind::kVisible);
}

void Scheduler::AddReady(Event& command) {
  if (!streams_.Admit(command)) return;
  if (!ready_.empty()) journal_.NoteOfRun(ChoiceKind::kChoice);
  ready_.Add(command);
}

Events Scheduler::Frontier(const Queue& queue) {
  Events frontier;
  for (const auto& command : std::views::reverse(queue.pending)) {
    frontier.push_back(command);
    if (command->work->covers_queue) break;
  }
  return frontier;
}

void Scheduler::Submit(const std::shared_ptr<Event>& command, const Events& wait_list) {
  Queue& queue = *command->queue;
  Event::Work& work = *command->work;
  command->sequence = ++sequence_;
  command->status = CL_QUEUED;
  command->queued = Now();

  const bool is_barrier = command->type == CL_COMMAND_BARRIER;
  work.covers_queue = (queue.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0 ||
                      ((is_barrier || command->type == CL_COMMAND_MARKER) && wait_list.empty());
  if (work.covers_queue) {
    work.doomed = queue.has_unseen_failure;
    for (const auto& earlier : Frontier(queue)) AddPrerequisite(command, earlier);
  } else {
    work.doomed = queue.has_unseen_failed_barrier;
    if (queue.barrier != nullptr) AddPrerequisite(command, *queue.barrier->work->place);
  }
  for (const auto& event : wait_list) AddPrerequisite(command, event);

  if (is_barrier) queue.barrier = command.get();
  work.place = queue.pending.insert(queue.pending.end(), command);
  ++pending_;
  ++activity_;
  const std::thread::id thread = std::this_thread::get_id();
  if (std::exchange(submitter_, thread) != thread && sequence_ > 1) NoteTimingShows();
  transfers_.Submitted(command, wait_list);
  streams_.Submitted(*command);
  if (Says(schedule_, Amendment::Kind::kEager, sequence_)) Rush(*command);
  if (!IsUnblocked(work)) return;
  if (work.doomed) {
    End(*command, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  } else {
    AddReady(*command);
  }
}

void Scheduler::Advance() {
  while (runner_ == std::thread::id()) {
    Event* const command = pending_ > kMaxPending ? ready_.TakeOldest() : ready_.TakeUnasked();
    if (command == nullptr) return;
    Run(*command);
  }
}

void Scheduler::Flush(Queue& queue) {
  auto first = queue.pending.end();
  while (first != queue.pending.begin() && !IsFlushed(**std::prev(first))) --first;
  for (; first != queue.pending.end(); ++first) {
    ++flushed_pending_;
    ++activity_;
    SetStatus(**first, CL_SUBMITTED);
  }
  queue.flushed_through = sequence_;
}

bool Scheduler::Want(Event& event) {
  if (!event.work || event.work->wanted) return false;
  MarkWithPrerequisites(event, &Event::Work::wanted, [&](Event& next) {
    ready_.Promote(next);
    streams_.Wanted(next);
  });
  return true;
}

void Scheduler::Rush(Event& command) {
  MarkWithPrerequisites(command, &Event::Work::rushed, [&](Event& next) { ready_.Rush(next); });
}

bool Scheduler::WantWatched() {
  bool any = false;
  for (const auto& [sequence, command] : std::exchange(newly_watched_, {})) any |= Want(*command);
  return any;
}

void Scheduler::RunTowards(const Event& event) {
  while (!event.Ended() && runner_ == std::thread::id()) {
    // If a user event is in the way, a callback of other work may set it.
    if (!RunForWait() && !WantWatched()) return;
  }
}

// Unlike a wait, it takes up the watched commands only once: callbacks may go on adding more.
void Scheduler::RunForPoll(const Event& event) {
  const auto run_wanted = [&] {
    while (!event.Ended() && RunForWait()) {
    }
  };
  run_wanted();
  if (!event.Ended() && runner_ == std::thread::id() && WantWatched()) run_wanted();
  Advance();
}

void Scheduler::RequireMayBlock() const {
  Require(runner_ != std::this_thread::get_id(), CL_INVALID_OPERATION,
          "a kernel cannot make a blocking call");
}

void Scheduler::Block(const Events& events) {
  RequireMayBlock();
  for (const auto& event : events) {
    if (event->queue) Flush(*event->queue);
    Want(*event);
    if (journal_.observer) MarkWithPrerequisites(*event, &Event::Work::awaited, [](Event&) {});
  }
  callbacks_.Deliver();
  for (const auto& event : events) {
    for (RunTowards(*event); !event->Ended(); RunTowards(*event)) {
      WakeBackground();
      Sleep(*event);
    }
  }
  for (const auto& event : events) NoteSeen(*event);
  Advance();
}

void Scheduler::Wait(const Events& events) {
  Block(events);
  for (const auto& event : events) NoteShown(*event);
}

// The specification leaves open what a queue does after a terminated command. A host that checks
// every code must learn of it, as it does from NVIDIA's driver.
void Scheduler::Finish(Queue& queue) {
  Block(Frontier(queue));
  transfers_.Reveal(queue);
  ForgetFailures(queue);
  if (std::exchange(queue.owes_an_error, false))
    RefuseOnPurpose(CL_OUT_OF_RESOURCES, "a command of the queue was terminated");
}

void Scheduler::Poll(Event& event) {
  NoteTimingShows();
  StopOverdueHangs();
  if (event.work) {
    polled_ = *event.work->place;
    if (++event.work->polls >= (IsFlushed(event) ? ready_.polls_to_run() : kPollsToRunUnflushed)) {
      Want(event);
      RunForPoll(event);
    }
  } else if (!event.Ended() && ++user_event_polls_ % ready_.polls_to_run() == 0) {
    RunForPoll(event);
  }
  NoteSeen(event);
  NoteShown(event);
}

void Scheduler::EndUserEvent(Event& event, cl_int status) {
  transfers_.UserEventEnded();
  End(event, status);
  callbacks_.Deliver();
  Advance();
}

void Scheduler::AddCallback(Event& event, Event::Callback callback) {
  NoteTimingShows();
  if (event.status <= callback.status) {
    Post(event, callback);
    NoteSeen(event);
    return;
  }
  event.callbacks.push_back(callback);
  if (!event.work) return;
  ++activity_;
  watched_.emplace(event.sequence, &event);
  newly_watched_.emplace(event.sequence, &event);
}

void Scheduler::RunOrphans(const Context& context) {
  if (context.references() > 0) return;
  transfers_.RevealAll();
  if (pending_ == 0) return;
  for (const auto& queue : objects_.All<Queue>()) {
    if (queue->context.get() != &context || queue->references() > 0) continue;
    for (const auto& command : Frontier(*queue)) Want(*command);
  }
  while (RunForWait()) {
  }
}

void Scheduler::RunAll() {
  // Callbacks may go on enqueuing for ever.
  const uint64_t last = sequence_;
  while (runner_ != std::this_thread::get_id()) {
    if (runner_ != std::thread::id()) {
      ended_.wait(mutex_);
    } else if (Event* const command = ready_.TakeOldest(last)) {
      Run(*command);
    } else {
      return;
    }
  }
}

Event* Scheduler::TakeForWait() {
  Event* const command = ready_.TakeForWait();
  if (command != nullptr || !streams_.HasUnwantedPartners()) return command;
  for (const auto& [sequence, launch] : streams_.TakeUnwanted()) Want(*launch);
  return ready_.TakeForWait();
}

bool Scheduler::RunForWait() {
  Event* const command = runner_ == std::thread::id() ? TakeForWait() : nullptr;
  if (command != nullptr) Run(*command);
  return command != nullptr;
}

void Scheduler::Run(Event& command) {
  if (command.work->hang) return Hang(command);
  runner_ = std::this_thread::get_id();
  SetStatus(command, CL_RUNNING);
  callbacks_.Deliver();
  transfers_.WillRun(command);
  const cl_int status = Perform(command);
  if (status == CL_RUNNING) {
    runner_ = {};
    return Suspend(command);
  }
  // Saturates far from the end of the type, so that time never runs backwards.
  constexpr uint64_t kEndOfTime = uint64_t{1} << 62;
  command.start = Now();
  clock_ =
      std::max(clock_, std::min(kEndOfTime, clock_ + std::min(kEndOfTime, command.work->duration)));
  runner_ = {};
  End(command, status);
  callbacks_.Deliver();
}

// A status only ever falls: from CL_QUEUED to CL_COMPLETE, or below it.
void Scheduler::SetStatus(Event& event, cl_int status) {
  if (event.status == CL_QUEUED && status < CL_QUEUED) event.submitted = Now();
  event.status = std::min(event.status, status);
  if (event.callbacks.empty()) return;
  std::erase_if(event.callbacks, [&](const Event::Callback& callback) {
    if (event.status > callback.status) return false;
    Post(event, callback);
    return true;
  });
  if (!event.callbacks.empty()) return;
  watched_.erase(event.sequence);
  newly_watched_.erase(event.sequence);
}

void Scheduler::Post(Event& event, const Event::Callback& callback) {
  if (event.status <= CL_RUNNING) transfers_.Reveal(event);
  callbacks_.Post([callback, raw = event.Lend(), alive = event.shared_from_this(),
                   reached = event.status < 0 ? event.status : callback.status] {
    callback.function(raw, reached, callback.data);
  });
}

void Scheduler::End(Event& event, cl_int status) {
  Events cancelled;  // dependants join the list, in place of recursion
  Events reported;   // failures that a callback tells the host of
  const auto end_one = [&](const std::shared_ptr<Event>& ending, cl_int outcome) {
    if (outcome < 0 && !ending->callbacks.empty()) reported.push_back(ending);
    if (outcome < 0 && ending->work) StopFollowing(*ending);
    SetStatus(*ending, outcome);
    for (const auto& dependant : std::exchange(ending->dependants, {})) {
      if (dependant->Ended()) continue;
      Event::Work& work = *dependant->work;
      work.doomed |= outcome < 0;
      dependant->fails_on_purpose |= ending->fails_on_purpose;
      --UnmetLike(*ending, work);
      if (!IsUnblocked(work)) continue;
      if (work.doomed) {
        cancelled.push_back(dependant);
      } else {
        AddReady(*dependant);
      }
    }
    if (ending->work) Retire(*ending);
    WakeSleepersOf(*ending);
  };
  end_one(std::static_pointer_cast<Event>(event.shared_from_this()), status);
  for (size_t i = 0; i < cancelled.size();) {
    const std::shared_ptr<Event> next = std::move(cancelled[i++]);
    // A wait list may name an event twice.
    if (!next->Ended()) end_one(next, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  }
  for (const auto& failure : reported) NoteSeen(*failure);
  if (callbacks_.HasUndelivered()) HandOver();
  ended_.notify_all();
}

void Scheduler::Retire(Event& command) {
  if (Event* const next = streams_.Retire(command)) ready_.Add(*next);
  const std::unique_ptr<Event::Work> work = std::move(command.work);
  Queue& queue = *command.queue;
  if (command.start == 0) command.start = Now();
  command.end = clock_;
  queue.has_unseen_failure |= command.status < 0;
  queue.owes_an_error |= command.fails_on_purpose;
  queue.has_unseen_failed_barrier |= command.status < 0 && command.type == CL_COMMAND_BARRIER;
  if (queue.barrier == &command) queue.barrier = nullptr;
  if (IsFlushed(command)) --flushed_pending_;
  --pending_;
  ++activity_;
  queue.pending.erase(work->place);

  work->record.event = command.raw();
  work->record.status = command.status;
  work->record.start = std::chrono::nanoseconds(command.start);
  work->record.end = std::chrono::nanoseconds(command.end);
  journal_.Record(work->site.serial, std::move(work->record));
}

void Scheduler::DropPending() {
  std::list<std::shared_ptr<Event>> dropped;
  for (const auto& queue : objects_.All<Queue>()) dropped.splice(dropped.end(), queue->pending);
  // The edges go first, so that a long chain is not destroyed by recursion.
  for (const auto& command : dropped) {
    command->work.reset();
    command->dependants.clear();
  }
}

}  // namespace clrig::internal::sim
