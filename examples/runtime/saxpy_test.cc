// y = a * x + y, with the runtime's objects and with BinaryRuntime. docs/runtime.md quotes this
// file.

#include <vector>

#include "clrig/fakes/gtest/fixture.h"
#include "clrig/runtime/binary_runtime.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/tests/support/pocl.h"

namespace {

constexpr const char* kSource = R"(
    kernel void saxpy(float a, global const float* x, global float* y) {
      const size_t i = get_global_id(0);
      y[i] += a * x[i];
    })";

std::vector<float> Saxpy(clrig::Api& api, float a, std::span<const float> x,
                         std::span<const float> y) {
  const clrig::Device device = clrig::FindDevices(api).front();
  const clrig::Context context(device);
  const clrig::Queue queue(context, device);
  const auto program = clrig::Program::FromSource(context, kSource);
  program.Build();
  clrig::Kernel saxpy(program, "saxpy");

  const clrig::Buffer x_buffer(context, x, CL_MEM_READ_ONLY);
  const clrig::Buffer y_buffer(context, y);
  queue.Launch(saxpy.SetArgs(a, x_buffer, y_buffer), x.size());
  return queue.Read(y_buffer);
}

void SaxpyFromBinary(clrig::Api& api, const clrig::Binary& binary, float a,
                     std::span<const float> x, std::span<float> y) {
  clrig::BinaryRuntime runtime(api);
  runtime.PrepareDevices({.platform = "portable", .type = CL_DEVICE_TYPE_CPU});
  runtime.CreateKernel("saxpy", binary);
  runtime.CreateQueue(0);

  runtime.BindValue("saxpy", 0, a);
  runtime.Bind("saxpy", 1, x);
  runtime.Bind("saxpy", 2, y);
  runtime.Launch("saxpy", 0, {}, {.range = y.size()});
  runtime.Await(0).get();  // `y` now holds the result
}

class SaxpyTest : public clrig::BackendTest {};
CLRIG_INSTANTIATE_ON_BACKENDS(SaxpyTest);

TEST_P(SaxpyTest, RunsFromSource) {
  const std::vector<float> x = {1, 2, 3};
  const std::vector<float> y = {10, 20, 30};
  EXPECT_EQ(Saxpy(api(), 2, x, y), (std::vector<float>{12, 24, 36}));
}

TEST(Saxpy, RunsFromABinary) {
  const auto program =
      clrig::Program::FromSource(clrig::Context(clrig::test::PoclDevice()), kSource);
  program.Build();
  const std::vector<float> x = {1, 2, 3};
  std::vector<float> y = {10, 20, 30};
  SaxpyFromBinary(clrig::test::PoclApi(), program.Binaries().front(), 2, x, y);
  EXPECT_EQ(y, (std::vector<float>{12, 24, 36}));
}

}  // namespace
