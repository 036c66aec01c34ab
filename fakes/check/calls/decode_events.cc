// Events, waits, and the commands that only order others.

#include <cstring>
#include <utility>

#include "clrig/fakes/base/mutex.h"
#include "fakes/check/calls/call_decoder.h"
#include "fakes/check/calls/new_command.h"
#include "fakes/check/rules/callbacks.h"
#include "fakes/check/rules/flushes.h"

namespace clrig::internal::check {
namespace {

template <class Forward>
cl_int Block(CheckerState& state, Commands commands, bool is_understood, const Forward& forward)
    CLRIG_REQUIRES(state.mutex) {
  Wait wait(state, std::move(commands));
  const cl_int code = WithoutLock(state.mutex, forward);
  wait.End(code);
  if (!is_understood && HasWaited(code)) state.LoseOrder();
  return code;
}

void Poll(CheckerState& state, const CommandPtr& command, bool ended) CLRIG_REQUIRES(state.mutex) {
  const std::shared_ptr<Queue> stuck = CheckFlushesForPoll(command, ended, state.reporter);
  state.deadlocks.Polled(command);
  if (ended) state.Polled(command);
  if (!stuck || stuck->references == 0) return;
  const Unlock unlock(state.mutex);
  state.table.clFlush(static_cast<cl_command_queue>(const_cast<void*>(stuck->handle)));
}

}  // namespace

cl_event CallDecoder::clCreateUserEvent(cl_context context, cl_int* errcode_ret) {
  cl_event raw = target().clCreateUserEvent(context, errcode_ret);
  if (raw == nullptr) return raw;
  const auto event = std::make_shared<Event>(Type::kEvent, "user event");
  event->command = std::make_shared<Command>();
  event->command->kind = Command::Kind::kUserEvent;
  event->command->site = report::CallScope::Current();
  event->command->user_event = event;
  const Lock lock(state_->mutex);
  state_->lifetimes.Add(raw, event, state_->lifetimes.Share<Context>(context, Type::kContext));
  state_->order.Add(event->command, {});
  return raw;
}

cl_int CallDecoder::clSetUserEventStatus(cl_event event, cl_int status) {
  {
    const Lock lock(state_->mutex);
    const CommandPtr command = state_->CommandOf(event);
    if (command && command->kind == Command::Kind::kUserEvent && status <= CL_COMPLETE) {
      state_->deadlocks.NoteSet(*command);
      state_->order.SetUserEvent(*command, status == CL_COMPLETE);
    }
  }
  return target().clSetUserEventStatus(event, status);
}

cl_int CallDecoder::clSetEventCallback(cl_event event, cl_int status, raw::EventCallback notify,
                                       void* user_data) {
  return SetEventCallback(state_, event, status, notify, user_data);
}

cl_int CallDecoder::clGetEventInfo(cl_event event, cl_event_info parameter, size_t size,
                                   void* value, size_t* size_ret) {
  const cl_int code = target().clGetEventInfo(event, parameter, size, value, size_ret);
  if (code != CL_SUCCESS || parameter != CL_EVENT_COMMAND_EXECUTION_STATUS || value == nullptr)
    return code;
  cl_int status = CL_QUEUED;
  std::memcpy(&status, value, sizeof(status));
  const Lock lock(state_->mutex);
  const CommandPtr command = state_->CommandOf(event);
  if (!command) {
    if (status <= CL_COMPLETE) state_->LoseOrder();
  } else if (status < 0) {
    state_->FinishFailed({command});
  } else {
    Poll(*state_, command, status == CL_COMPLETE);
  }
  return code;
}

cl_int CallDecoder::clGetEventProfilingInfo(cl_event event, cl_profiling_info parameter,
                                            size_t size, void* value, size_t* size_ret) {
  const cl_int code = target().clGetEventProfilingInfo(event, parameter, size, value, size_ret);
  const Lock lock(state_->mutex);
  const CommandPtr command = state_->CommandOf(event);
  if (!command) return code;
  state_->TimeAsked(*command, parameter, code);
  // Some drivers give the earlier times before the command has ended.
  Poll(*state_, command,
       code == CL_SUCCESS && (state_->facts.simulated() || parameter >= CL_PROFILING_COMMAND_END));
  return code;
}

cl_int CallDecoder::clWaitForEvents(cl_uint count, const cl_event* list) {
  const Lock lock(state_->mutex);
  Commands commands = state_->CommandsOf(count, list);
  const bool is_understood = commands.size() == count;
  return Block(*state_, std::move(commands), is_understood,
               [&] { return target().clWaitForEvents(count, list); });
}

cl_int CallDecoder::clFlush(cl_command_queue raw) {
  {
    const Lock lock(state_->mutex);
    if (Object* const queue = state_->lifetimes.Find(raw, Type::kQueue))
      Flush(static_cast<Queue&>(*queue));
  }
  return target().clFlush(raw);
}

cl_int CallDecoder::clFinish(cl_command_queue raw) {
  const Lock lock(state_->mutex);
  const auto queue = state_->lifetimes.Share<Queue>(raw, Type::kQueue);
  if (queue) ++queue->calls;
  return Block(*state_, queue ? queue->frontier : Commands(), queue != nullptr,
               [&] { return target().clFinish(raw); });
}

cl_int CallDecoder::clSetCommandQueueProperty(cl_command_queue raw,
                                              cl_command_queue_properties properties,
                                              cl_bool enable,
                                              cl_command_queue_properties* old_properties) {
  const cl_int code = target().clSetCommandQueueProperty(raw, properties, enable, old_properties);
  const Lock lock(state_->mutex);
  const auto queue = state_->lifetimes.Share<Queue>(raw, Type::kQueue);
  if (code != CL_SUCCESS || !queue) return code;
  const cl_command_queue_properties before = queue->properties;
  queue->properties = enable != CL_FALSE ? before | properties : before & ~properties;
  if (((before ^ queue->properties) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0) return code;
  // A change of order waits for what was enqueued under the old one.
  state_->has_rival_queues = true;
  state_->order.Finish(queue->frontier, /*certain=*/false);
  return code;
}

cl_int CallDecoder::clEnqueueMarker(cl_command_queue queue, cl_event* event) {
  return NewCommand(*state_, queue, {0, nullptr, event}, CL_FALSE, Command::Kind::kMarker)
      .Submit([] {}, [&] { return target().clEnqueueMarker(queue, event); });
}

cl_int CallDecoder::clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waits,
                                                const cl_event* wait_list, cl_event* event) {
  return NewCommand(*state_, queue, {waits, wait_list, event}, CL_FALSE, Command::Kind::kMarker)
      .Submit([] {},
              [&] { return target().clEnqueueMarkerWithWaitList(queue, waits, wait_list, event); });
}

cl_int CallDecoder::clEnqueueBarrier(cl_command_queue queue) {
  return NewCommand(*state_, queue, {}, CL_FALSE, Command::Kind::kBarrier)
      .Submit([] {}, [&] { return target().clEnqueueBarrier(queue); });
}

cl_int CallDecoder::clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint waits,
                                                 const cl_event* wait_list, cl_event* event) {
  return NewCommand(*state_, queue, {waits, wait_list, event}, CL_FALSE, Command::Kind::kBarrier)
      .Submit(
          [] {},
          [&] { return target().clEnqueueBarrierWithWaitList(queue, waits, wait_list, event); });
}

cl_int CallDecoder::clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count,
                                           const cl_event* list) {
  return NewCommand(*state_, queue, {count, list, nullptr}, CL_FALSE, Command::Kind::kBarrier)
      .Submit([] {}, [&] { return target().clEnqueueWaitForEvents(queue, count, list); });
}

}  // namespace clrig::internal::check
