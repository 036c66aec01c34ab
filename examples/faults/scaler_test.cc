// A small host, and the ways to test its error paths.

#include <span>
#include <vector>

#include "clrig/fakes/gtest/fixture.h"
#include "clrig/fakes/gtest/sweep.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace {

using testing::ElementsAre;

std::vector<float> Scale(clrig::Api& api, const std::vector<float>& values, float factor) {
  const clrig::Context context(clrig::FindDevices(api).front());
  const clrig::Queue queue(context, context.Devices().front());
  const auto program = clrig::Program::FromSource(
      context, "kernel void scale(global float* x, float a) { x[get_global_id(0)] *= a; }");
  program.Build();
  const clrig::Buffer buffer(context, values);
  queue.Launch(clrig::Kernel(program, "scale").SetArgs(buffer, factor), values.size());
  return queue.Read(buffer);
}

void ScaleBody(std::span<float> values, float factor) {
  for (float& value : values) value *= factor;
}

TEST(Scale, HandlesEveryError) {
  clrig::SweepFaults([](clrig::Rig& rig) {
    rig.DefineKernel("scale", ScaleBody);
    EXPECT_THAT(Scale(rig.api(), {1, 2, 3}, 2), ElementsAre(2, 4, 6));
  });
}

TEST(Scale, ThrowsIfItsKernelFails) {
  clrig::Rig rig;
  rig.DefineKernel("scale", ScaleBody);
  rig.Inject(clrig::Fault::Nth("clEnqueueNDRangeKernel", 1).Late());
  EXPECT_THROW(Scale(rig.api(), {1, 2, 3}, 2), clrig::Error);
}

// A call can be made to fail over a real driver too.
class ScaleTest : public clrig::BackendTest {};
CLRIG_INSTANTIATE_ON_BACKENDS(ScaleTest);

TEST_P(ScaleTest, ThrowsIfTheDeviceIsFull) {
  rig().Inject(clrig::Fault::Nth("clCreateBuffer", 1));
  EXPECT_THROW(Scale(api(), {1, 2, 3}, 2), clrig::Error);
}

TEST_P(ScaleTest, HandlesEveryError) {
  const auto test = [](clrig::Rig& rig) {
    rig.DefineKernel("scale", ScaleBody);
    EXPECT_THAT(Scale(rig.api(), {1, 2, 3}, 2), ElementsAre(2, 4, 6));
  };
  clrig::SweepFaults(test, {.backend = GetParam()});
}

}  // namespace
