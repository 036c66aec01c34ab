#include "fakes/trace/internal/recorder.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "clrig/fakes/device/find_below.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::trace {
namespace {

// A call takes none of the simulator's time, and neither does a marker, but both must be seen.
constexpr uint64_t kTick = 1000;
constexpr uint64_t kLongestCommand = uint64_t{3600} * 1'000'000'000;

// "640 × 480"
std::string Extent(const size_t* sizes, size_t dimensions) {
  while (dimensions > 1 && sizes[dimensions - 1] == 1) --dimensions;
  std::string text = std::to_string(sizes[0]);
  for (size_t i = 1; i < dimensions; ++i) text += " × " + std::to_string(sizes[i]);
  return text;
}

// The driver has not yet checked the arguments.
std::string SizeOf(const CallArguments& arguments) {
  const CallInfo& info = arguments.info();
  if (info.size != kNoPosition) return Count(arguments.Get<size_t>(info.size), "byte");
  if (const auto* const region = arguments.Get<const size_t*>(info.region)) {
    const bool is_rect = arguments.function() == Function::clEnqueueReadBufferRect ||
                         arguments.function() == Function::clEnqueueWriteBufferRect ||
                         arguments.function() == Function::clEnqueueCopyBufferRect;
    return Extent(region, 3) + (is_rect ? " bytes" : " pixels");
  }
  const std::span<const size_t> global = arguments.List<size_t>(info.global_size);
  if (global.empty() || global.size() > 3) return "";
  const std::string extent = Extent(global.data(), global.size());
  return extent + (extent == "1" ? " work-item" : " work-items");
}

bool SeesOrSetsStatus(Function function) {
  return function == Function::clGetEventInfo || function == Function::clSetUserEventStatus;
}

// The status that such a call has seen or set, if it succeeded.
cl_int EventStatusOf(const CallArguments& arguments) {
  if (arguments.function() == Function::clSetUserEventStatus) return arguments.Get<cl_int>(1);
  cl_int status = CL_QUEUED;
  if (arguments.Get<cl_event_info>(1) == CL_EVENT_COMMAND_EXECUTION_STATUS &&
      arguments.Get(3) != nullptr) {
    std::memcpy(&status, arguments.Get(3), sizeof(status));
  }
  return status;
}

cl_command_queue_properties QueuePropertiesOf(const CallArguments& arguments) {
  if (arguments.function() == Function::clCreateCommandQueue)
    return arguments.Get<cl_command_queue_properties>(2);
  const auto* list = arguments.Get<const cl_queue_properties*>(2);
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
  const Lock lock(mutex_);
  const uint64_t start = Now();
  const auto duration = static_cast<uint64_t>(command.duration.count());
  virtual_time_ = start + std::clamp(duration, kTick, kLongestCommand);
  log_.Append(Ran{command.call, start, virtual_time_, command.status});
  virtual_time_ += kTick;
}

uint64_t Recorder::Now() {
  return device_ == nullptr ? SteadyTime() : std::exchange(virtual_time_, virtual_time_ + kTick);
}

std::string Recorder::Describe(const CallArguments& arguments) {
  const CallInfo& info = arguments.info();
  std::string text = objects_.NameOf(arguments.Get(info.memory));
  const auto add = [&text](const char* separator, const std::string& part) {
    if (!part.empty()) text += text.empty() ? part : separator + part;
  };
  add(" to ", objects_.NameOf(arguments.Get(info.destination)));
  add(", ", SizeOf(arguments));
  return text;
}

void Recorder::Begin(const CallArguments& arguments) {
  const CallInfo& info = arguments.info();
  const Function function = arguments.function();
  const report::Site site = report::CallScope::Current();
  if (function == Function::clReleaseEvent) Measure(arguments.Get<cl_event>(0), false);

  const Lock lock(mutex_);
  Began call{
      .serial = site.serial,
      .time = Now(),
      .thread = threads_.try_emplace(std::this_thread::get_id(), threads_.size() + 1).first->second,
      .blocking = arguments.Get<cl_bool>(info.blocking) != CL_FALSE,
      .function = function,
      .kernel = objects_.NameOf(arguments.Get(info.kernel)),
      .detail = Describe(arguments)};
  if (const Objects::Queue* const queue = objects_.FindQueue(arguments.Get(info.queue))) {
    call.queue = queue->number;
    call.out_of_order = queue->out_of_order;
  }
  const auto refer_to = [&](const void* event) {
    mutex_.IsHeld();
    if (const Objects::Object* const object = objects_.Find(event))
      call.events.push_back(object->serial);
  };
  for (cl_event event : arguments.WaitList()) refer_to(event);
  if (SeesOrSetsStatus(function)) refer_to(arguments.Get(0));
  // Now, since a driver may give the address to another thread's object before the call returns.
  if (info.role == CallRole::kRelease) objects_.Release(arguments.Get(0));
  log_.Append(std::move(call), site.stack);
}

void Recorder::End(const CallArguments& arguments, cl_int result, const void* made) {
  const Function function = arguments.function();
  if (result == CL_SUCCESS) NoteCreation(arguments, made);
  if (result == CL_SUCCESS && function == Function::clGetEventProfilingInfo &&
      arguments.Get<cl_profiling_info>(1) == CL_PROFILING_COMMAND_END) {
    Measure(arguments.Get<cl_event>(0), true);
  }
  const Lock lock(mutex_);
  Returned returned{.serial = report::CallScope::CurrentSerial(), .time = Now(), .result = result};
  if (result == CL_SUCCESS) NoteSuccess(arguments, made, returned);
  log_.Append(returned);
}

void Recorder::NoteSuccess(const CallArguments& arguments, const void* made, Returned& returned) {
  const CallInfo& info = arguments.info();
  const Function function = arguments.function();
  const CallRole role = info.role;
  const void* const queue_handle = arguments.Get(info.queue);
  Objects::Queue* const queue = objects_.FindQueue(queue_handle);
  const bool blocked = arguments.Get<cl_bool>(info.blocking) != CL_FALSE;

  if (queue != nullptr && (role == CallRole::kFinish || (blocked && !queue->out_of_order)))
    queue->ended_through = std::max(queue->ended_through, returned.serial);
  if (info.Enqueues()) {
    if (const auto* const event = arguments.Get<const cl_event*>(info.event))
      objects_.Add(*event,
                   {.serial = returned.serial, .queue = queue_handle, .seen_to_end = blocked});
  } else if (function == Function::clCreateUserEvent) {
    objects_.Add(made, {.serial = returned.serial});
  } else if (role == CallRole::kWait) {
    for (cl_event event : arguments.WaitList()) NoteSeenToEnd(event);
  } else if (SeesOrSetsStatus(function)) {
    returned.event_status = EventStatusOf(arguments);
    if (returned.event_status == CL_COMPLETE) NoteSeenToEnd(arguments.Get(0));
  } else if (role == CallRole::kRetain) {
    objects_.Retain(arguments.Get(0));
  } else if (function == Function::clSetCommandQueueProperty && queue != nullptr &&
             (arguments.Get<cl_bitfield>(1) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    queue->out_of_order = arguments.Get<cl_bool>(2) != CL_FALSE;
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

void Recorder::NoteCreation(const CallArguments& arguments, const void* made) {
  const Function function = arguments.function();
  if (function == Function::clCreateKernelsInProgram) {
    const auto* const kernels = arguments.Get<const cl_kernel*>(2);
    size_t count = 0;
    if (kernels == nullptr) return;
    driver_.clGetProgramInfo(arguments.Get<cl_program>(0), CL_PROGRAM_NUM_KERNELS, sizeof(count),
                             &count, nullptr);
    count = std::min<size_t>(count, arguments.Get<cl_uint>(1));
    for (cl_kernel kernel : std::span(kernels, count)) {
      std::string name = KernelName(driver_, kernel);
      const Lock lock(mutex_);
      objects_.Add(kernel, {.name = std::move(name)});
    }
  }
  if (arguments.info().makes == HandleType::kNone) return;
  const Lock lock(mutex_);
  if (function == Function::clCreateKernel) {
    objects_.Add(made, {.name = arguments.Get<const char*>(1)});
  } else if (function == Function::clCloneKernel) {
    objects_.Add(made, {.name = objects_.NameOf(arguments.Get(0))});
  } else if (arguments.info().makes == HandleType::kQueue) {
    const cl_command_queue_properties properties = QueuePropertiesOf(arguments);
    objects_.AddQueue(made, (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
                      (properties & CL_QUEUE_PROFILING_ENABLE) != 0);
  } else if (RoleOf(function) == CallRole::kCreateBuffer) {
    objects_.AddMemory(made, "buffer");
  } else if (function == Function::clCreateSubBuffer) {
    objects_.AddMemory(made, "sub-buffer");
  } else if (RoleOf(function) == CallRole::kCreateImage) {
    objects_.AddMemory(made, "image");
  }
}

// It asks only what the driver must answer: about an event that the program holds and saw end.
void Recorder::Measure(cl_event event, bool has_ended) {
  if (device_ != nullptr) return;
  Measured measured;
  {
    const Lock lock(mutex_);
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
