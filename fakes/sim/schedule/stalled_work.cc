// The scheduler's commands that will never do their work: those that hang, or whose device is lost.

#include <algorithm>
#include <utility>

#include "fakes/sim/schedule/scheduler.h"

namespace clrig::internal::sim {

namespace {

// A longer time would overflow the clock.
constexpr std::chrono::milliseconds kForever = std::chrono::years(100);

}  // namespace

bool Scheduler::WillStopAHang() const {
  return !hung_.empty() && hung_.begin()->first < Clock::now() + (kForever / 2);
}

void Scheduler::Hang(Event& command) {
  const std::chrono::milliseconds limit = *std::exchange(command.work->hang, std::nullopt);

  hung_.emplace(Clock::now() + (limit.count() == 0 ? kForever : std::min(limit, kForever)),
                &command);
  SetStatus(command, CL_RUNNING);
  callbacks_.Deliver();
}

void Scheduler::StopOverdueHangs() {
  while (!hung_.empty() && hung_.begin()->first <= Clock::now()) {
    Event& command = *hung_.extract(hung_.begin()).mapped();
    journal_.NotePauseRanOut();
    End(command, FailOnPurpose(command));
    callbacks_.Deliver();
  }
}

cl_int Scheduler::FailOnPurpose(Event& command) {
  const cl_int status = command.work->planned_failure;
  command.fails_on_purpose = true;
  // A lost context has been told once.
  if (!command.context->lost)
    PostNotice(callbacks_, command.context, command.Subject() + " is terminated by the device");
  return status;
}

void Scheduler::TerminateLostWork() {
  Events stuck;
  for (const auto& queue : objects_.All<Queue>()) {
    if (!queue->context->lost) continue;
    for (const auto& command : queue->pending) {
      Event::Work& work = *command->work;
      work.planned_failure = CL_OUT_OF_RESOURCES;
      work.hang.reset();
      work.doomed = true;
      command->fails_on_purpose = true;
      if (work.unmet_commands == 0 && work.unmet_user_events > 0) stuck.push_back(command);
    }
  }
  std::erase_if(hung_, [&stuck](const auto& entry) {
    Event& command = *entry.second;
    if (command.context->lost) stuck.push_back(*command.work->place);
    return command.context->lost;
  });
  // In the order of their calls, whichever queues they are in.
  std::ranges::sort(stuck, {}, &Event::sequence);
  for (const auto& command : stuck) {
    if (!command->Ended()) End(*command, FailOnPurpose(*command));
  }
  ResumeSuspended();
  RunAll();
}

}  // namespace clrig::internal::sim
