// Binding, limits, lifetime and deadlock.

#include <barrier>
#include <chrono>
#include <fstream>
#include <future>
#include <thread>

#include <gmock/gmock.h>

#include "clrig/tests/fakes/check/host.h"

namespace clrig::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

void Scale(std::span<cl_int> values, cl_int factor) { values[0] *= factor; }

// These rules need no simulator.
class AnyTable : public testing::TestWithParam<Driver> {
 protected:
  cl_int Launch(cl_kernel kernel, size_t global, size_t local) {
    return cl_.clEnqueueNDRangeKernel(host_.queue, kernel, 1, nullptr, &global, &local, 0, nullptr,
                                      nullptr);
  }
  cl_mem NewBuffer(size_t size = 4) {
    return cl_.clCreateBuffer(host_.context, 0, size, nullptr, nullptr);
  }

  Host host_{{}, GetParam()};
  Checker& cl_ = host_.cl;
  cl_kernel scale_ = host_.Kernel("scale", Scale, host_.Zeros(4), 2);
};
INSTANTIATE_TEST_SUITE_P(, AnyTable, testing::Values(Driver::kSimulated, Driver::kReal));

TEST_P(AnyTable, ArgumentOfTheWrongIndexSizeOrKind) {
  host_.Set(scale_, 2, 1);
  host_.Set(scale_, 1, 1.0);
  host_.Set(host_.Kernel("scratch", [](LocalSpan<int> /*memory*/) {}), 0, host_.Buffer(4));
  EXPECT_THAT(host_.End(),
              ElementsAre("error[argument-index]", "error[argument-size]", "error[argument-kind]"));
}

