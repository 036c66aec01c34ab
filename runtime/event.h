// Events, and how commands are ordered by them.
//
//   clrig::Event filled;
//   upload.Fill(buffer, 0.0F, {.event = &filled});
//   upload.Flush();
//   compute.Launch(kernel, size, {.after = {filled}});

#ifndef CLRIG_RUNTIME_EVENT_H_
#define CLRIG_RUNTIME_EVENT_H_

#include <array>
#include <chrono>
#include <functional>
#include <future>
#include <initializer_list>
#include <span>
#include <vector>

#include "clrig/runtime/context.h"

namespace clrig {

class Event : public Handle<cl_event> {
 public:
  using Handle::Handle;

  // Blocks until the command has ended. Throws, with the command's status, if it failed.
  void Wait() const;

  // CL_QUEUED, CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, or a negative error code.
  cl_int Status() const { return Info<CL_EVENT_COMMAND_EXECUTION_STATUS>(); }

  // Both need a complete command on a queue with CL_QUEUE_PROFILING_ENABLE.
  template <cl_profiling_info kParameter>
  cl_ulong ProfilingInfo() const {
    return Ask<internal::Query::kProfiling, kParameter>("clGetEventProfilingInfo",
                                                        &Api::clGetEventProfilingInfo);
  }
  std::chrono::nanoseconds Duration() const;

  // Runs `callback` once, on any thread, with `status` when the command reaches it. A callback for
  // CL_COMPLETE gets a negative code if the command fails. It must not block. The future carries
  // what it throws.
  std::future<void> OnStatus(cl_int status, std::function<void(cl_int)> callback) const;
  std::future<void> OnComplete(std::function<void(cl_int)> callback) const {
    return OnStatus(CL_COMPLETE, std::move(callback));
  }
};

// An event that the host ends, once, with Complete or Fail.
class UserEvent : public Event {
 public:
  using Event::Event;
  explicit UserEvent(const Context& context);

  void Complete() const;

  // Fails the commands that wait for this event. `code` must be negative.
  void Fail(cl_int code) const;
};

// Blocks until all have ended, and throws if one failed. The events must share a context.
void WaitAll(std::span<const Event> events);

// The events that a command waits for. It borrows them, and allocates only for a long list. An
// empty Event throws Error: it is a missing dependency, which some drivers would skip in silence.
class WaitList {
 public:
  struct Entry {
    Entry(const Event& event) : Entry(event.get()) {}  // NOLINT(google-explicit-constructor)
    Entry(cl_event event) : raw(event) {               // NOLINT(google-explicit-constructor)
      if (raw == nullptr) [[unlikely]]
        internal::ThrowEmpty("event in a wait list");
    }
    cl_event raw;
  };

  WaitList() = default;
  WaitList(std::initializer_list<Entry> events) { AddAll(events); }
  // NOLINTBEGIN(google-explicit-constructor)
  WaitList(const std::vector<Event>& events) { AddAll(events); }
  WaitList(const std::vector<cl_event>& events) { AddAll(events); }
  // NOLINTEND(google-explicit-constructor)

  void Add(Entry event) {
    if (size_ < few_.size()) {
      few_[size_] = event.raw;
    } else {
      if (many_.empty()) many_.assign(few_.begin(), few_.end());
      many_.push_back(event.raw);
    }
    ++size_;
  }

  cl_uint size() const { return size_; }

  // Null when empty, as OpenCL requires.
  const cl_event* data() const {
    if (size_ == 0) return nullptr;
    return many_.empty() ? few_.data() : many_.data();
  }

 private:
  template <class Range>
  void AddAll(const Range& events) {
    for (const auto& event : events) Add(event);
  }

  cl_uint size_ = 0;
  std::array<cl_event, 8> few_{};
  std::vector<cl_event> many_;
};

// The last parameter of every command.
struct Sync {
  WaitList after{};

  // Receives the command's event, and is left alone if the command is refused. It may also be
  // named in `after`.
  Event* event = nullptr;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_EVENT_H_
