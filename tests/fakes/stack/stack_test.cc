#include "clrig/fakes/stack/stack.h"

#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <gmock/gmock.h>

#include "clrig/fakes/device/find_below.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/report/collector.h"
#include "clrig/fakes/sim/simulator.h"
#include "clrig/fakes/trace/timeline.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/tests/support/disguise.h"

namespace clrig::internal::stack {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

struct Host {
  explicit Host(Api& table) : api(table) {
    program.Build();
    kernel = Kernel(program, "work");
  }

  // Returns the command's final status.
  cl_int Launch() const {
    Event event;
    queue.Launch(kernel, 1, {.event = &event});
    api.clFinish(queue.get());
    cl_int status = CL_QUEUED;
    api.clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
                       nullptr);
    return status;
  }

  Api& api;
  Device device = FindDevices(api).at(0);
  Context context{device};
  Queue queue{context, device};
  Program program = Program::FromSource(context, "kernel void work() {}");
  Kernel kernel;
};

struct Ears final : DeviceListener {
  void Ended(const EndedCommand& command) override { statuses.push_back(command.status); }
  bool WantsChoices() const override { return wants_choices; }
  void Chose(const Choice& choice) override { names.push_back(choice.name); }

  bool wants_choices = false;
  std::vector<cl_int> statuses;
  std::vector<std::string> names;
};

struct StackTest : testing::Test {
  StackTest() {
    simulator.DefineKernel("work", [] {});
  }

  Simulator simulator;
  DeviceControl& device = simulator;
  report::Collector collector;
};

TEST_F(StackTest, WithoutWrappersItIsTheDriver) {
  Stack stack(simulator, {});
  EXPECT_EQ(&stack.top(), &simulator);
  EXPECT_EQ(stack.checker(), nullptr);
  EXPECT_EQ(stack.injection(), nullptr);
  EXPECT_EQ(stack.log(), nullptr);
}

TEST_F(StackTest, TheDeviceIsFoundBelowEveryWrapperButNotInARealDriver) {
  ForwardingApi wrapper(simulator);
  Stack stack(wrapper, {.findings = &collector, .faults = true});
  stack.Trace(std::make_unique<trace::Log>());
  EXPECT_EQ(stack.device(), &device);
  EXPECT_EQ(FindBelow<DeviceControl>(stack.top()), &device);
  EXPECT_EQ(FindBelow<check::CheckerControl>(stack.top()), stack.checker());
  test::Disguise real(simulator);
  EXPECT_EQ(Stack(real, {}).device(), nullptr);
}

TEST_F(StackTest, TheTracerDrawsAFailedCallForWhichTheCheckerBlamesNobody) {
  Stack stack(simulator, {.findings = &collector, .faults = true});
  stack.Trace(std::make_unique<trace::Log>());
  stack.injection()->Add(Fault::Nth("clFlush", 1));
  {
    const Host host(stack.top());
    EXPECT_EQ(stack.top().clFlush(host.queue.get()), CL_OUT_OF_RESOURCES);
  }
  stack.Settle();
  EXPECT_THAT(collector.Finish(/*succeeded=*/false), IsEmpty());
  EXPECT_THAT(trace::LayOut(stack.log()->Copy(), {}, {}).slices,
              Contains(Field(&trace::Slice::look, trace::Slice::Look::kFailed)));
}

TEST_F(StackTest, ACallThatAWrapperMakesTwiceIsTwoCalls) {
  const report::CallScope tracer("clFlush", &simulator);
  const auto serial_below = [this] {
    const report::CallScope checker("clFlush", &collector);
    return report::CallScope::CurrentSerial();
  };
  const uint64_t own = report::CallScope::CurrentSerial();
  EXPECT_EQ(serial_below(), own);
  EXPECT_GT(serial_below(), own);
}

