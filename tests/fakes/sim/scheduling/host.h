// A simulator with two devices in a context, and short forms of the calls that order commands.

#ifndef CLRIG_TESTS_FAKES_SIM_SCHEDULING_HOST_H_
#define CLRIG_TESTS_FAKES_SIM_SCHEDULING_HOST_H_

#include <array>
#include <chrono>
#include <deque>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/fakes/sim/simulator.h"

namespace clrig::test {

using Order = std::vector<int>;
using EventList = std::vector<cl_event>;

inline constexpr cl_command_queue_properties kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
inline constexpr cl_int kCancelled = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

// A test that does not need the pause to run out has one that never does, whatever the load.
inline constexpr auto kEndlessPause = std::chrono::milliseconds::max();
inline constexpr std::chrono::milliseconds kShortPause{1};

inline void Ok(cl_int code) { EXPECT_EQ(code, CL_SUCCESS); }

inline cl_uint SizeOf(const EventList& events) { return static_cast<cl_uint>(events.size()); }
inline const cl_event* DataOf(const EventList& events) {
  return events.empty() ? nullptr : events.data();
}

// Eager, late and some seeds.
inline void OnSchedules(const std::function<void(Schedule)>& test, uint64_t seeds = 6) {
  std::vector schedules = {Schedule::Eager(), Schedule::Late()};
  for (uint64_t seed = 1; seed <= seeds; ++seed) schedules.push_back(Schedule::Seeded(seed));
  for (const Schedule& schedule : schedules) {
    SCOPED_TRACE("schedule " + schedule.ToString());
    test(schedule);
  }
}

// Thread-safe. It releases nothing, and leaves that to the simulator's destructor.
class Host {
 public:
  explicit Host(Schedule schedule = {}, std::chrono::milliseconds pause = kEndlessPause)
      : api_({.devices = {Profile(), Profile()}, .schedule = std::move(schedule), .pause = pause}) {
    api_.DefineKernel("note", [this](int id) {
      const std::lock_guard lock(mutex_);
      ran_.push_back(id);
    });
    cl_platform_id platform = nullptr;
    Ok(api_.clGetPlatformIDs(1, &platform, nullptr));
    Ok(api_.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices_.data(), nullptr));
    context_ = api_.clCreateContext(nullptr, 2, devices_.data(), nullptr, nullptr, nullptr);
    const char* source = "// every body";
    program_ = api_.clCreateProgramWithSource(context_, 1, &source, nullptr, nullptr);
    Ok(api_.clBuildProgram(program_, 0, nullptr, nullptr, nullptr, nullptr));
  }
  ~Host() { EXPECT_EQ(api_.TakeFailures(), std::vector<std::string>()); }

  Simulator& api() { return api_; }
  cl_context context() const { return context_; }

  cl_command_queue NewQueue(cl_command_queue_properties properties = 0, size_t device = 0) {
    return api_.clCreateCommandQueue(context_, devices_.at(device), properties, nullptr);
  }
  cl_event NewUserEvent() { return api_.clCreateUserEvent(context_, nullptr); }
  cl_mem NewBuffer(size_t size) {
    return api_.clCreateBuffer(context_, CL_MEM_READ_WRITE, size, nullptr, nullptr);
  }

  template <class... Arguments>
  cl_event Launch(cl_command_queue queue, const EventList& after, const char* name,
                  const Arguments&... arguments) {
    cl_kernel kernel = api_.clCreateKernel(program_, name, nullptr);
    [[maybe_unused]] cl_uint index = 0;
    (Ok(api_.clSetKernelArg(kernel, index++, sizeof(arguments), &arguments)), ...);
    cl_event event = nullptr;
    Ok(api_.clEnqueueTask(queue, kernel, SizeOf(after), DataOf(after), &event));
    Ok(api_.clReleaseKernel(kernel));
    return event;
  }

  // A kernel that adds `id` to Ran().
  cl_event Note(cl_command_queue queue, int id, const EventList& after = {}) {
    return Launch(queue, after, "note", id);
  }
  Order Ran() {
    const std::lock_guard lock(mutex_);
    return ran_;
  }

  cl_event Marker(cl_command_queue queue, const EventList& after = {}) {
    cl_event event = nullptr;
    Ok(api_.clEnqueueMarkerWithWaitList(queue, SizeOf(after), DataOf(after), &event));
    return event;
  }
  cl_event Barrier(cl_command_queue queue, const EventList& after = {}) {
    cl_event event = nullptr;
    Ok(api_.clEnqueueBarrierWithWaitList(queue, SizeOf(after), DataOf(after), &event));
    return event;
  }

  void Flush(cl_command_queue queue) { Ok(api_.clFlush(queue)); }
  void Finish(cl_command_queue queue) { Ok(api_.clFinish(queue)); }
  void Set(cl_event event, cl_int status = CL_COMPLETE) {
    Ok(api_.clSetUserEventStatus(event, status));
  }
  cl_int Wait(cl_event event) { return api_.clWaitForEvents(1, &event); }

  cl_int Poll(cl_event event) {
    cl_int status = CL_QUEUED;
    Ok(api_.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
                           nullptr));
    return status;
  }

  // How many polls it takes to see the event end.
  int PollToEnd(cl_event event) {
    int polls = 1;
    while (Poll(event) > CL_COMPLETE) ++polls;
    return polls;
  }

  using Callback = std::function<void(cl_int status)>;
  void On(cl_event event, cl_int status, Callback callback) {
    std::unique_lock lock(mutex_);
    Callback& kept = callbacks_.emplace_back(std::move(callback));
    lock.unlock();
    const auto call = [](cl_event, cl_int reached, void* data) {
      (*static_cast<Callback*>(data))(reached);
    };
    Ok(api_.clSetEventCallback(event, status, call, &kept));
  }

 private:
  std::mutex mutex_;
  Order ran_;                       // guarded by mutex_
  std::deque<Callback> callbacks_;  // guarded by mutex_
  Simulator api_;                   // after what its threads use
  std::array<cl_device_id, 2> devices_{};
  cl_context context_ = nullptr;
  cl_program program_ = nullptr;
};

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_SIM_SCHEDULING_HOST_H_
