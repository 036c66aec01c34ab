// Events.

#include "fakes/sim/api/driver.h"

namespace clrig::internal::sim {

cl_event Driver::clCreateUserEvent(cl_context context, cl_int* /*errcode_ret*/) {
  const auto event = std::make_shared<Event>();
  event->context = objects.Get<Context>(context);
  return objects.Publish(event);
}

cl_int Driver::clSetUserEventStatus(cl_event raw, cl_int status) {
  const auto event = objects.Get<Event>(raw);
  Require(event->type == CL_COMMAND_USER, CL_INVALID_EVENT, "it is not a user event");
  Require(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status must be CL_COMPLETE or negative");
  Require(!event->Ended(), CL_INVALID_OPERATION, "the status has been set before");
  scheduler.EndUserEvent(*event, status);
  return CL_SUCCESS;
}

cl_int Driver::clRetainEvent(cl_event event) { return objects.Retain<Event>(event); }

cl_int Driver::clReleaseEvent(cl_event event) { return objects.Release<Event>(event); }

cl_int Driver::clWaitForEvents(cl_uint count, const cl_event* list) {
  Require(count > 0 && list != nullptr, CL_INVALID_VALUE, "there is no event to wait for");
  Events events;
  for (cl_event raw : std::span(list, count)) {
    events.push_back(objects.Get<Event>(raw));
    Require(events.back()->context == events.front()->context, CL_INVALID_CONTEXT,
            "the events belong to different contexts");
  }
  scheduler.Wait(events);
  for (const auto& event : events) event->RequireSuccess();
  return CL_SUCCESS;
}

cl_int Driver::clSetEventCallback(cl_event raw, cl_int status, raw::EventCallback notify,
                                  void* user_data) {
  const auto event = objects.Get<Event>(raw);
  Require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
  Require(status == CL_SUBMITTED || status == CL_RUNNING || status == CL_COMPLETE, CL_INVALID_VALUE,
          "the status must be CL_SUBMITTED, CL_RUNNING or CL_COMPLETE");
  scheduler.AddCallback(*event, {status, notify, user_data});
  return CL_SUCCESS;
}

cl_int Driver::clGetEventInfo(cl_event raw, cl_event_info parameter, size_t size, void* value,
                              size_t* size_ret) {
  const auto event = objects.Get<Event>(raw);
  const Reply reply{size, value, size_ret};
  switch (parameter) {
    case CL_EVENT_COMMAND_QUEUE:
      return reply.Value<cl_command_queue>(event->queue ? event->queue->Lend() : nullptr);
    case CL_EVENT_CONTEXT:
      return reply.Value<cl_context>(event->context->Lend());
    case CL_EVENT_COMMAND_TYPE:
      return reply.Value<cl_command_type>(event->type);
    case CL_EVENT_REFERENCE_COUNT:
      return reply.Value<cl_uint>(event->references());
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      if (value != nullptr) scheduler.Poll(*event);
      return reply.Value<cl_int>(event->status);
    default:
      RefuseQuery(parameter);
  }
}

cl_int Driver::clGetEventProfilingInfo(cl_event raw, cl_profiling_info parameter, size_t size,
                                       void* value, size_t* size_ret) {
  const auto event = objects.Get<Event>(raw);
  if (parameter < CL_PROFILING_COMMAND_QUEUED || parameter > CL_PROFILING_COMMAND_COMPLETE)
    RefuseQuery(parameter);
  Require(event->profiled, CL_PROFILING_INFO_NOT_AVAILABLE,
          "the event does not come from a queue with CL_QUEUE_PROFILING_ENABLE");
  // A host may poll with this call too.
  if (!event->Ended()) scheduler.Poll(*event);
  Require(event->status == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE,
          "the command is not complete");
  journal.NoteOfRun(ChoiceKind::kVisible);
  scheduler.transfers().Reveal(*event);
  const std::array times = {event->queued, event->submitted, event->start, event->end, event->end};
  return Reply{size, value, size_ret}.Value<cl_ulong>(
      times.at(parameter - CL_PROFILING_COMMAND_QUEUED));
}

}  // namespace clrig::internal::sim