TEST_P(AnyTable, TryingAnotherSizeIsAProbe) {
  if (host_.Set(scale_, 1, cl_long{1}) != CL_SUCCESS) Ok(host_.Set(scale_, 1, 1));
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(AnyTable, AnUnsetArgumentIsNamedUnlessItsRefusalWas) {
  Launch(host_.Kernel("unset", Scale, host_.Buffer(4)), 1, 1);
  cl_kernel refused = host_.Kernel("refused", Scale, host_.Buffer(4));
  host_.Set(refused, 1, 1.0);
  Launch(refused, 1, 1);
  ASSERT_THAT(host_.End(), ElementsAre("error[argument-unset]", "error[argument-size]"));
  EXPECT_EQ(host_.findings[0].message,
            "kernel \"unset\" is launched with no value for argument 1, so it does not run");
}

TEST_P(AnyTable, AnArgumentMustLiveUntilItsLaunch) {
  cl_mem buffer = NewBuffer();
  Ok(host_.Set(scale_, 0, buffer));
  host_.Fill(host_.queue, buffer, 0, 4);
  Ok(Launch(scale_, 1, 1));
  Ok(cl_.clReleaseMemObject(buffer));
  EXPECT_THAT(cl_.TakeFindings(), IsEmpty());
  EXPECT_EQ(Launch(scale_, 1, 1), CL_INVALID_MEM_OBJECT);
  EXPECT_THAT(host_.End(), ElementsAre("error[argument-released]"));
}

TEST_P(AnyTable, EachLimitNamesItsQuery) {
  Launch(scale_, 512, 512);
  cl_kernel scratch = host_.Kernel("scratch", [](LocalSpan<int> /*memory*/) {});
  Ok(cl_.clSetKernelArg(scratch, 0, 65536, nullptr));
  Launch(scratch, 1, 1);
  const cl_buffer_region region = {128, 4};
  cl_.clCreateSubBuffer(host_.Buffer(256), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
  NewBuffer(size_t{1} << 50);
  ASSERT_THAT(host_.End(), ElementsAre("error[work-group-size]", "error[local-memory-size]",
                                       "error[sub-buffer-alignment]", "error[allocation-size]"));
  EXPECT_EQ(host_.findings[0].message,
            "kernel \"scale\" is not launched: its work-groups have 512 items, but this device "
            "allows it 256");
  EXPECT_THAT(host_.findings[0].fix, HasSubstr("CL_KERNEL_WORK_GROUP_SIZE"));
  EXPECT_THAT(host_.findings[1].fix, HasSubstr("CL_DEVICE_LOCAL_MEM_SIZE"));
  EXPECT_THAT(host_.findings[2].fix, HasSubstr("CL_DEVICE_MEM_BASE_ADDR_ALIGN"));
  EXPECT_THAT(host_.findings[3].fix, HasSubstr("CL_DEVICE_MAX_MEM_ALLOC_SIZE"));
}

TEST_P(AnyTable, ALimitMayBeFoundByTrial) {
  for (size_t local = 1024; Launch(scale_, 1024, local) != CL_SUCCESS;) local /= 2;
  for (size_t local = 96; Launch(scale_, (1000 + local - 1) / local * local, local) == CL_SUCCESS;)
    local *= 2;
  cl_mem buffer = nullptr;
  for (size_t size = size_t{1} << 50; buffer == nullptr; size /= 1024) buffer = NewBuffer(size);
  Ok(cl_.clReleaseMemObject(buffer));
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(AnyTable, UnrelatedSuccessesExcuseNothing) {
  Launch(scale_, 4096, 512);
  Ok(Launch(scale_, 1, 1));
  cl_mem refused = NewBuffer(size_t{1} << 50);
  host_.Buffer(4);
  cl_.clEnqueueFillBuffer(host_.queue, refused, "x", 1, 0, 4, 0, nullptr, nullptr);
  EXPECT_THAT(host_.End(), ElementsAre("error[work-group-size]", "error[allocation-size]"));
}

TEST_P(AnyTable, ALeakIsAnErrorOnceTheContextIsReleased) {
  for (int i = 0; i < 3; ++i) NewBuffer();
  ASSERT_THAT(host_.End(), ElementsAre("error[leak]"));
  EXPECT_EQ(host_.findings[0].count, 3);
  EXPECT_EQ(host_.findings[0].calls.at(0).function, "clCreateBuffer");
}

TEST_P(AnyTable, WhatIsLeftToTheProcessIsAWarning) {
  EXPECT_THAT(host_.Stop(), testing::AllOf(testing::SizeIs(5), testing::Each("warning[leak]")));
}

TEST_P(AnyTable, WhatIsLeftAfterAFailureIsNoLeak) {
  EXPECT_THAT(host_.Stop(/*succeeded=*/false), IsEmpty());
}

TEST_P(AnyTable, AContextMayBeReleasedFirst) {
  cl_context context = cl_.clCreateContext(nullptr, 1, &host_.device, nullptr, nullptr, nullptr);
  cl_command_queue queue = cl_.clCreateCommandQueue(context, host_.device, 0, nullptr);
  Ok(cl_.clReleaseContext(context));
  Ok(cl_.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                               static_cast<void*>(&context), nullptr));
  Ok(cl_.clRetainContext(context));
  Ok(cl_.clReleaseMemObject(cl_.clCreateBuffer(context, 0, 4, nullptr, nullptr)));
  Ok(cl_.clReleaseContext(context));
  Ok(cl_.clReleaseCommandQueue(queue));
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(AnyTable, AHandleFromAQueryEndsWithItsObject) {
  cl_command_queue queue = cl_.clCreateCommandQueue(host_.context, host_.device, 0, nullptr);
  cl_event event = nullptr;
  Ok(cl_.clEnqueueMarker(queue, &event));
  Ok(cl_.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
                        static_cast<void*>(&queue), nullptr));
  Ok(cl_.clReleaseCommandQueue(queue));
  Ok(cl_.clFinish(queue));
  Ok(cl_.clReleaseEvent(event));
  cl_.clFinish(queue);
  EXPECT_THAT(host_.End(), ElementsAre("error[use-after-release]"));
}

TEST_P(AnyTable, AnExtensionThatMakesObjectsWeakensOnlyARealDriversCheck) {
  ASSERT_NE(cl_.clGetExtensionFunctionAddress("clCreateSubDevicesEXT"), nullptr);
  host_.Fill(host_.queue, host_.Buffer(4), 0, 4);
  if (GetParam() == Driver::kReal) {
    EXPECT_THAT(host_.End(), ElementsAre("warning[not-checked]"));
  } else {
    EXPECT_THAT(host_.End(), IsEmpty());
  }
}

TEST_P(AnyTable, ASecondReleaseAndALaterUse) {
  cl_mem buffer = NewBuffer();
  Ok(cl_.clReleaseMemObject(buffer));
  EXPECT_EQ(cl_.clReleaseMemObject(buffer), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(cl_.clEnqueueFillBuffer(host_.queue, buffer, "x", 1, 0, 4, 0, nullptr, nullptr),
            CL_INVALID_MEM_OBJECT);
  cl_event event = nullptr;
  Ok(cl_.clEnqueueMarker(host_.queue, &event));
  Ok(cl_.clReleaseEvent(event));
  EXPECT_EQ(cl_.clEnqueueBarrierWithWaitList(host_.queue, 1, &event, nullptr),
            CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_THAT(host_.End(), ElementsAre("error[double-release]", "error[use-after-release]",
                                       "error[use-after-release]"));
}

TEST_P(AnyTable, SvmMustOutliveItsCommands) {
  void* const svm = cl_.clSVMAlloc(host_.context, 0, 4, 0);
  host_.Enqueue(host_.queue, {}, &Api::clEnqueueSVMMemFill, svm, "x", 1, 4);
  cl_.clSVMFree(host_.context, svm);
  cl_.clSVMFree(host_.context, svm);
  EXPECT_THAT(host_.End(), ElementsAre("error[use-after-release]", "error[double-release]"));
}

TEST_P(AnyTable, ACallbackMayUseAndReleaseItsEvent) {
  cl_event event = nullptr;
  Ok(cl_.clEnqueueMarker(host_.queue, &event));
  Ok(cl_.clSetEventCallback(
      event, CL_COMPLETE,
      [](cl_event own, cl_int /*status*/, void* table) {
        static_cast<Api*>(table)->clRetainEvent(own);
        static_cast<Api*>(table)->clReleaseEvent(own);
      },
      static_cast<Api*>(&cl_)));
  Ok(cl_.clReleaseEvent(event));
  EXPECT_THAT(host_.End(), IsEmpty());
}

// TSan's own thread might set an event, for all that the checker knows.
bool CanTellWhatThreadsWaitFor() {
#ifdef __SANITIZE_THREAD__
  return false;
#else
  return std::ifstream("/proc/self/syscall").get() != EOF;
#endif
}

TEST_P(AnyTable, AUserEventThatOnlySleepingThreadsCouldSet) {
  if (!CanTellWhatThreadsWaitFor()) GTEST_SKIP();
  host_.Fill(host_.queue, host_.Buffer(4), 0, 4, {host_.UserEvent()});
  std::promise<void> done;
  const std::jthread idle([&] { done.get_future().wait(); });
  std::thread([&] { cl_.clFinish(host_.queue); }).join();
  done.set_value();
  EXPECT_THAT(host_.End(), ElementsAre("error[user-event-never-set]"));
}

TEST_P(AnyTable, AUserEventThatNobodyCanSet) {
  if (!CanTellWhatThreadsWaitFor()) GTEST_SKIP();
  host_.Fill(host_.queue, host_.Buffer(4), 0, 4, {host_.UserEvent()});
  ASSERT_THAT(host_.End(), ElementsAre("error[user-event-never-set]"));
  EXPECT_EQ(host_.findings[0].message,
            "clFinish waits for user event 1, and no thread is left that could set it");
}

TEST_P(AnyTable, ThreadsThatWakeEachOtherMaySetAUserEvent) {
  cl_event gate = host_.UserEvent();
  std::barrier<> both(2);
  const auto take_turns = [&] {
    for (int i = 0; i < 5000; ++i) both.arrive_and_wait();
  };
  const std::jthread first(take_turns);
  const std::jthread second([&] {
    take_turns();
    cl_.clSetUserEventStatus(gate, CL_COMPLETE);
  });
  host_.Wait(gate);
  EXPECT_THAT(cl_.TakeFindings(), IsEmpty());
}

TEST_P(AnyTable, AUserEventReleasedBeforeItIsSet) {
  std::promise<void> done;
  const std::jthread bystander([&] { done.get_future().wait_for(std::chrono::hours(1)); });
  cl_event gate = cl_.clCreateUserEvent(host_.context, nullptr);
  host_.Fill(host_.queue, host_.Buffer(4), 0, 4, {gate});
  Ok(cl_.clReleaseEvent(gate));
  EXPECT_THAT(host_.End(), ElementsAre("error[user-event-never-set]"));
  // The checker's thread passes the release on once it has ended the wait.
  for (int i = 0; i < 10'000 && !host_.simulator.HeldObjects().empty(); ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_THAT(host_.simulator.HeldObjects(), IsEmpty());
  done.set_value();
}

TEST_P(AnyTable, AnotherThreadMaySetAUserEvent) {
  cl_event gate = host_.UserEvent();
  cl_event filled = host_.Fill(host_.queue, host_.Buffer(4), 0, 4, {gate});
  std::jthread setter([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    cl_.clSetUserEventStatus(gate, CL_COMPLETE);
  });
  host_.Wait(filled);
  setter.join();
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(AnyTable, ASlowCallbackMaySetAUserEvent) {
  cl_event gate = host_.UserEvent();
  std::function<void()> set = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    cl_.clSetUserEventStatus(gate, CL_COMPLETE);
  };
  Ok(cl_.clSetEventCallback(
      host_.Fill(host_.Queue(), host_.Buffer(4), 0, 4), CL_COMPLETE,
      [](cl_event, cl_int, void* function) { (*static_cast<std::function<void()>*>(function))(); },
      &set));
  host_.Wait(host_.Fill(host_.queue, host_.Buffer(4), 0, 4, {gate}));
  EXPECT_THAT(host_.End(), IsEmpty());
}

void CallFunction(cl_event /*event*/, cl_int /*status*/, void* function) {
  (*static_cast<std::function<void()>*>(function))();
}

// Runs `function` in the callback of a new marker, which is not flushed.
void AfterMarker(Host& host, cl_command_queue queue, std::function<void()>& function) {
  cl_event marker = nullptr;
  Ok(host.cl.clEnqueueMarker(queue, &marker));
  Ok(host.cl.clSetEventCallback(host.Keep(marker, &Api::clReleaseEvent), CL_COMPLETE, CallFunction,
                                &function));
}

TEST(Flushes, WorkWhoseCallbackSetsAUserEventMustBeFlushed) {
  for (const Schedule& schedule : {Schedule::Late(), Schedule::Eager()}) {
    for (const bool flushes : {true, false}) {
      Host host(schedule);
      cl_event gate = host.UserEvent();
      std::function<void()> set = [&] { host.cl.clSetUserEventStatus(gate, CL_COMPLETE); };
      std::function<void()> unrelated = [] {};
      AfterMarker(host, host.queue, set);
      if (flushes) Ok(host.cl.clFlush(host.queue));
      if (flushes) AfterMarker(host, host.Queue(), unrelated);
      host.Wait(gate);
      EXPECT_EQ(host.End(), std::vector<std::string>(flushes ? 0 : 1, "warning[missing-flush]"))
          << schedule.ToString();
    }
  }
}

// Waits for a user event that another thread sets after `await` has returned.
std::vector<std::string> WaitForSetter(bool flushes, void (*await)(const std::future<void>&)) {
  Host host(Schedule::Late());
  cl_event gate = host.UserEvent();
  std::promise<void> called;
  std::function<void()> wake = [&] { called.set_value(); };
  std::jthread setter([&, call = called.get_future()] {
    await(call);
    host.cl.clSetUserEventStatus(gate, CL_COMPLETE);
  });
  cl_command_queue producer = host.Queue();
  AfterMarker(host, producer, wake);
  if (flushes) Ok(host.cl.clFlush(producer));
  host.Wait(host.Fill(host.queue, host.Buffer(4), 0, 4, {gate}));
  setter.join();
  return host.End();
}

TEST(Flushes, SoMustWorkWhoseCallbackWakesTheThreadThatSetsIt) {
  if (!CanTellWhatThreadsWaitFor()) GTEST_SKIP();
  const auto await = [](const std::future<void>& call) { call.wait(); };
  EXPECT_THAT(WaitForSetter(/*flushes=*/true, await), IsEmpty());
  // A setter that has yet to fall asleep might have acted by itself.
  std::vector<std::string> findings;
  for (int i = 0; i < 20 && findings.empty(); ++i)
    findings = WaitForSetter(/*flushes=*/false, await);
  EXPECT_THAT(findings, ElementsAre("warning[missing-flush]"));
}

TEST(Flushes, AThreadThatSetsItByItselfNeedsNone) {
  const auto await = [](const std::future<void>& /*call*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  };
  EXPECT_THAT(WaitForSetter(/*flushes=*/false, await), IsEmpty());
}

TEST_P(AnyTable, PollingBehindAUserEventIsNamedIfTheProgramIsStopped) {
  cl_event filled = host_.Fill(host_.queue, host_.Buffer(4), 0, 4, {host_.UserEvent()});
  cl_int status = CL_COMPLETE;
  for (int i = 0; i < 20; ++i)
    Ok(cl_.clGetEventInfo(filled, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
                          nullptr));
  EXPECT_THAT(host_.Stop(/*succeeded=*/false), ElementsAre("warning[user-event-never-set]"));
}

TEST_P(AnyTable, AnotherQueueMustBeFlushedBeforeTheWait) {
  for (const bool flushes : {true, false}) {
    cl_command_queue producer = host_.Queue();
    cl_event made = nullptr;
    Ok(cl_.clEnqueueMarker(producer, &made));
    cl_event used = host_.Enqueue(host_.queue, {host_.Keep(made, &Api::clReleaseEvent)},
                                  &Api::clEnqueueMarkerWithWaitList);
    if (flushes) Ok(cl_.clFlush(producer));
    host_.Wait(used);
    EXPECT_EQ(cl_.TakeFindings().size(), flushes ? 0 : 1);
  }
}

TEST_P(AnyTable, PollingNeedsAFlushButOneLookDoesNot) {
  cl_event event = nullptr;
  cl_int status = CL_COMPLETE;
  Ok(cl_.clEnqueueMarker(host_.queue, &event));
  Ok(cl_.clGetEventInfo(host_.Keep(event, &Api::clReleaseEvent), CL_EVENT_COMMAND_EXECUTION_STATUS,
                        sizeof(status), &status, nullptr));
  EXPECT_THAT(cl_.TakeFindings(), IsEmpty());
  host_.Poll(event);
  EXPECT_THAT(host_.End(), ElementsAre("warning[missing-flush]"));
}

TEST_P(AnyTable, EventAndDestructorCallbacksMustNotBlock) {
  const auto finish = [](auto... parameters) {
    auto* const host =
        static_cast<Host*>(std::get<sizeof...(parameters) - 1>(std::tuple(parameters...)));
    host->cl.clFinish(host->queue);
  };
  cl_event gate = host_.UserEvent();
  Ok(cl_.clSetEventCallback(gate, CL_COMPLETE, finish, &host_));
  Ok(cl_.clSetUserEventStatus(gate, CL_COMPLETE));
  cl_mem buffer = NewBuffer();
  Ok(cl_.clSetMemObjectDestructorCallback(buffer, finish, &host_));
  Ok(cl_.clReleaseMemObject(buffer));
  EXPECT_THAT(host_.End(),
              ElementsAre("error[blocking-in-callback]", "error[blocking-in-callback]"));
}

TEST_P(AnyTable, ACallbackThatThrowsIsNamedWhereItWasRegistered) {
  const auto fail = [](auto... /*parameters*/) { throw std::runtime_error("no luck"); };
  cl_event gate = host_.UserEvent();
  Ok(cl_.clSetEventCallback(gate, CL_COMPLETE, fail, nullptr));
  Ok(cl_.clSetUserEventStatus(gate, CL_COMPLETE));
  const std::vector<Finding> findings = cl_.TakeFindings();
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].rule, "callback-threw");
  EXPECT_EQ(findings[0].message, "a callback threw: no luck");
  EXPECT_EQ(findings[0].calls.at(0).function, "clSetEventCallback");
}

TEST_P(AnyTable, ABuildCallbackMayBlock) {
  const char* source = "kernel void scale() {}";
  cl_program program =
      host_.Keep(cl_.clCreateProgramWithSource(host_.context, 1, &source, nullptr, nullptr),
                 &Api::clReleaseProgram);
  Ok(cl_.clBuildProgram(
      program, 0, nullptr, nullptr,
      [](cl_program, void* host) {
        static_cast<Host*>(host)->cl.clFinish(static_cast<Host*>(host)->queue);
      },
      &host_));
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST(Build, ForALanguageThatTheDeviceLacks) {
  Host host;
  const char* source = "kernel void k() {}";
  cl_program program =
      host.Keep(host.cl.clCreateProgramWithSource(host.context, 1, &source, nullptr, nullptr),
                &Api::clReleaseProgram);
  EXPECT_EQ(host.cl.clBuildProgram(program, 0, nullptr, "-cl-std=CL2.2", nullptr, nullptr),
            CL_BUILD_PROGRAM_FAILURE);
  ASSERT_THAT(host.End(/*succeeded=*/false), ElementsAre("warning[build-option]"));
  EXPECT_THAT(
      host.findings[0].message,
      HasSubstr(
          "asks for OpenCL C 2.2, but CL_DEVICE_OPENCL_C_ALL_VERSIONS has 1.0, 1.1, 1.2, 3.0"));
}

TEST(Callback, OfADestructorMaySetAUserEvent) {
  Host host;
  cl_event gate = host.UserEvent();
  std::function<void()> set = [&] { host.cl.clSetUserEventStatus(gate, CL_COMPLETE); };
  cl_mem buffer = host.cl.clCreateBuffer(host.context, 0, 4, nullptr, nullptr);
  host.Fill(host.queue, buffer, 0, 4);
  Ok(host.cl.clSetMemObjectDestructorCallback(
      buffer, [](cl_mem, void* function) { (*static_cast<std::function<void()>*>(function))(); },
      &set));
  Ok(host.cl.clReleaseMemObject(buffer));
  host.Wait(gate);
  EXPECT_THAT(host.End(), IsEmpty());
}

TEST(Callback, OfWorkThatWasNeverFlushed) {
  Host host;
  cl_event event = nullptr;
  std::promise<void> called;
  Ok(host.cl.clEnqueueMarker(host.queue, &event));
  Ok(host.cl.clSetEventCallback(
      host.Keep(event, &Api::clReleaseEvent), CL_COMPLETE,
      [](cl_event, cl_int, void* promise) {
        static_cast<std::promise<void>*>(promise)->set_value();
      },
      &called));
  called.get_future().wait();
  EXPECT_THAT(host.End(), ElementsAre("warning[missing-flush]"));
}

TEST(Callback, StillComesWhenTheCheckerHasGone) {
  Simulator simulator;
  cl_context context =
      simulator.clCreateContextFromType(nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr);
  cl_event gate = nullptr;
  std::promise<void> called;
  {
    Checker checker(simulator);
    gate = checker.clCreateUserEvent(context, nullptr);
    Ok(checker.clSetEventCallback(
        gate, CL_COMPLETE,
        [](cl_event, cl_int, void* promise) {
          static_cast<std::promise<void>*>(promise)->set_value();
        },
        &called));
  }
  Ok(simulator.clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(called.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready);
}

}  // namespace
}  // namespace clrig::test
