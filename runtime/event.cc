#include "clrig/runtime/event.h"

#include <string>
#include <utility>

#include "clrig/runtime/internal/callbacks.h"

namespace clrig {
namespace {

using EventCallbacks = internal::Callbacks<cl_int>;

void CL_CALLBACK RunCallback(cl_event /*event*/, cl_int status, void* key) {
  EventCallbacks::RunOnce(key, status);
}

std::string DescribeFailedWait(std::span<const Event> events, cl_int code) {
  std::string text = internal::Count(events.size(), "event");
  if (code != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) return text;
  internal::Quietly([&] {
    for (size_t i = 0; i < events.size(); ++i) {
      const cl_int status = events[i].Status();
      if (status >= 0) continue;
      text = (events.size() == 1 ? "the event" : "event " + std::to_string(i)) + " ended with " +
             ErrorName(status);
      return;
    }
  });
  return text;
}

void SetStatus(const UserEvent& event, cl_int status) {
  internal::Check(event.api().clSetUserEventStatus(event.get(), status), "clSetUserEventStatus",
                  [&] {
                    return "setting a user event to " +
                           (status == CL_COMPLETE ? "CL_COMPLETE" : ErrorName(status));
                  });
}

}  // namespace

void Event::Wait() const { WaitAll({this, 1}); }

std::chrono::nanoseconds Event::Duration() const {
  const cl_ulong start = ProfilingInfo<CL_PROFILING_COMMAND_START>();
  return std::chrono::nanoseconds(ProfilingInfo<CL_PROFILING_COMMAND_END>() - start);
}

std::future<void> Event::OnStatus(cl_int status, std::function<void(cl_int)> callback) const {
  return EventCallbacks::AddOnce(std::move(callback), [&](void* key) {
    internal::Check(api().clSetEventCallback(get(), status, &RunCallback, key),
                    "clSetEventCallback",
                    [&] { return "a callback for status " + std::to_string(status); });
  });
}

UserEvent::UserEvent(const Context& context)
    : Event(context.api(),
            internal::Create(
                "clCreateUserEvent", "a user event",
                [&](cl_int* code) { return context.api().clCreateUserEvent(context.get(), code); }),
            Ownership::kAdopt) {}

void UserEvent::Complete() const { SetStatus(*this, CL_COMPLETE); }

void UserEvent::Fail(cl_int code) const {
  if (code >= 0) {
    throw Error("clSetUserEventStatus", CL_INVALID_VALUE,
                "a failure needs a negative code, not " + std::to_string(code));
  }
  SetStatus(*this, code);
}

void WaitAll(std::span<const Event> events) {
  if (events.empty()) return;
  WaitList list;
  for (const Event& event : events) list.Add(event);
  const cl_int code = events.front().api().clWaitForEvents(list.size(), list.data());
  internal::Check(code, "clWaitForEvents", [&] { return DescribeFailedWait(events, code); });
}

}  // namespace clrig
