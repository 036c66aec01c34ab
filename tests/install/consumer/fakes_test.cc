// A user's test, with clrig::fakes alone.

#include "clrig/fakes/gtest/rig.h"
#include "clrig/fakes/mock/mock_api.h"
#include "clrig/runtime/error.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace {

TEST(Installed, MockFailsTheRuntime) {
  testing::StrictMock<clrig::MockApi> api;
  EXPECT_CALL(api, clGetPlatformIDs).WillOnce(clrig::FailWith(CL_OUT_OF_HOST_MEMORY));
  EXPECT_THAT([&] { clrig::Platform::All(api); },
              testing::ThrowsMessage<clrig::Error>(testing::HasSubstr("CL_OUT_OF_HOST_MEMORY")));
}

TEST(Installed, SimulatorRunsABody) {
  clrig::ForEachSchedule([](clrig::Rig& rig) {
    rig.DefineKernel("answer", [](std::span<int> out) { out[0] = 42; });
    const clrig::Context context(clrig::FindDevices(rig.api()));
    const clrig::Queue queue(context, context.Devices().front());
    const auto program =
        clrig::Program::FromSource(context, "kernel void answer(global int* out);");
    program.Build();
    const clrig::Buffer<int> out(context, 1);
    queue.Launch(clrig::Kernel(program, "answer").SetArgs(out));
    EXPECT_THAT(queue.Read(out), testing::ElementsAre(42));
  });
}

TEST(Installed, AFindingNamesTheUsersFunction) {
  clrig::Rig rig;
  const clrig::Context context(clrig::FindDevices(rig.api()));
  const clrig::Buffer<int> buffer(context, 1);
  const std::vector<clrig::Finding> leaks = rig.TakeFinalFindings();
  ASSERT_EQ(leaks.size(), 2U);
  for (const clrig::Finding& leak : leaks)
    EXPECT_THAT(leak.calls.at(0).stack.at(0).function, testing::EndsWith("_Test::TestBody"));
}

TEST(Installed, SimulatorCompilesAKernel) {
  clrig::Simulator simulator;
  const clrig::Context context(clrig::FindDevices(simulator));
  const clrig::Queue queue(context, context.Devices().front());
  const auto program =
      clrig::Program::FromSource(context, "kernel void answer(global int* out) { *out = 42; }");
  program.Build();
  const clrig::Buffer<int> out(context, 1);
  queue.Launch(clrig::Kernel(program, "answer").SetArgs(out));
  EXPECT_THAT(queue.Read(out), testing::ElementsAre(42));
}

}  // namespace
