#include <array>
#include <atomic>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest-spi.h>

#include "clrig/fakes/faults/fault_injector.h"
#include "clrig/fakes/gtest/rig.h"
#include "clrig/fakes/mock/mock_api.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Return;
using testing::ThrowsMessage;

constexpr cl_int kRefused = CL_OUT_OF_RESOURCES;

// Of four flushes over a table that accepts all.
std::vector<cl_int> CodesUnder(const FaultPlan& plan) {
  MockApi mock;
  EXPECT_CALL(mock, clFlush).WillRepeatedly(Return(CL_SUCCESS));
  FaultInjector injector(mock, plan);
  std::vector<cl_int> codes(4);
  for (cl_int& code : codes) code = injector.clFlush(nullptr);
  return codes;
}

TEST(FaultInjector, FailsTheChosenCalls) {
  EXPECT_THAT(CodesUnder({}), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(CodesUnder({Fault::Nth("clFlush", 2)}), ElementsAre(0, kRefused, 0, 0));
  EXPECT_THAT(CodesUnder({Fault::From("clFlush", 3).WithCode(-6)}), ElementsAre(0, 0, -6, -6));
  EXPECT_THAT(CodesUnder({Fault::From("clFinish", 1)}), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(CodesUnder({Fault::Nth("clFlush", 3).WithCode(-6), Fault::From("any", 2)}),
              ElementsAre(0, kRefused, -6, kRefused));
  const auto is_odd = [](const ApiCall& call) { return call.number() % 2 == 1; };
  EXPECT_THAT(CodesUnder({Fault::When("clFlush", is_odd)}), ElementsAre(kRefused, 0, kRefused, 0));
}

TEST(FaultInjector, ARefusedBinaryIsRefusedForEachDevice) {
  testing::StrictMock<MockApi> mock;
  FaultInjector injector(mock,
                         {Fault::Nth("clCreateProgramWithBinary", 1).WithCode(CL_INVALID_BINARY)});
  std::array<cl_int, 3> statuses{};
  injector.clCreateProgramWithBinary(nullptr, 2, nullptr, nullptr, nullptr, statuses.data(),
                                     nullptr);
  EXPECT_THAT(statuses, ElementsAre(CL_INVALID_BINARY, CL_INVALID_BINARY, 0));
}

TEST(FaultInjector, AFailedCallReachesNothingAndSetsOnlyItsCode) {
  testing::StrictMock<MockApi> mock;
  FaultInjector injector(mock, {Fault::From("any", 1)});
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(injector.clCreateBuffer(nullptr, 0, 4, nullptr, &code), nullptr);
  EXPECT_EQ(code, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  EXPECT_EQ(injector.clCreateKernel(nullptr, "k", nullptr), nullptr);
  EXPECT_EQ(injector.clSVMAlloc(nullptr, 0, 4, 0), nullptr);
  EXPECT_EQ(injector.clFinish(nullptr), kRefused);
  EXPECT_EQ(injector.clBuildProgram(nullptr, 0, nullptr, "", nullptr, nullptr), kRefused);
  cl_uint count = 7;
  EXPECT_EQ(injector.clGetPlatformIDs(0, nullptr, &count), CL_OUT_OF_HOST_MEMORY);
  EXPECT_EQ(count, 7U);
  auto* const untouched = reinterpret_cast<cl_event>(&count);
  cl_event event = untouched;
  EXPECT_EQ(injector.clEnqueueMarkerWithWaitList(nullptr, 0, nullptr, &event), kRefused);
  EXPECT_EQ(event, untouched);

  EXPECT_CALL(mock, clReleaseKernel).WillOnce(Return(CL_SUCCESS));
  EXPECT_EQ(injector.clReleaseKernel(nullptr), CL_SUCCESS);
}

TEST(FaultInjector, APredicateSeesTheArguments) {
  Rig rig;
  const Context context(FindDevices(rig.api()));
  rig.Inject(Fault::When("clCreateBuffer", [](const ApiCall& call) {
    EXPECT_THAT(
        [&] { call.Argument<int>(2); },
        ThrowsMessage<std::invalid_argument>("clCreateBuffer has no argument 2 of that type"));
    return call.Argument<size_t>(2) > 100;
  }));
  EXPECT_NO_THROW(Buffer<char>(context, 100));
  EXPECT_THROW(Buffer<char>(context, 101), Error);
}

TEST(FaultInjector, HidesPlatformsOrDevices) {
  Simulator simulator;
  cl_uint count = 7;
  FaultInjector no_platform(simulator, {Fault::NoPlatform()});
  EXPECT_EQ(no_platform.clGetPlatformIDs(0, nullptr, &count), CL_PLATFORM_NOT_FOUND_KHR);
  EXPECT_EQ(count, 0U);

  count = 7;
  FaultInjector no_device(simulator, {Fault::NoDevice()});
  const Platform platform = Platform::All(no_device).at(0);
  EXPECT_EQ(no_device.clGetDeviceIDs(platform.get(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count),
            CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(count, 0U);
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(no_device.clCreateContextFromType(nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, &code),
            nullptr);
  EXPECT_EQ(code, CL_DEVICE_NOT_FOUND);
}

TEST(FaultInjector, ThreadsShareOneCount) {
  Simulator simulator;
  FaultInjector injector(simulator, {Fault::Nth("clGetPlatformIDs", 150)});
  std::atomic<int> failures = 0;
  {
    std::array<std::jthread, 4> threads;
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        cl_uint count = 0;
        for (int i = 0; i < 100; ++i)
          failures += injector.clGetPlatformIDs(0, nullptr, &count) < 0 ? 1 : 0;
      });
    }
  }
  EXPECT_EQ(failures, 1);
}

TEST(FaultInjector, RefusesAFaultOfTheDeviceWithoutASimulator) {
  MockApi mock;
  EXPECT_THAT(
      [&] { FaultInjector(mock).Add(Fault::Parse("clEnqueueTask:1:late")); },
      ThrowsMessage<std::invalid_argument>("the fault clEnqueueTask:1:late needs a Simulator"));
}

TEST(Rig, CountsFromTheInjectionAndFailsIfAFaultNeverApplies) {
  EXPECT_NONFATAL_FAILURE(
      {
        Rig rig;
        const Context context(FindDevices(rig.api()));
        rig.Inject(Fault::Nth("clCreateContext", 1));
        rig.Inject(Fault::Nth("clFinish", 1));
        EXPECT_THROW(Context(FindDevices(rig.api())), Error);
      },
      "the fault clFinish:1 was injected, but made no call fail");
}

TEST(Rig, AFaultIsNoFinding) {
  Rig rig;
  {
    const Context context(FindDevices(rig.api()));
    rig.Inject(Fault::Nth("clCreateBuffer", 1).WithCode(CL_INVALID_BUFFER_SIZE));
    rig.Inject(Fault::Nth("clReleaseMemObject", 1));
    EXPECT_THROW(Buffer<int>(context, 1), Error);
    const Buffer<int> never_released(context, 1);
  }
  EXPECT_THAT(rig.TakeFinalFindings(), IsEmpty());
  EXPECT_THAT(rig.simulator().HeldObjects(), testing::SizeIs(1));
}

TEST(Rig, AFailedFinishLetsItsCommandsEnd) {
  Rig rig;
  const Context context(FindDevices(rig.api()));
  const Queue queue(context, context.Devices().front());
  Event marker;
  queue.Marker({.event = &marker});
  rig.Inject(Fault::Nth("clFinish", 1));
  EXPECT_THROW(queue.Finish(), Error);
  EXPECT_EQ(marker.Status(), CL_COMPLETE);
}

TEST(Fault, TextRepeats) {
  for (const char* text :
       {"clFlush:3", "any:1+", "clFinish:2:CL_OUT_OF_HOST_MEMORY", "clFlush:1:-9999",
        "clEnqueueTask:4+:late:CL_OUT_OF_HOST_MEMORY", "clEnqueueTask:1:hang", "clFinish:1:lost",
        "clCreateImage:1:first-use", "no-platform", "no-device"}) {
    EXPECT_EQ(Fault::Parse(text).ToString(), text);
  }
  EXPECT_EQ(Fault::Parse("clFlush:1:-5").ToString(), "clFlush:1:CL_OUT_OF_RESOURCES");
}

TEST(Fault, BadTextIsExplained) {
  const std::vector<std::array<const char*, 2>> cases = {
      {"", "a fault is FUNCTION:N[:CODE]"},
      {"clFlush", "a fault is FUNCTION:N[:CODE]"},
      {"clCreateBufer:1", "did you mean clCreateBuffer?"},
      {"clFlush:0", "calls count from 1"},
      {"clFlush:-1", "is not a call's number"},
      {"clFlush:99999999999999999999", "is not a call's number"},
      {"clFlush:1:", "is neither an error code"},
      {"clFlush:1:CL_SUCCESS", "an error code is negative"},
      {"clFlush:1:5", "an error code is negative"},
      {"clFlush:1:-5:-6", "only one code"},
      {"clFlush:1:late", "name a clEnqueue function"},
      {"clFlush:1:first-use", "makes no buffer or image"},
      {"clFlush:1:lost:-5", "codes of its own"},
      {"clEnqueueTask:1:late:hang", "only one way"},
      {"clSVMFree:1", "cannot fail"},
      {"clSVMAlloc:1:-5", "has no code"}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { Fault::Parse(each[0]); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(each[1])))
        << each[0];
  }
}

}  // namespace
}  // namespace clrig
