// Programs, kernels and launches on a device that compiles OpenCL C.

#include <algorithm>
#include <array>
#include <stdexcept>

#include "clrig/tests/runtime/device/fixture.h"

namespace clrig::test {
namespace {

constexpr std::string_view kSetTo = "kernel void set_to(global int* out) { *out = VALUE; }";

class Programs : public DeviceTest {
 public:
  Program Built(std::string_view source, const std::string& options = "") const {
    Program program = Program::FromSource(context, source);
    program.Build({options});
    return program;
  }

  cl_int RunSetTo(const Program& program) const {
    const Buffer<cl_int> out(context, 1);
    queue.Launch(Kernel(program, "set_to").SetArgs(out));
    return queue.Read(out).at(0);
  }
};

TEST_F(Programs, AreBuiltWithOptionsAndComeBackFromTheirBinaries) {
  const Program program = Built(kSetTo, "-DVALUE=42");
  EXPECT_EQ(program.BuildStatus(device), CL_BUILD_SUCCESS);
  EXPECT_EQ(program.Info<CL_PROGRAM_SOURCE>(), kSetTo);
  EXPECT_EQ(RunSetTo(program), 42);
  const Program reloaded =
      Program::FromBinaries(context, program.Devices(), {program.Binaries().at(0)});
  reloaded.Build();
  EXPECT_EQ(RunSetTo(reloaded), 42);
}

TEST_F(Programs, AFailedBuildCarriesItsLog) {
  const Program program = Program::FromSource(context, kSetTo);
  CLRIG_EXPECT_CONTAINS(Caught<BuildError>([&] { program.Build(); }).log(), "VALUE");
  EXPECT_EQ(program.BuildStatus(device), CL_BUILD_ERROR);
  int calls = 0;
  std::future<void> built = program.BuildAsync({}, [&](const Program&) { ++calls; });
  CLRIG_EXPECT_CONTAINS(Caught<BuildError>([&] { built.get(); }).log(), "VALUE");
  EXPECT_EQ(calls, 1);
}

TEST_F(Programs, ABuildsCallbackMayReadBinariesLaunchAndThrow) {
  cl_int result = 0;
  std::future<void> built =
      Program::FromSource(context, kSetTo).BuildAsync({"-DVALUE=42"}, [&](const Program& program) {
        EXPECT_FALSE(program.Binaries().at(0).empty());
        result = RunSetTo(program);
        throw std::range_error("from the callback");
      });
  EXPECT_THROW(built.get(), std::range_error);
  EXPECT_EQ(result, 42);
}

TEST_F(Programs, AreCompiledWithNamedHeadersAndLinked) {
  const Program header = Program::FromSource(context, "int answer(void);\n#define VALUE answer()");
  const Program caller =
      Program::FromSource(context, "#include \"answer.h\"\n" + std::string(kSetTo));
  const Program callee = Program::FromSource(context, "int answer(void) { return 7; }");
  caller.Compile({{"answer.h", header}});
  callee.Compile({});
  EXPECT_EQ(caller.BuildInfo<CL_PROGRAM_BINARY_TYPE>(device),
            cl_program_binary_type{CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT});
  EXPECT_EQ(RunSetTo(Program::Link(context, {caller, callee})), 7);
  EXPECT_EQ(Caught<BuildError>([&] { Program::Link(context, {caller}); }).call(), "clLinkProgram");
}

TEST_F(Programs, WhatIsNotIlIsRefusedCleanly) {
  EXPECT_EQ(Caught([&] { Program::FromIl(context, Binary(64)); }).call(), "clCreateProgramWithIL");
}

TEST_F(Programs, AreStillBuiltAfterTheCompilerIsUnloaded) {
  device.GetPlatform().UnloadCompiler();
  UnloadCompiler(api);
  EXPECT_EQ(RunSetTo(Built(kSetTo, "-DVALUE=3")), 3);
}

using Kernels = Programs;

TEST_F(Kernels, AreMadeAllAtOnceAndQueried) {
  const Program program = Built(R"(
      kernel void first(global const float* in) {}
      kernel __attribute__((reqd_work_group_size(4, 2, 1))) void second(int count) {})",
                                "-cl-kernel-arg-info");
  std::vector<Kernel> kernels = Kernel::All(program);
  std::ranges::sort(kernels, {}, &Kernel::name);
  ASSERT_EQ(kernels.size(), 2U);
  EXPECT_EQ(kernels[0].name(), "first");
  EXPECT_EQ(kernels[0].Info<CL_KERNEL_NUM_ARGS>(), 1U);
  EXPECT_EQ(kernels[0].ArgInfo<CL_KERNEL_ARG_TYPE_NAME>(0), "float*");
  EXPECT_EQ(kernels[1].WorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device),
            (std::array<size_t, 3>{4, 2, 1}));
  CLRIG_EXPECT_CONTAINS(ErrorOf([&] { const Kernel unknown(program, "third"); }), "second");
  CLRIG_EXPECT_CONTAINS(ErrorOf([&] { kernels[1].SetArg(0, 1.0); }),
                        R"(CL_INVALID_ARG_SIZE: argument 0 of kernel "second")");
}

