#include "fakes/trace/internal/recorder.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "clrig/fakes/device/find_below.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::trace {
namespace {

using enum Parameter;

// A call takes none of the simulator's time, and neither does a marker, but both must be seen.
constexpr uint64_t kTick = 1000;
constexpr uint64_t kLongestCommand = uint64_t{3600} * 1'000'000'000;

std::span<const cl_event> WaitList(const Arguments& arguments) {
  const auto* const list = arguments.Get<const cl_event*>(arguments.signature().wait_list);
  if (list == nullptr) return {};
  return {list, arguments.Get<cl_uint>(arguments.signature().wait_count)};
}

// "640 × 480"
std::string Extent(const size_t* sizes, cl_uint dimensions) {
  while (dimensions > 1 && sizes[dimensions - 1] == 1) --dimensions;
  std::string text = std::to_string(sizes[0]);
  for (cl_uint i = 1; i < dimensions; ++i) text += " × " + std::to_string(sizes[i]);
  return text;
}

// The driver has not yet checked the arguments.
std::string SizeOf(const Arguments& arguments) {
  const Signature& signature = arguments.signature();
  if (signature.bytes != kNone) return Count(arguments.Get<size_t>(signature.bytes), "byte");
  if (const auto* const region = arguments.Get<const size_t*>(signature.region)) {
    return Extent(region, 3) +
           (std::string_view(signature.function).ends_with("Rect") ? " bytes" : " pixels");
  }
  const auto* const global = arguments.Get<const size_t*>(signature.global_size);
  const auto dimensions = arguments.Get<cl_uint>(kThird);
  if (global == nullptr || dimensions < 1 || dimensions > 3) return "";
  const std::string extent = Extent(global, dimensions);
  return extent + (extent == "1" ? " work-item" : " work-items");
}

// The status that a clGetEventInfo or a clSetUserEventStatus that succeeded has seen or set.
cl_int EventStatusOf(const Arguments& arguments) {
  if (arguments.signature().role == Role::kSetUserEvent) return arguments.Get<cl_int>(kSecond);
  cl_int status = CL_QUEUED;
  if (arguments.Get<cl_event_info>(kSecond) == CL_EVENT_COMMAND_EXECUTION_STATUS &&
      arguments.Get(kFourth) != nullptr) {
    std::memcpy(&status, arguments.Get(kFourth), sizeof(status));
  }
  return status;
}

cl_command_queue_properties QueuePropertiesOf(const Arguments& arguments) {
  if (std::string_view(arguments.signature().function) == "clCreateCommandQueue")
    return arguments.Get<cl_command_queue_properties>(kThird);
  const auto* list = arguments.Get<const cl_queue_properties*>(kThird);
  for (; list != nullptr && *list != 0; list += 2) {
    if (*list == CL_QUEUE_PROPERTIES) return list[1];
  }
  return 0;
}

std::string KernelName(Api& driver, cl_kernel kernel) {
  size_t size = 0;
  driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, nullptr, &size);
  std::string name(size, '\0');
  driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name.data(), nullptr);
  return name.substr(0, name.find('\0'));
}

}  // namespace

Recorder::Recorder(Api& driver, Log& log)
    : driver_(driver), device_(FindBelow<DeviceControl>(driver)), log_(log) {
  if (device_ == nullptr) return;
  log_.UseVirtualTime();
  device_->Subscribe(*this);
}

Recorder::~Recorder() {
  if (device_ != nullptr) device_->Unsubscribe(*this);
}

// The simulator runs one command at a time, so their order and durations say everything.
void Recorder::Ended(const EndedCommand& command) {
  const std::lock_guard lock(mutex_);
  const uint64_t start = Now();
  const auto duration = static_cast<uint64_t>(command.duration.count());
  virtual_time_ = start + std::clamp(duration, kTick, kLongestCommand);
  log_.Append(Ran{command.call, start, virtual_time_, command.status});
  virtual_time_ += kTick;
}

