// Events, waits, and the commands that only order others. Rule: profiling-too-early.

#include <cstring>
#include <utility>

#include "clrig/fakes/check/internal/callbacks.h"
#include "clrig/fakes/check/internal/flushes.h"
#include "clrig/fakes/check/internal/monitor.h"
#include "clrig/fakes/check/internal/new_command.h"

namespace clrig::internal::check {
namespace {

template <class Forward>
cl_int Block(Model& model, std::unique_lock<std::mutex>& lock, Commands commands,
             bool is_understood, const Forward& forward) {
  Wait wait(model, std::move(commands));
  lock.unlock();
  const cl_int code = forward();
  lock.lock();
  wait.End(code);
  if (!is_understood && HasWaited(code)) model.LoseOrder();
  return code;
}

// Unlocks.
void Poll(Model& model, std::unique_lock<std::mutex>& lock, const CommandPtr& command, bool ended) {
  const std::shared_ptr<Queue> stuck = CheckFlushesForPoll(command, ended, model.reporter);
  model.deadlocks.Polled(command);
  if (ended) model.Polled(command);
  if (!stuck || stuck->references == 0) return;
  lock.unlock();
  model.table.clFlush(static_cast<cl_command_queue>(const_cast<void*>(stuck->handle)));
}

// Asking again until the times are there is a legal way to poll. So is doing without them, which a
// program that succeeds may have done.
void CheckProfiling(Model& model, Command& command, cl_profiling_info parameter, cl_int code) {
  auto& early = command.early_profiling;
  if (code == CL_SUCCESS && early && early->parameter == parameter) {
    for (const Ticket ticket : early->tickets) model.reporter.Add(ticket, -1);
    early.reset();
  }
  const bool is_profiled =
      command.queue && (command.queue->properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  if (code != CL_PROFILING_INFO_NOT_AVAILABLE || !is_profiled) return;
  // Otherwise the command has failed.
  CallOutcome::NoteExplained();
  if (command.IsKnownComplete() || early) return;
  const Site site = report::CallScope::Current();
  const auto report = [&](Severity severity, Due due) {
    return model.reporter.Report(
        {Rule::kProfilingTooEarly, severity, site.stack.id(), command.site.stack.id(), due},
        [&](Finding& finding) {
          finding.message = "the times of " + command.Name() +
                            " are read before it is complete, so the query fails";
          finding.calls = {site.As("read by"), command.As("enqueued by")};
          finding.fix = "wait for the event first, with clWaitForEvents or clFinish";
        });
  };
  early = {
      parameter,
      {report(Severity::kError, Due::kAtFailedEnd), report(Severity::kWarning, Due::kAtCleanEnd)}};
}

}  // namespace

cl_event Monitor::clCreateUserEvent(cl_context context, cl_int* errcode_ret) {
  cl_event raw = target().clCreateUserEvent(context, errcode_ret);
  if (raw == nullptr) return raw;
  const auto event = std::make_shared<Event>(Type::kEvent, "user event");
  event->command = std::make_shared<Command>();
  event->command->kind = Command::Kind::kUserEvent;
  event->command->site = report::CallScope::Current();
  event->command->user_event = event;
  const std::lock_guard lock(model_->mutex);
  model_->lifetimes.Add(raw, event, model_->lifetimes.Share<Context>(context, Type::kContext));
  model_->order.Add(event->command, {});
  return raw;
}

cl_int Monitor::clSetUserEventStatus(cl_event event, cl_int status) {
  {
    const std::lock_guard lock(model_->mutex);
    const CommandPtr command = model_->CommandOf(event);
    if (command && command->kind == Command::Kind::kUserEvent && status <= CL_COMPLETE) {
      model_->deadlocks.NoteSet(*command);
      model_->order.SetUserEvent(*command, status == CL_COMPLETE);
    }
  }
  return target().clSetUserEventStatus(event, status);
}

cl_int Monitor::clSetEventCallback(cl_event event, cl_int status, raw::EventCallback notify,
                                   void* user_data) {
  return SetEventCallback(model_, event, status, notify, user_data);
}

cl_int Monitor::clGetEventInfo(cl_event event, cl_event_info parameter, size_t size, void* value,
                               size_t* size_ret) {
  const cl_int code = target().clGetEventInfo(event, parameter, size, value, size_ret);
  if (code != CL_SUCCESS || parameter != CL_EVENT_COMMAND_EXECUTION_STATUS || value == nullptr)
    return code;
  cl_int status = CL_QUEUED;
  std::memcpy(&status, value, sizeof(status));
  std::unique_lock lock(model_->mutex);
  const CommandPtr command = model_->CommandOf(event);
  if (!command) {
    if (status <= CL_COMPLETE) model_->LoseOrder();
  } else if (status < 0) {
    model_->FinishFailed({command});
  } else {
    Poll(*model_, lock, command, status == CL_COMPLETE);
  }
  return code;
}

cl_int Monitor::clGetEventProfilingInfo(cl_event event, cl_profiling_info parameter, size_t size,
                                        void* value, size_t* size_ret) {
  const cl_int code = target().clGetEventProfilingInfo(event, parameter, size, value, size_ret);
  std::unique_lock lock(model_->mutex);
  const CommandPtr command = model_->CommandOf(event);
  if (!command) return code;
  CheckProfiling(*model_, *command, parameter, code);
  // Some drivers give the earlier times before the command has ended.
  Poll(*model_, lock, command,
       code == CL_SUCCESS && (model_->facts.simulated() || parameter >= CL_PROFILING_COMMAND_END));
  return code;
}

cl_int Monitor::clWaitForEvents(cl_uint count, const cl_event* list) {
  std::unique_lock lock(model_->mutex);
  Commands commands = model_->CommandsOf(count, list);
  const bool is_understood = commands.size() == count;
  return Block(*model_, lock, std::move(commands), is_understood,
               [&] { return target().clWaitForEvents(count, list); });
}

cl_int Monitor::clFlush(cl_command_queue raw) {
  {
    const std::lock_guard lock(model_->mutex);
    if (Object* const queue = model_->lifetimes.Find(raw, Type::kQueue))
      Flush(static_cast<Queue&>(*queue));
  }
  return target().clFlush(raw);
}

cl_int Monitor::clFinish(cl_command_queue raw) {
  std::unique_lock lock(model_->mutex);
  const auto queue = model_->lifetimes.Share<Queue>(raw, Type::kQueue);
  if (queue) ++queue->calls;
  return Block(*model_, lock, queue ? queue->frontier : Commands(), queue != nullptr,
               [&] { return target().clFinish(raw); });
}

cl_int Monitor::clSetCommandQueueProperty(cl_command_queue raw,
                                          cl_command_queue_properties properties, cl_bool enable,
                                          cl_command_queue_properties* old_properties) {
  const cl_int code = target().clSetCommandQueueProperty(raw, properties, enable, old_properties);
  const std::lock_guard lock(model_->mutex);
  const auto queue = model_->lifetimes.Share<Queue>(raw, Type::kQueue);
  if (code != CL_SUCCESS || !queue) return code;
  const cl_command_queue_properties before = queue->properties;
  queue->properties = enable != CL_FALSE ? before | properties : before & ~properties;
  if (((before ^ queue->properties) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0) return code;
  // A change of order waits for what was enqueued under the old one.
  model_->has_rival_queues = true;
  model_->order.Finish(queue->frontier, /*certain=*/false);
  return code;
}

cl_int Monitor::clEnqueueMarker(cl_command_queue queue, cl_event* event) {
  return NewCommand(*model_, queue, {0, nullptr, event}, CL_FALSE, Command::Kind::kMarker)
      .Submit([] {}, [&] { return target().clEnqueueMarker(queue, event); });
}

cl_int Monitor::clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waits,
                                            const cl_event* wait_list, cl_event* event) {
  return NewCommand(*model_, queue, {waits, wait_list, event}, CL_FALSE, Command::Kind::kMarker)
      .Submit([] {},
              [&] { return target().clEnqueueMarkerWithWaitList(queue, waits, wait_list, event); });
}

cl_int Monitor::clEnqueueBarrier(cl_command_queue queue) {
  return NewCommand(*model_, queue, {}, CL_FALSE, Command::Kind::kBarrier)
      .Submit([] {}, [&] { return target().clEnqueueBarrier(queue); });
}

cl_int Monitor::clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint waits,
                                             const cl_event* wait_list, cl_event* event) {
  return NewCommand(*model_, queue, {waits, wait_list, event}, CL_FALSE, Command::Kind::kBarrier)
      .Submit(
          [] {},
          [&] { return target().clEnqueueBarrierWithWaitList(queue, waits, wait_list, event); });
}

cl_int Monitor::clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count,
                                       const cl_event* list) {
  return NewCommand(*model_, queue, {count, list, nullptr}, CL_FALSE, Command::Kind::kBarrier)
      .Submit([] {}, [&] { return target().clEnqueueWaitForEvents(queue, count, list); });
}

}  // namespace clrig::internal::check