TEST_F(Kernels, TakeValuesMemoryLocalMemoryAndNull) {
  Kernel kernel(Built(R"(
      kernel void reverse(global int* data, local int* tile, int2 line, global int* absent) {
        const size_t i = get_local_id(0);
        tile[i] = data[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        data[i] = absent ? -1 : tile[get_local_size(0) - 1 - i] * line.x + line.y;
      })"),
                "reverse");
  const Buffer data(context, Iota(4));
  const NDRange range = NDRange(4).WithLocal({4});
  queue.Launch(kernel.SetArgs(data, Local<cl_int>(4), cl_int2{{10, 1}}, nullptr), range);
  EXPECT_EQ(queue.Read(data), (Ints{31, 21, 11, 1}));

  if (!HasSvm()) return;
  const SvmBuffer<cl_int> svm(context, 4);
  queue.Write(svm, Iota(4));
  queue.Launch(kernel.SetArgs(svm), range);
  EXPECT_EQ(queue.Read(svm), (Ints{31, 21, 11, 1}));
}

TEST_F(Kernels, TakeImagesAndSamplers) {
  if (!HasImages()) GTEST_SKIP() << "the device has no images";
  Kernel kernel(Built(R"(
      kernel void look(read_only image2d_t image, sampler_t sampler, global int* out) {
        *out = read_imagei(image, sampler, (int2)(5, 0)).x;
      })"),
                "look");
  const Image image(context, {CL_RGBA, CL_SIGNED_INT32}, ImageShape::Of2D(2, 1), Iota(8));
  const Sampler to_edge(context);
  const Sampler to_border(context, {.addressing = CL_ADDRESS_CLAMP});
  const Buffer<cl_int> out(context, 1);
  queue.Launch(kernel.SetArgs(image, to_edge, out));
  EXPECT_EQ(queue.Read(out), Ints{4});
  queue.Launch(kernel.SetArgs(image, to_border, out));
  EXPECT_EQ(queue.Read(out), Ints{0});
}

TEST_F(Kernels, RunOverOneToThreeDimensionsWithOffsetsAndPast32Bits) {
  if (device.Info<CL_DEVICE_ADDRESS_BITS>() < 64)
    GTEST_SKIP() << "the device's size_t is too small";
  // Only the last work-item writes: its ids, and the number of work-items.
  Kernel kernel(Built(R"(
      kernel void last(global ulong* out) {
        if (get_group_id(2) != get_num_groups(2) - 1) return;
        for (uint d = 0; d < 3; ++d) {
          if (get_global_id(d) != get_global_offset(d) + get_global_size(d) - 1) return;
        }
        for (uint d = 0; d < 3; ++d) out[d] = get_global_id(d);
        out[3] = get_global_size(0) * get_global_size(1) * get_global_size(2);
      })"),
                "last");
  using Longs = std::vector<cl_ulong>;
  const Buffer<cl_ulong> out(context, 4);
  const auto run = [&](const NDRange& range) {
    queue.Launch(kernel.SetArgs(out), range);
    return queue.Read(out);
  };
  EXPECT_EQ(run({}), (Longs{0, 0, 0, 1}));
  EXPECT_EQ(run(NDRange(8).WithOffset({100})), (Longs{107, 0, 0, 8}));
  EXPECT_EQ(run(NDRange(4, 6).WithLocal({2, 3}).WithOffset({10, 20})), (Longs{13, 25, 0, 24}));
  EXPECT_EQ(run(NDRange(2, 3, 4).WithOffset({1, 2, 3})), (Longs{2, 4, 6, 24}));
  EXPECT_EQ(run(NDRange(16, 256, 1048576).WithLocal({16, 16, 1})),
            (Longs{15, 255, 1048575, 1ULL << 32}));
}

}  // namespace
}  // namespace clrig::test
