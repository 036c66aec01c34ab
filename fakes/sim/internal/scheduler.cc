#include "clrig/fakes/sim/internal/scheduler.h"

#include <algorithm>
#include <utility>

namespace clrig::internal::sim {
namespace {

constexpr uint64_t kTick = 1000;  // nanoseconds

// A real queue has a depth too. Past it the oldest commands run, so memory stays flat.
constexpr size_t kMaxPending = size_t{1} << 17;

// A driver need not ever start work that was not flushed, but a test that hangs explains nothing.
constexpr unsigned kPollsToRunUnflushed = 64;

// Once the host knows of a failure, what it enqueues next is no longer cancelled by it.
void NoteSeen(const Event& event) {
  if (event.status < 0 && event.queue) event.queue->has_unseen_failure = false;
}

}  // namespace

uint64_t Scheduler::Now() { return clock_ += kTick; }

void Scheduler::AddPrerequisite(Event& command, Event& prerequisite) {
  if (prerequisite.Ended()) {
    command.work->doomed |= prerequisite.status < 0;
    return;
  }
  command.work->prerequisites.push_back(
      std::static_pointer_cast<Event>(prerequisite.shared_from_this()));
  prerequisite.dependants.push_back(&command);
  ++command.work->unmet;
}

Events Scheduler::Frontier(const Queue& queue) {
  Events frontier;
  for (auto command = queue.pending.rbegin(); command != queue.pending.rend(); ++command) {
    frontier.push_back(*command);
    if ((*command)->work->covers_queue) break;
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
    for (const auto& earlier : Frontier(queue)) AddPrerequisite(*command, *earlier);
  } else if (queue.barrier != nullptr) {
    AddPrerequisite(*command, *queue.barrier);
  }
  for (const auto& event : wait_list) AddPrerequisite(*command, *event);

  if (is_barrier) queue.barrier = command.get();
  work.place = queue.pending.insert(queue.pending.end(), command);
  ++pending_;
  ++activity_;
  if (work.unmet > 0) return;
  if (work.doomed) {
    End(*command, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  } else {
    ready_.Add(*command);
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
    SetStatus(**first, CL_SUBMITTED);
  }
  queue.flushed_through = sequence_;
}

void Scheduler::Want(Event& event) {
  if (!event.work || event.work->wanted) return;
  std::vector<Event*> stack = {&event};
  while (!stack.empty()) {
    Event& next = *stack.back();
    stack.pop_back();
    if (!next.work || std::exchange(next.work->wanted, true)) continue;
    ready_.Promote(next);
    for (const auto& prerequisite : next.work->prerequisites) stack.push_back(prerequisite.get());
  }
}

bool Scheduler::WantWatched() {
  bool any = false;
  for (const auto& [sequence, command] : watched_) {
    any |= !command->work->wanted;
    Want(*command);
  }
  return any;
}

void Scheduler::RequireMayBlock() const {
  Require(runner_ != std::this_thread::get_id(), CL_INVALID_OPERATION,
          "a kernel cannot make a blocking call");
}

void Scheduler::Wait(const Events& events) {
  RequireMayBlock();
  for (const auto& event : events) {
    if (event->queue) Flush(*event->queue);
    Want(*event);
  }
  callbacks_.Deliver();
  for (const auto& event : events) {
    while (!event->Ended()) {
      if (RunForWait()) continue;
      // A user event is in the way. A callback of other work may set it, or else another thread.
      if (runner_ == std::thread::id() && WantWatched()) continue;
      WakeBackground();
      ended_.wait(mutex_);
    }
  }
  for (const auto& event : events) NoteSeen(*event);
  Advance();
}

void Scheduler::Finish(Queue& queue) {
  Wait(Frontier(queue));
  queue.has_unseen_failure = false;
}

void Scheduler::Poll(Event& event) {
  if (event.work &&
      ++event.work->polls >= (IsFlushed(event) ? ready_.polls_to_run() : kPollsToRunUnflushed)) {
    Want(event);
    while (!event.Ended() && RunForWait()) {
    }
    Advance();
  }
  NoteSeen(event);
}

void Scheduler::EndUserEvent(Event& event, cl_int status) {
  End(event, status);
  callbacks_.Deliver();
  Advance();
}

void Scheduler::AddCallback(Event& event, Event::Callback callback) {
  event.callbacks.push_back(callback);
  if (event.work) watched_.emplace(event.sequence, &event);
  SetStatus(event, event.status);
}

void Scheduler::RunOrphans(const Context& context) {
  if (context.references() > 0 || pending_ == 0) return;
  for (const auto& queue : objects_.All<Queue>()) {
    if (queue->context.get() != &context || queue->references() > 0) continue;
    for (const auto& command : Frontier(*queue)) Want(*command);
  }
  while (RunForWait()) {
  }
}

void Scheduler::RunAll() {
  while (runner_ != std::this_thread::get_id()) {
    if (runner_ != std::thread::id()) {
      ended_.wait(mutex_);
    } else if (Event* const command = ready_.TakeOldest()) {
      Run(*command);
    } else {
      return;
    }
  }
}

bool Scheduler::RunForWait() {
  Event* const command = runner_ == std::thread::id() ? ready_.TakeForWait() : nullptr;
  if (command != nullptr) Run(*command);
  return command != nullptr;
}

void Scheduler::Run(Event& command) {
  runner_ = std::this_thread::get_id();
  SetStatus(command, CL_RUNNING);
  callbacks_.Deliver();
  const cl_int status = Perform(command);
  // Saturates far from the end of the type, so that time never runs backwards.
  constexpr uint64_t kEndOfTime = uint64_t{1} << 62;
  command.start = Now();
  clock_ =
      std::max(clock_, std::min(kEndOfTime, clock_ + std::min(kEndOfTime, command.work->duration)));
  runner_ = {};
  End(command, status);
  callbacks_.Deliver();
}

cl_int Scheduler::Perform(Event& command) {
  const Event::Work& work = *command.work;
  if (!work.action) return CL_COMPLETE;
  std::exception_ptr exception;
  if (work.runs_host_code) {
    exception = RunUnlocked(mutex_, work.action);
  } else {
    try {
      work.action();
    } catch (...) {
      exception = std::current_exception();
    }
  }
  if (!exception) return CL_COMPLETE;

  const std::string subject =
      work.record.kernel.empty() ? command.function : "kernel \"" + work.record.kernel + "\"";
  const std::string message = subject + " failed: " + MessageOf(exception);
  journal_.Fail(message);
  if (const auto& context = command.context; context->notify != nullptr) {
    callbacks_.Post(
        [context, message] { context->notify(message.c_str(), nullptr, 0, context->notify_data); });
  }
  return CL_OUT_OF_RESOURCES;
}

// A status only ever falls: from CL_QUEUED to CL_COMPLETE, or below it.
void Scheduler::SetStatus(Event& event, cl_int status) {
  if (event.status == CL_QUEUED && status < CL_QUEUED) event.submitted = Now();
  event.status = std::min(event.status, status);
  std::erase_if(event.callbacks, [&](const Event::Callback& callback) {
    if (event.status > callback.status) return false;
    callbacks_.Post([callback, raw = event.Lend(), alive = event.shared_from_this(),
                     reached = event.status < 0 ? event.status : callback.status] {
      callback.function(raw, reached, callback.data);
    });
    return true;
  });
}

void Scheduler::End(Event& event, cl_int status) {
  // Cancelled dependants join the list, in place of recursion.
  Events cancelled;
  std::shared_ptr<Event> next = std::static_pointer_cast<Event>(event.shared_from_this());
  for (size_t i = 0;; next = std::move(cancelled[i++])) {
    SetStatus(*next, status);
    for (Event* const dependant : std::exchange(next->dependants, {})) {
      Event::Work& work = *dependant->work;
      work.doomed |= status < 0;
      if (--work.unmet > 0) continue;
      if (work.doomed) {
        cancelled.push_back(*work.place);
      } else {
        ready_.Add(*dependant);
      }
    }
    if (next->work) Retire(*next);
    if (i == cancelled.size()) break;
    status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  }
  ended_.notify_all();
}

void Scheduler::Retire(Event& command) {
  const std::unique_ptr<Event::Work> work = std::move(command.work);
  Queue& queue = *command.queue;
  if (command.start == 0) command.start = Now();
  command.end = clock_;
  queue.has_unseen_failure |= command.status < 0;
  if (queue.barrier == &command) queue.barrier = nullptr;
  if (IsFlushed(command)) --flushed_pending_;
  --pending_;
  ++activity_;
  watched_.erase(command.sequence);
  queue.pending.erase(work->place);

  work->record.event = command.raw();
  work->record.status = command.status;
  work->record.start = std::chrono::nanoseconds(command.start);
  work->record.end = std::chrono::nanoseconds(command.end);
  journal_.Record(std::move(work->record));
}

void Scheduler::DropPending() {
  std::list<std::shared_ptr<Event>> dropped;
  for (const auto& queue : objects_.All<Queue>()) dropped.splice(dropped.end(), queue->pending);
  // The edges go first, so that a long chain is not destroyed by recursion.
  for (const auto& command : dropped) command->work.reset();
}

}  // namespace clrig::internal::sim