uint64_t Recorder::Now() {
  return device_ == nullptr ? SteadyTime() : std::exchange(virtual_time_, virtual_time_ + kTick);
}

std::string Recorder::Describe(const Arguments& arguments) {
  const Signature& signature = arguments.signature();
  std::string text = objects_.NameOf(arguments.Get(signature.memory));
  const auto add = [&text](const char* separator, const std::string& part) {
    if (!part.empty()) text += text.empty() ? part : separator + part;
  };
  add(" to ", objects_.NameOf(arguments.Get(signature.destination)));
  add(", ", SizeOf(arguments));
  return text;
}

void Recorder::Begin(const Arguments& arguments) {
  const Signature& signature = arguments.signature();
  const std::string_view function = signature.function;
  const report::Site site = report::CallScope::Current();
  if (function == "clReleaseEvent") Measure(arguments.Get<cl_event>(kFirst), false);

  const std::lock_guard lock(mutex_);
  Began call{
      .serial = site.serial,
      .time = Now(),
      .thread = threads_.try_emplace(std::this_thread::get_id(), threads_.size() + 1).first->second,
      .role = signature.role,
      .blocking = arguments.Get<cl_bool>(signature.blocking) != CL_FALSE,
      .function = signature.function,
      .kernel = objects_.NameOf(arguments.Get(signature.kernel)),
      .detail = Describe(arguments)};
  if (const Objects::Queue* const queue = objects_.FindQueue(arguments.Get(signature.queue))) {
    call.queue = queue->number;
    call.out_of_order = queue->out_of_order;
  }
  const auto refer_to = [&](const void* event) {
    if (const Objects::Object* const object = objects_.Find(event))
      call.events.push_back(object->serial);
  };
  for (cl_event event : WaitList(arguments)) refer_to(event);
  if (call.role == Role::kPoll || call.role == Role::kSetUserEvent) refer_to(arguments.Get(kFirst));
  // Now, since a driver may give the address to another thread's object before the call returns.
  if (function.starts_with("clRelease")) objects_.Release(arguments.Get(kFirst));
  log_.Append(std::move(call), site.stack);
}

void Recorder::End(const Arguments& arguments, cl_int result, const void* made) {
  const std::string_view function = arguments.signature().function;
  if (result == CL_SUCCESS && function.starts_with("clC")) NoteCreation(arguments, made);
  if (result == CL_SUCCESS && function == "clGetEventProfilingInfo" &&
      arguments.Get<cl_profiling_info>(kSecond) == CL_PROFILING_COMMAND_END) {
    Measure(arguments.Get<cl_event>(kFirst), true);
  }
  const std::lock_guard lock(mutex_);
  Returned returned{.serial = report::CallScope::CurrentSerial(), .time = Now(), .result = result};
  if (result == CL_SUCCESS) NoteSuccess(arguments, made, returned);
  log_.Append(returned);
}

