#include "fakes/trace/internal/process_layout.h"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <utility>

#include "clrig/fakes/report/places.h"
#include "clrig/runtime/error_codes.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/trace/internal/estimate.h"

namespace clrig::internal::trace {
namespace {

using Kind = Slice::Kind;
using Look = Slice::Look;

// A blocking call returns an error if its command fails.
bool HasCommand(const Call& call) {
  return call.began.info().Enqueues() && call.began.queue != 0 &&
         (call.ran || !call.returned || call.Succeeded());
}

bool SawAnEnd(const Call& call) {
  return call.began.function == Function::clGetEventInfo && call.Succeeded() &&
         call.returned->event_status <= 0;
}

Kind KindOfCall(const Call& call) {
  const CallRole role = call.began.info().role;
  if (call.began.blocking || role == CallRole::kFinish || role == CallRole::kWait)
    return Kind::kWait;
  const bool matters = call.began.info().Enqueues() || role == CallRole::kFlush ||
                       call.began.function == Function::clSetUserEventStatus;
  return matters || SawAnEnd(call) ? Kind::kEnqueue : Kind::kCall;
}

std::string ShortName(const CallInfo& call) {
  return call.name + std::string_view(call.Enqueues() ? "clEnqueue" : "cl").size();
}

// "write", "copy image to buffer", "SVM map"
std::string CommandName(const Began& call) {
  if (!call.kernel.empty()) return call.kernel;
  if (call.info().role == CallRole::kMarker) return "marker";
  if (call.info().role == CallRole::kBarrier) return "barrier";
  std::string name = ShortName(call.info());
  std::string words = name.starts_with("SVM") ? "SVM" : "";
  name = name.substr(words.size(), name.find("MemObject") - words.size());
  if (name.ends_with("Buffer") && !name.ends_with("ToBuffer")) name.erase(name.rfind('B'));
  for (const char letter : name) {
    const auto lower = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (lower != letter && !words.empty()) words += ' ';
    words += lower;
  }
  return words;
}

std::string StatusText(cl_int status) {
  if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    return "never ran: cancelled by an earlier failure";
  return status < 0 ? "failed: " + ErrorName(status) : "complete";
}

void SetOutcome(Slice& slice, cl_int status) {
  slice.look = status < 0 ? Look::kFailed : Look::kDone;
  slice.status = StatusText(status);
}

}  // namespace

ProcessLayout::ProcessLayout(const ProcessLog& log, Timeline& timeline)
    : log_(log), timeline_(timeline) {
  for (const Call& call : log.calls) {
    end_ = std::max({end_, call.began.time, call.returned ? call.returned->time : 0,
                     call.ran ? call.ran->end : 0});
  }
  end_ += 1000;
  AddLanes();
  const size_t first_arrow = timeline.arrows.size();
  for (const Call& call : log.calls) {
    const size_t slice = AddCall(call);
    if (HasCommand(call)) {
      const size_t command = AddCommand(call, slice);
      Order(call, command);
    } else if (call.began.function == Function::clCreateUserEvent && call.Succeeded()) {
      AddUserEvent(call, slice);
    } else if (call.began.function == Function::clSetUserEventStatus && call.Succeeded()) {
      SetUserEvent(call, slice);
    }
    AddHostWaits(call, slice);
  }
  // A user event that is never set lasts to the end only if something waits for it.
  for (const Arrow& arrow : std::span(timeline.arrows).subspan(first_arrow)) {
    Slice& from = timeline.slices[arrow.from];
    if (from.lane == user_event_lane_ && from.look == Look::kUnfinished) from.end = end_;
  }
  if (log.omitted > 0) AddGap();
  if (!log.opening.virtual_time) {
    EstimateTimes(std::span(timeline.arrows).subspan(first_arrow), timeline.slices, unfinished_);
  }
  timeline.end = std::max(timeline.end, end_);
}

void ProcessLayout::AddLanes() {
  std::map<uint32_t, bool> out_of_order;
  bool has_user_events = false;
  for (const Call& call : log_.calls) {
    thread_lanes_.try_emplace(call.began.thread);
    has_user_events |= call.began.function == Function::clCreateUserEvent && call.Succeeded();
    if (!HasCommand(call)) continue;
    out_of_order[call.began.queue] |= call.began.out_of_order;
    if (!call.measured) continue;
    // A command is queued during its call, so the greatest difference is the closest.
    const auto offset = static_cast<int64_t>(call.began.time - call.measured->queued);
    std::optional<int64_t>& known = queues_[call.began.queue].clock_offset;
    known = std::max(known.value_or(offset), offset);
  }
  const auto add = [this](std::string name, std::string note, bool host) {
    timeline_.lanes.push_back(
        {timeline_.processes.size() - 1, std::move(name), std::move(note), host});
    return timeline_.lanes.size() - 1;
  };
  for (auto& [thread, lane] : thread_lanes_)
    lane = add("host", thread_lanes_.size() > 1 ? "thread " + std::to_string(thread) : "", true);
  if (has_user_events) user_event_lane_ = add("user events", "", false);
  for (const auto& [queue, unordered] : out_of_order) {
    queues_[queue].lane =
        add("queue " + std::to_string(queue), unordered ? "out of order" : "in order", false);
  }
}

void ProcessLayout::AddGap() {
  const auto after = std::ranges::find_if(
      log_.calls, [](const Call& call) { return call.began.number > kCallsKeptAtEachEnd; });
  if (after == log_.calls.begin() || after == log_.calls.end()) return;
  const Call& before = *std::prev(after);
  Add({.lane = thread_lanes_.begin()->second,
       .begin = before.returned ? before.returned->time : before.began.time,
       .end = after->began.time,
       .kind = Kind::kGap,
       .name = Count(log_.omitted, "call") + " left out"});
}

size_t ProcessLayout::AddCall(const Call& call) {
  const Began& began = call.began;
  Slice slice{.lane = thread_lanes_.at(began.thread),
              .begin = began.time,
              .end = end_,
              .kind = KindOfCall(call),
              .look = Look::kUnfinished,
              .name = ShortName(began.info()),
              .detail = began.kernel.empty() ? "" : "kernel " + Quoted(began.kernel),
              .function = began.info().name,
              .status = log_.broke_off ? "not logged" : "never returned",
              .site = SiteOf(began)};
  for (const std::string& part :
       {began.detail, began.queue == 0 ? "" : "queue " + std::to_string(began.queue)}) {
    if (!part.empty()) slice.detail += (slice.detail.empty() ? "" : ", ") + part;
  }
  if (call.returned) {
    slice.end = call.returned->time;
    slice.look = call.Succeeded() ? Look::kDone : Look::kFailed;
    slice.status = ErrorName(call.returned->result);
  }
  return calls_[began.serial] = Add(std::move(slice));
}

size_t ProcessLayout::AddCommand(const Call& call, size_t call_slice) {
  const Began& began = call.began;
  const Queue& queue = queues_.at(began.queue);
  const bool certain = log_.opening.virtual_time && !log_.broke_off;
  Slice slice{.lane = queue.lane,
              .begin = began.time,
              .kind = began.info().role == CallRole::kMemory ? Kind::kMemory : Kind::kOrder,
              .look = Look::kUnfinished,
              .name = CommandName(began),
              .detail = began.detail,
              .function = began.info().name,
              .status = certain ? "never ran: it had not ended when the run did" : kNotSeenToEnd,
              .site = SiteOf(began)};
  if (began.info().role == CallRole::kLaunch) slice.kind = Kind::kKernel;
  if (call.ran) {
    slice.begin = call.ran->start;
    slice.end = call.ran->end;
    SetOutcome(slice, call.ran->status);
  } else if (call.measured) {
    const auto offset = static_cast<uint64_t>(*queue.clock_offset);
    slice.begin = std::min(call.measured->start + offset, end_ - Slice::kShortest);
    slice.end = std::min(call.measured->end + offset, end_);
    SetOutcome(slice, CL_COMPLETE);
  } else {
    unfinished_.push_back(timeline_.slices.size());
  }
  ++timeline_.commands;
  const size_t command = events_[began.serial] = Add(std::move(slice));
  timeline_.arrows.push_back({call_slice, command, Arrow::Kind::kEnqueues});
  return command;
}

void ProcessLayout::AddUserEvent(const Call& call, size_t call_slice) {
  const size_t event = events_[call.began.serial] =
      Add({.lane = *user_event_lane_,
           .begin = call.began.time,
           .end = call.returned->time,
           .kind = Kind::kOrder,
           .look = Look::kUnfinished,
           .name = log_.omitted > 0 ? "user event" : "user event " + std::to_string(++user_events_),
           .function = call.began.info().name,
           .status = log_.omitted > 0 || log_.broke_off ? kNotSeenToEnd : "never set",
           .site = SiteOf(call.began)});
  timeline_.arrows.push_back({call_slice, event, Arrow::Kind::kEnqueues});
}

void ProcessLayout::SetUserEvent(const Call& call, size_t call_slice) {
  for (const size_t event : EventsOf(call)) {
    Slice& slice = timeline_.slices[event];
    const cl_int status = call.returned->event_status;
    slice.end = std::max(call.began.time, slice.begin) + Slice::kShortest;
    slice.look = status < 0 ? Look::kFailed : Look::kDone;
    slice.status = status < 0 ? "failed: set to " + ErrorName(status) : "complete";
    timeline_.arrows.push_back({call_slice, event, Arrow::Kind::kSets});
  }
}

void ProcessLayout::Order(const Call& call, size_t command) {
  const Began& began = call.began;
  Queue& queue = queues_.at(began.queue);
  const std::vector<size_t> listed = EventsOf(call);
  for (const size_t event : listed)
    timeline_.arrows.push_back({event, command, Arrow::Kind::kWaitList});

  const bool orders =
      began.info().role == CallRole::kMarker || began.info().role == CallRole::kBarrier;
  if (!began.out_of_order || (orders && began.events.empty())) {
    const Arrow::Kind kind = began.out_of_order ? Arrow::Kind::kBarrier : Arrow::Kind::kQueueOrder;
    for (const size_t earlier : std::exchange(queue.open, {}))
      timeline_.arrows.push_back({earlier, command, kind});
  } else {
    if (queue.barrier) {
      timeline_.arrows.push_back({*queue.barrier, command, Arrow::Kind::kBarrier});
      queue.open.erase(*queue.barrier);
    }
    for (const size_t event : listed) queue.open.erase(event);
  }
  queue.open.insert(command);
  if (began.info().role == CallRole::kBarrier) queue.barrier = command;
}

void ProcessLayout::AddHostWaits(const Call& call, size_t call_slice) {
  const Began& began = call.began;
  const bool refused = call.returned && !call.Succeeded() &&
                       call.returned->result != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  std::vector<size_t> awaited;
  if (began.blocking && HasCommand(call)) {
    awaited = {events_.at(began.serial)};
  } else if (SawAnEnd(call) || (began.info().role == CallRole::kWait && !refused)) {
    awaited = EventsOf(call);
  } else if (began.info().role == CallRole::kFinish && !refused && queues_.contains(began.queue)) {
    Queue& queue = queues_.at(began.queue);
    awaited.assign(queue.open.begin(), queue.open.end());
    if (began.out_of_order) queue.open.clear();
  }
  for (const size_t event : awaited) {
    timeline_.arrows.push_back({event, call_slice, Arrow::Kind::kHostWait});
    Slice& slice = timeline_.slices[event];
    if (slice.look == Look::kUnfinished && SawAnEnd(call))
      slice.status = StatusText(call.returned->event_status);
  }
}

size_t ProcessLayout::Add(Slice slice) {
  slice.end = std::max(slice.end, slice.begin + Slice::kShortest);
  timeline_.slices.push_back(std::move(slice));
  return timeline_.slices.size() - 1;
}

size_t ProcessLayout::SiteOf(const Began& call) {
  if (const auto next = log_.lines.upper_bound(call.serial); next != log_.lines.begin()) {
    const int line = std::prev(next)->second;
    const auto [site, is_new] = sites_.try_emplace(line, timeline_.sites.size());
    if (is_new)
      timeline_.sites.push_back({.stack = {{.file = log_.opening.program, .line = line}}});
    return site->second;
  }
  const auto logged = log_.stacks.find(call.stack);
  if (logged == log_.stacks.end()) return 0;
  const auto [site, is_new] = sites_.try_emplace(call.stack, timeline_.sites.size());
  if (is_new) {
    Finding unresolved{.calls = {{.stack = logged->second.frames}}};
    std::erase_if(unresolved.calls[0].stack,
                  [](auto& frame) { return frame.module.empty() && frame.file.empty(); });
    report::Resolve(unresolved);
    timeline_.sites.push_back(std::move(unresolved.calls[0]));
  }
  return site->second;
}

std::vector<size_t> ProcessLayout::EventsOf(const Call& call) const {
  std::set<size_t> slices;
  for (const uint64_t serial : call.began.events) {
    if (const auto event = events_.find(serial); event != events_.end())
      slices.insert(event->second);
  }
  return {slices.begin(), slices.end()};
}

std::optional<size_t> ProcessLayout::SliceOf(const Finding& finding,
                                             const Finding::Call& call) const {
  const bool means_event = !call.queue.empty() || finding.kind == "ordering" ||
                           finding.kind == "copy-back" ||
                           call.function == NameOf(Function::clCreateUserEvent);
  const auto& slices = means_event && events_.contains(call.serial) ? events_ : calls_;
  const auto slice = slices.find(call.serial);
  if (slice == slices.end()) return std::nullopt;
  // In another run, the same number may be another call's.
  const Slice& found = timeline_.slices[slice->second];
  const std::vector<Finding::Frame>& stack = timeline_.sites[found.site].stack;
  const bool elsewhere = !stack.empty() && !call.stack.empty() &&
                         report::PlaceOf(stack.front()) != report::PlaceOf(call.stack.front());
  if (elsewhere || found.function != call.function) return std::nullopt;
  return slice->second;
}

}  // namespace clrig::internal::trace
