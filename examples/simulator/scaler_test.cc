// A small host, and the ways to test it on the simulator.

#include <span>
#include <vector>

#include "clrig/fakes/gtest/fixture.h"
#include "clrig/fakes/mock/mock_api.h"
#include "clrig/runtime/binary_runtime.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace {

using testing::ElementsAre;

constexpr const char* kSource = R"(
  kernel void scale(global float* values, float factor) { values[get_global_id(0)] *= factor; })";

// The code under test uploads on one queue and computes on another.
std::vector<float> Scale(clrig::Api& api, std::vector<float> values, float factor) {
  const clrig::Device device = clrig::FindDevices(api).front();
  const clrig::Context context(device);
  const clrig::Queue upload(context, device);
  const clrig::Queue compute(context, device);
  const auto program = clrig::Program::FromSource(context, kSource);
  program.Build();
  clrig::Kernel scale(program, "scale");
  const clrig::Buffer<float> buffer(context, values.size());

  const clrig::Transfer write = upload.WriteAsync(buffer, values);
  upload.Flush();
  compute.Launch(scale.SetArgs(buffer, factor), values.size(), {.after = {write.event()}});
  return compute.Read(buffer);
}

void ScaleBody(clrig::NDRange range, std::span<float> values, float factor) {
  for (size_t i = 0; i < range.size(); ++i) values[i] *= factor;
}

TEST(Scale, WaitsForTheUploadOnEverySchedule) {
  clrig::ForEachSchedule([](clrig::Rig& rig) {
    rig.DefineKernel("scale", ScaleBody);
    EXPECT_THAT(Scale(rig.api(), {1, 2, 3}, 2), clrig::WithinUlps({2, 4, 6}, 1));
  });
}

class ScaleTest : public clrig::BackendTest {};
CLRIG_INSTANTIATE_ON_BACKENDS(ScaleTest);

TEST_P(ScaleTest, Doubles) {
  rig().DefineKernel("scale", ScaleBody);
  EXPECT_THAT(Scale(api(), {1, 2, 3}, 2), ElementsAre(2, 4, 6));
}

// The rig fails the test for a leak.
TEST_P(ScaleTest, LeaksNothingWhenTheLaunchFails) {
  rig().DefineKernel("scale", ScaleBody);
  rig().Inject(clrig::Fault::Nth("clEnqueueNDRangeKernel", 1));
  EXPECT_THROW(Scale(api(), {1, 2, 3}, 2), clrig::Error);
}

TEST(Findings, CanBeExpected) {
  clrig::Rig rig;
  const clrig::Context context(clrig::FindDevices(rig.api()));
  cl_mem buffer = rig.api().clCreateBuffer(context.get(), 0, 4, nullptr, nullptr);
  rig.api().clReleaseMemObject(buffer);
  rig.api().clReleaseMemObject(buffer);
  EXPECT_THAT(rig.TakeFindings(), ElementsAre(clrig::IsError("double-release", "scaler_test.cc")));
}

TEST(Scale, UploadsThenLaunchesThenReads) {
  clrig::Simulator simulator;
  simulator.DefineKernel("scale", ScaleBody);
  Scale(simulator, {1, 2, 3}, 2);
  EXPECT_THAT(simulator.History(),
              ElementsAre(clrig::Ran("clEnqueueWriteBuffer"), clrig::Ran("scale"),
                          clrig::Ran("clEnqueueReadBuffer")));
  EXPECT_EQ(simulator.Launches().at(0).arguments.at(1).As<float>(), 2);
}

TEST(Scale, LeaksNothingWhenTheLaunchFails) {
  clrig::Simulator simulator;
  simulator.DefineKernel("scale", ScaleBody);
  testing::NiceMock<clrig::MockApi> api(simulator);
  EXPECT_CALL(api, clEnqueueNDRangeKernel).WillOnce(clrig::FailWith(CL_OUT_OF_RESOURCES));
  EXPECT_THROW(Scale(api, {1, 2, 3}, 2), clrig::Error);
  EXPECT_THAT(simulator.HeldObjects(), testing::IsEmpty());
}

TEST(BinaryRuntime, RunsTheStandInOfAnFpgaImage) {
  const std::vector<std::byte> image(4096, std::byte{0xAB});
  const auto card = clrig::Profile::BuiltIn("fpga").With<CL_PLATFORM_NAME>("Xilinx");
  clrig::Simulator simulator({.devices = {card}});
  simulator.DefineBinary(image, {"negate"});
  simulator.DefineKernel("negate", [](std::span<int> values) {
    for (int& value : values) value = -value;
  });

  std::vector<int> values = {1, 2, 3};
  clrig::BinaryRuntime runtime(simulator);
  runtime.PrepareDevices({.platform = "xilinx", .type = CL_DEVICE_TYPE_ACCELERATOR});
  runtime.CreateKernel("negate", image);
  runtime.CreateQueue(0);
  runtime.Launch("negate", 0, {runtime.Bind("negate", 0, values)});
  runtime.Await(0).get();
  EXPECT_THAT(values, ElementsAre(-1, -2, -3));
}

}  // namespace
