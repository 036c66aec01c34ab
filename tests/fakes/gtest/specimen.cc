// Tests, some of which fail, for flags_test.py to run and read.

#include <cstdlib>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>

#include "clrig/fakes/gtest/fixture.h"
#include "clrig/runtime/error.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig {
namespace {

void Introduce(const Rig& rig) {
  const Device device = FindDevices(rig.api()).front();
  std::cout << "platform: " << device.GetPlatform().Info<CL_PLATFORM_NAME>() << "\n";
  std::cout << "devices: " << FindDevices(rig.api()).size() << "\n";
  if (rig.simulated())
    std::cout << "schedule: " << rig.simulator().options().schedule.ToString() << "\n";
}

TEST_F(RigTest, Introduces) { Introduce(rig()); }

CLRIG_INSTANTIATE_ON_BACKENDS(BackendTest);

TEST_P(BackendTest, Introduces) { Introduce(rig()); }

TEST(Schedules, MissAnEvent) {
  ForEachSchedule([](Rig& rig) {
    rig.Suppress("*");  // or the checker would fail the first schedule
    Introduce(rig);
    const Context context(FindDevices(rig.api()));
    const Queue queue(context, context.Devices().front(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const Buffer<int> buffer(context, 1);
    queue.Fill(buffer, 1);
    EXPECT_EQ(queue.Read(buffer)[0], 1);
  });
}

void LaunchWithNoArguments(Rig& rig) {
  const Context context(FindDevices(rig.api()));
  const Queue queue(context, context.Devices().front());
  const auto program = Program::FromSource(context, "kernel void k() {}");
  program.Build();
  queue.Launch(Kernel(program, "k"));
  queue.Read(Buffer<int>(context, 1));
}

void MissAnArgument(Rig& rig) {
  rig.DefineKernel("k", [](int /*value*/) {});
  LaunchWithNoArguments(rig);
}

TEST(Refusal, OnASchedule) { ForEachSchedule(MissAnArgument); }

TEST_F(RigTest, Refusal) { MissAnArgument(rig()); }

TEST(Refusal, InAPlainRig) {
  Rig rig;
  MissAnArgument(rig);
}

TEST(Refusal, Expected) {
  Rig rig;
  rig.Suppress("argument-unset");
  EXPECT_THROW(MissAnArgument(rig), Error);
}

TEST_P(BackendTest, Leaks) {
  cl_device_id device = FindDevices(api()).front().get();
  std::cout << "line: " << __LINE__ + 1 << "\n";
  api().clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
}

TEST(Findings, NoLeakAfterAFailure) {
  Rig rig;
  cl_device_id device = FindDevices(rig.api()).front().get();
  rig.api().clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  FAIL();
}

TEST(Findings, Warning) {
  ForEachSchedule([](Rig& rig) {
    const Context context(FindDevices(rig.api()));
    const Queue first(context, context.Devices().front());
    const Queue second(context, context.Devices().front());
    const Buffer<int> buffer(context, 1);
    Event unflushed;
    first.Fill(buffer, 1, {.event = &unflushed});
    second.Read(buffer, {.after = {unflushed}});
  });
}

TEST(Schedules, BodyThrows) {
  ForEachSchedule([](Rig& rig) {
    rig.DefineKernel("k", [] { throw std::runtime_error("no luck"); });
    LaunchWithNoArguments(rig);
  });
}

TEST(Schedules, Throw) {
  ForEachSchedule([](Rig& /*rig*/) { throw std::runtime_error("no luck"); });
}

void LaunchFourItems() {
  const Rig rig;
  const Context context(FindDevices(rig.api()));
  const Queue queue(context, context.Devices().front());
  const auto program = Program::FromSource(context, R"(kernel void k(global int* out) {
    if (get_global_id(0) < 3)
      out[get_global_id(0)] = 1;
  })");
  program.Build();
  const Buffer<int> out(context, 3);
  Kernel kernel(program, "k");
  kernel.SetArgs(out);
  queue.Launch(kernel, NDRange(4));
  EXPECT_EQ(queue.Read(out)[2], 1);
}

[[noreturn]] void LaunchAndAbort() {
  LaunchFourItems();
  std::abort();
}

void LaunchALargeGroup(Api& api) {
  const Context context(FindDevices(api).front());
  const Queue queue(context, context.Devices().front());
  const auto program = Program::FromSource(context, "kernel void k() {}");
  program.Build();
  queue.Launch(Kernel(program, "k"), NDRange(512).WithLocal({512}));
  queue.Finish();
}

TEST_F(RigTest, LaunchesALargeGroup) { LaunchALargeGroup(api()); }

void ReleaseTwice(Api& api) {
  const Context context(FindDevices(api));
  cl_mem buffer = api.clCreateBuffer(context.get(), 0, 4, nullptr, nullptr);
  api.clReleaseMemObject(buffer);
  api.clReleaseMemObject(buffer);
}

Rig& StaticRig() {
  static Rig rig;
  return rig;
}

TEST(Static, Bad) { ReleaseTwice(StaticRig().api()); }
TEST(Static, Introduces) { Introduce(StaticRig()); }
TEST(Static, LaunchesALargeGroup) { LaunchALargeGroup(StaticRig().api()); }

TEST(Static, Leaks) {
  cl_device_id device = FindDevices(StaticRig().api()).front().get();
  StaticRig().api().clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
}

TEST(Static, ErrsAtExit) {
  StaticRig();
  ASSERT_EQ(std::atexit([] { ReleaseTwice(StaticRig().api()); }), 0);
}

class Suite : public testing::Test {
 protected:
  static void SetUpTestSuite() { rig_ = std::make_unique<Rig>(); }
  static void TearDownTestSuite() { rig_.reset(); }

  static inline std::unique_ptr<Rig> rig_;
};

TEST_F(Suite, Bad) { ReleaseTwice(rig_->api()); }
TEST_F(Suite, Introduces) { Introduce(*rig_); }
TEST_F(Suite, LeavesItsRigAlone) { EXPECT_NE(rig_, nullptr); }

TEST(Plain, Introduces) { Introduce(Rig()); }
TEST(Plain, NamesASchedule) { Introduce(Rig({.schedule = Schedule::Eager()})); }
TEST(Plain, NamesItsDevice) { Introduce(Rig({.devices = {Profile()}})); }

TEST_F(RigTest, DiesOnItsDevice) {
  const std::string name = FindDevices(api()).front().Info<CL_DEVICE_NAME>();
  EXPECT_DEATH((std::cerr << name << '\n', std::abort()), name);
}

TEST_F(RigTest, NeedsTheHistory) { EXPECT_THAT(rig().simulator().History(), testing::IsEmpty()); }

TEST_F(RigTest, NeedsALateFault) {
  rig().Inject(Fault::Nth("clEnqueueNDRangeKernel", 1).Late());
  ADD_FAILURE() << "the test goes on";
}

TEST(Coverage, Twice) {
  LaunchFourItems();
  LaunchFourItems();
}

TEST(Coverage, InAChild) {
  EXPECT_DEATH(LaunchAndAbort(), "");
  LaunchFourItems();
}

TEST(Coverage, Crashes) { LaunchAndAbort(); }

}  // namespace
}  // namespace clrig