TEST_F(StackTest, ALinkThatIsMadeToFailIsNoFinding) {
  Stack stack(simulator, {.findings = &collector, .faults = true});
  Api& cl = stack.top();
  stack.injection()->Add(Fault::Nth("clLinkProgram", 1).WithCode(CL_LINK_PROGRAM_FAILURE));
  {
    const Host host(cl);
    const Program part = Program::FromSource(host.context, "kernel void work() {}");
    cl_program raw = part.get();
    ASSERT_EQ(cl.clCompileProgram(raw, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr),
              CL_SUCCESS);
    cl_int code = CL_SUCCESS;
    cl.clReleaseProgram(
        cl.clLinkProgram(host.context.get(), 0, nullptr, "", 1, &raw, nullptr, nullptr, &code));
    EXPECT_EQ(code, CL_LINK_PROGRAM_FAILURE);
  }
  EXPECT_THAT(collector.Finish(/*succeeded=*/false), IsEmpty());
}

TEST_F(StackTest, ASecondCheckerLeavesTheDeviceToTheFirst) {
  simulator.DefineKernel("work", [] { throw std::runtime_error("no luck"); });
  Stack stack(simulator, {.findings = &collector});
  Checker second(stack.top());
  Host(second).Launch();
  EXPECT_THAT(collector.Take(), Contains(Field(&Finding::rule, "kernel-failed")));
}

TEST_F(StackTest, ALaunchThatChangesThreadsBelowTheCheckerIsNotChecked) {
  struct OnAnotherThread final : ForwardingApi {
    using ForwardingApi::ForwardingApi;
    cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                  const size_t* offset, const size_t* global, const size_t* local,
                                  cl_uint waits, const cl_event* wait_list,
                                  cl_event* event) override {
      cl_int code = CL_SUCCESS;
      std::thread([&] {
        code = target().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                               waits, wait_list, event);
      }).join();
      return code;
    }
  } wrapper(simulator);
  Stack stack(wrapper, {.findings = &collector});
  Host(stack.top()).Launch();
  EXPECT_THAT(collector.Take(), ElementsAre(Field(&Finding::rule, "not-checked")));
}

TEST_F(StackTest, ASecondCheckerBlamesNobodyForABuildThatIsMadeToFail) {
  Checker first(simulator);
  Stack stack(first, {.findings = &collector, .faults = true});
  stack.injection()->Add(Fault::Nth("clBuildProgram", 1).WithCode(CL_BUILD_PROGRAM_FAILURE));
  EXPECT_THROW(Host{stack.top()}, Error);
  EXPECT_THAT(collector.Finish(/*succeeded=*/false), IsEmpty());
}

TEST_F(StackTest, EachListenerHearsUntilItLeavesAndOnlyWhatItWants) {
  Ears plain;
  Ears surveyor;
  surveyor.wants_choices = true;
  device.Subscribe(plain);
  device.Subscribe(surveyor);
  const Host host(simulator);
  host.Launch();
  device.Unsubscribe(surveyor);
  host.Launch();
  device.Unsubscribe(plain);
  EXPECT_THAT(plain.statuses, ElementsAre(CL_COMPLETE, CL_COMPLETE));
  EXPECT_THAT(plain.names, IsEmpty());
  EXPECT_THAT(surveyor.statuses, ElementsAre(CL_COMPLETE));
  EXPECT_THAT(surveyor.names, Contains("work").Times(1));
}

TEST_F(StackTest, AFaultBefallsOneCommandOfItsOwnCallOnItsOwnDevice) {
  Simulator other;
  other.DefineKernel("work", [] {});
  const Host host(simulator);
  const Host bystander(other);
  const report::CallScope scope("clEnqueueNDRangeKernel", nullptr);
  const uint64_t call = report::CallScope::CurrentSerial();
  const DeviceFault fault{.code = CL_OUT_OF_HOST_MEMORY};

  device.Inject(call, fault);
  device.Withdraw(call);
  EXPECT_EQ(host.Launch(), CL_COMPLETE);

  device.Inject(call, fault);
  EXPECT_EQ(bystander.Launch(), CL_COMPLETE);
  {
    const report::CallScope from_a_callback("clEnqueueNDRangeKernel", nullptr);
    EXPECT_EQ(host.Launch(), CL_COMPLETE);
  }
  EXPECT_EQ(host.Launch(), CL_OUT_OF_HOST_MEMORY);
  EXPECT_EQ(host.Launch(), CL_COMPLETE);
}

}  // namespace
}  // namespace clrig::internal::stack