void Recorder::NoteSuccess(const Arguments& arguments, const void* made, Returned& returned) {
  const Signature& signature = arguments.signature();
  const std::string_view function = signature.function;
  const Role role = signature.role;
  const void* const queue_handle = arguments.Get(signature.queue);
  Objects::Queue* const queue = objects_.FindQueue(queue_handle);
  const bool blocked = arguments.Get<cl_bool>(signature.blocking) != CL_FALSE;

  if (queue != nullptr && (role == Role::kFinish || (blocked && !queue->out_of_order)))
    queue->ended_through = std::max(queue->ended_through, returned.serial);
  if (Enqueues(role)) {
    if (const auto* const event = arguments.Get<const cl_event*>(signature.event))
      objects_.Add(*event,
                   {.serial = returned.serial, .queue = queue_handle, .seen_to_end = blocked});
  } else if (role == Role::kCreateUserEvent) {
    objects_.Add(made, {.serial = returned.serial});
  } else if (role == Role::kWait) {
    for (cl_event event : WaitList(arguments)) NoteSeenToEnd(event);
  } else if (role == Role::kPoll || role == Role::kSetUserEvent) {
    returned.event_status = EventStatusOf(arguments);
    if (returned.event_status == CL_COMPLETE) NoteSeenToEnd(arguments.Get(kFirst));
  } else if (function.starts_with("clRetain")) {
    objects_.Retain(arguments.Get(kFirst));
  } else if (function == "clSetCommandQueueProperty" && queue != nullptr &&
             (arguments.Get<cl_bitfield>(kSecond) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    queue->out_of_order = arguments.Get<cl_bool>(kThird) != CL_FALSE;
  }
}

void Recorder::NoteSeenToEnd(const void* event) {
  Objects::Object* const object = objects_.Find(event);
  if (object == nullptr) return;
  object->seen_to_end = true;
  Objects::Queue* const queue = objects_.FindQueue(object->queue);
  if (queue != nullptr && !queue->out_of_order)
    queue->ended_through = std::max(queue->ended_through, object->serial);
}

void Recorder::NoteCreation(const Arguments& arguments, const void* made) {
  const std::string_view function = arguments.signature().function;
  if (function == "clCreateKernelsInProgram") {
    const auto* const kernels = arguments.Get<const cl_kernel*>(kThird);
    size_t count = 0;
    if (kernels == nullptr) return;
    driver_.clGetProgramInfo(arguments.Get<cl_program>(kFirst), CL_PROGRAM_NUM_KERNELS,
                             sizeof(count), &count, nullptr);
    count = std::min<size_t>(count, arguments.Get<cl_uint>(kSecond));
    for (cl_kernel kernel : std::span(kernels, count)) {
      std::string name = KernelName(driver_, kernel);
      const std::lock_guard lock(mutex_);
      objects_.Add(kernel, {.name = std::move(name)});
    }
  }
  if (made == nullptr) return;
  const std::lock_guard lock(mutex_);
  if (function == "clCreateKernel") {
    objects_.Add(made, {.name = arguments.Get<const char*>(kSecond)});
  } else if (function == "clCloneKernel") {
    objects_.Add(made, {.name = objects_.NameOf(arguments.Get(kFirst))});
  } else if (function.starts_with("clCreateCommandQueue")) {
    const cl_command_queue_properties properties = QueuePropertiesOf(arguments);
    objects_.AddQueue(made, (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
                      (properties & CL_QUEUE_PROFILING_ENABLE) != 0);
  } else if (function.starts_with("clCreateBuffer")) {
    objects_.AddMemory(made, "buffer");
  } else if (function == "clCreateSubBuffer") {
    objects_.AddMemory(made, "sub-buffer");
  } else if (function.starts_with("clCreateImage")) {
    objects_.AddMemory(made, "image");
  }
}

// It asks only what the driver must answer: about an event that the program holds and saw end.
void Recorder::Measure(cl_event event, bool has_ended) {
  if (device_ != nullptr) return;
  Measured measured;
  {
    const std::lock_guard lock(mutex_);
    Objects::Object* const object = objects_.Find(event);
    const Objects::Queue* const queue = object ? objects_.FindQueue(object->queue) : nullptr;
    if (queue == nullptr || !queue->profiles || object->measured) return;
    if (!has_ended && !object->seen_to_end && object->serial > queue->ended_through) return;
    object->measured = true;
    measured.serial = object->serial;
  }
  const auto ask = [&](cl_profiling_info name, uint64_t& time) {
    return driver_.clGetEventProfilingInfo(event, name, sizeof(time), &time, nullptr) == CL_SUCCESS;
  };
  if (ask(CL_PROFILING_COMMAND_QUEUED, measured.queued) &&
      ask(CL_PROFILING_COMMAND_START, measured.start) &&
      ask(CL_PROFILING_COMMAND_END, measured.end) && measured.queued > 0 &&
      measured.queued <= measured.start && measured.start <= measured.end) {
    log_.Append(measured);
  }
}

}  // namespace clrig::internal::trace
