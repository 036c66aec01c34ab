// Kernels as C++ bodies, and the programs that they stand in for.

#include <array>
#include <chrono>
#include <stdexcept>
#include <vector>

#include "clrig/runtime/binary_runtime.h"
#include "clrig/tests/fakes/sim/host.h"

namespace clrig::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using namespace std::chrono_literals;

struct Affine {
  cl_float scale;
  cl_int shift;
};

TEST(Body, TakesBuffersScalarsVectorsStructsAndLocalMemory) {
  Host host;
  Kernel kernel = host.Define("mix", [](std::span<const int> in, std::span<float> out,
                                        Affine affine, cl_float4 bias, LocalSpan<int> scratch) {
    for (size_t i = 0; i < in.size(); ++i) {
      out[i] = static_cast<float>(in[i] + affine.shift) * affine.scale + bias.s[i];
    }
    out[2] = static_cast<float>(scratch.size());
  });
  const Buffer in(host.context, std::vector{1, 2});
  const Buffer<float> out(host.context, 3);
  host.queue.Launch(
      kernel.SetArgs(in, out, Affine{2, 10}, cl_float4{{0.5F, 0.25F}}, Local<int>(7)));
  EXPECT_THAT(host.queue.Read(out), ElementsAre(22.5F, 24.25F, 7));
}

TEST(Body, SeesTheRangeOnceEvenIfItIsHuge) {
  Host host;
  std::vector<NDRange> seen;
  const Kernel kernel = host.Define("look", [&](const NDRange& range) { seen.push_back(range); });
  const NDRange range = NDRange(16, 256, 1048576).WithLocal({16, 16, 1}).WithOffset({1, 2, 3});
  host.queue.Launch(kernel, range);
  host.queue.Launch(kernel, 0);
  host.queue.Finish();
  EXPECT_TRUE(seen == std::vector{range});
}

TEST(Body, TakesImagesAndSamplers) {
  Host host;
  SamplerState seen;
  Kernel kernel = host.Define(
      "flip", [&](ImageView<const cl_uint> in, ImageView<cl_uint> out, SamplerState sampler) {
        seen = sampler;
        for (size_t y = 0; y < in.height(); ++y) {
          for (size_t x = 0; x < in.width(); ++x) out(y, x) = in(x, y);
        }
      });
  const cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
  std::array<cl_uint, 8> padded = {1, 2, 3, 0, 4, 5, 6, 0};
  Api& api = host.simulator;
  const Memory in(api,
                  api.clCreateImage2D(host.context.get(), CL_MEM_COPY_HOST_PTR, &format, 3, 2, 16,
                                      padded.data(), nullptr),
                  Ownership::kAdopt);
  const Image out(api,
                  api.clCreateImage2D(host.context.get(), 0, &format, 2, 3, 0, nullptr, nullptr),
                  Ownership::kAdopt);
  const Handle<cl_sampler> sampler(
      api,
      api.clCreateSampler(host.context.get(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR, nullptr),
      Ownership::kAdopt);
  host.queue.Launch(kernel.SetArgs(in, out, sampler));
  std::array<cl_uint, 6> pixels{};
  host.queue.ReadImage(out, {.region = {2, 3, 1}}, pixels);
  EXPECT_THAT(pixels, ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_FALSE(seen.normalized_coordinates);
  EXPECT_EQ(seen.filter, CL_FILTER_LINEAR);

  host.queue.Launch(kernel.SetArgs(in, in, sampler));
  host.queue.Finish();
  EXPECT_THAT(
      host.simulator.TakeFailures(),
      ElementsAre(R"(kernel "flip" failed: pixel (0, 2, 0) is outside an image of 3 x 2 x 1)"));
}

TEST(Body, FollowsPointersInSvm) {
  Host host;
  struct Node {
    int value;
    Node* next;
  };
  Kernel kernel = host.Define("follow", [](std::span<Node> nodes) {
    nodes[0].value = nodes[0].next->value + static_cast<int>(nodes.size());
  });
  const SvmBuffer<Node> nodes(host.context, 3);
  host.queue.Write(nodes, std::vector<Node>{{10, nullptr}, {0, nodes.get()}, {0, nullptr}});
  host.queue.Launch(kernel.SetArgs(nodes.Slice(1, 2)));
  EXPECT_EQ(host.queue.Read(nodes)[1].value, 12);
}

TEST(Body, HasItsArgumentsAsTheyWereWhenEnqueued) {
  Host host;
  std::vector<int> seen;
  Kernel kernel = host.Define("note", [&](int value, std::span<int> optional) {
    seen.push_back(value + static_cast<int>(optional.size()));
  });
  host.queue.Launch(kernel.SetArgs(1, nullptr));
  {
    const Buffer<int> released(host.context, 2);
    host.queue.Launch(kernel.SetArgs(10, released));
  }
  kernel.SetArg(0, 100);
  host.queue.Finish();
  EXPECT_THAT(seen, ElementsAre(1, 12));
}

TEST(Body, RefusesArgumentsAsADriverWouldAndSaysWhy) {
  Host host;
  Kernel kernel = host.Define("saxpy", [](float, std::span<float>, LocalSpan<float>) {},
                              {.argument_names = {"a", "y", "tile"}});
  const Buffer<float> buffer(host.context, 4);
  EXPECT_EQ(
      host.Refusal([&] { kernel.SetArg(0, 2.0); }),
      R"(clSetKernelArg failed with CL_INVALID_ARG_SIZE: argument 0 ("a") of kernel "saxpy": it takes 4 bytes, not 8)");
  EXPECT_THAT(host.Refusal([&] { kernel.SetArg(1, 2.0F); }), HasSubstr("CL_INVALID_ARG_SIZE"));
  EXPECT_THAT(host.Refusal([&] { kernel.SetArg(1, cl_ulong{42}); }),
              HasSubstr("CL_INVALID_MEM_OBJECT"));
  EXPECT_THAT(host.Refusal([&] { kernel.SetArg(2, buffer); }), HasSubstr("CL_INVALID_ARG_VALUE"));
  EXPECT_THAT(host.Refusal([&] { kernel.SetArg(3, 1); }),
              HasSubstr(R"(CL_INVALID_ARG_INDEX: kernel "saxpy" has 3 arguments)"));
  EXPECT_THAT(
      host.Refusal([&] { host.queue.Launch(kernel.SetArgs(2.0F, buffer)); }),
      HasSubstr(R"(CL_INVALID_KERNEL_ARGS: argument 2 ("tile") of kernel "saxpy" is not set)"));
  EXPECT_THAT(
      host.Refusal([&] { host.queue.Launch(kernel.SetArgs(2.0F, buffer, Local<float>(8193))); }),
      HasSubstr("takes 32772 bytes of local memory, but CL_DEVICE_LOCAL_MEM_SIZE is 32768"));

  kernel.SetArgs(2.0F, Buffer<float>(host.context, 4), Local<float>(1));
  EXPECT_THAT(
      host.Refusal([&] { host.queue.Launch(kernel); }),
      HasSubstr(
          R"(CL_INVALID_MEM_OBJECT: argument 1 ("y") of kernel "saxpy": the memory object was released)"));
  EXPECT_THAT(host.simulator.History(), IsEmpty());
}

TEST(Body, CanRequireALocalSize) {
  Host host;
  size_t local = 0;
  const Kernel kernel = host.Define("tile", [&](NDRange range) { local = range.local()[0]; },
                                    {.required_local = {16}});
  EXPECT_THAT(host.Refusal([&] { host.queue.Launch(kernel, NDRange(64).WithLocal({8})); }),
              HasSubstr("reqd_work_group_size"));
  host.queue.Launch(kernel, 64);
  host.queue.Finish();
  EXPECT_EQ(local, 16);
}

TEST(Body, IsHeldToTheLimitsThatTheRuntimeThenNames) {
  Host host;
  Kernel kernel = host.Define("k", [](int) {});
  EXPECT_THAT([&] { host.queue.Launch(kernel); },
              testing::ThrowsMessage<Error>(HasSubstr("an argument is not set")));
  EXPECT_THAT([&] { host.queue.Launch(kernel.SetArgs(1), NDRange(512).WithLocal({512})); },
              testing::ThrowsMessage<Error>(HasSubstr("its groups hold up to 256 work-items")));
  EXPECT_THAT([&] { Kernel(Program::FromSource(host.context, "kernel void k(int);"), "k"); },
              testing::ThrowsMessage<Error>(HasSubstr("build the program first")));
}

TEST(Body, TakesItsVirtualDuration) {
  Host host;
  Event event;
  host.queue.Launch(host.Define("slow", [] {}, {.duration = 1h, .duration_per_item = 2ns}), 500,
                    {.event = &event});
  event.Wait();
  EXPECT_EQ(event.Duration(), 1h + 1us);
}

TEST(Body, ThatThrowsFailsItsCommandAndWhatFollows) {
  Host host;
  std::string told;
  const Context context(host.device,
                        {.on_error = [&](std::string_view message) { told = message; }});
  const Queue queue(context, host.device);
  host.simulator.DefineKernel("fragile", [] { throw std::runtime_error("no luck"); });
  const auto program = Program::FromSource(context, "kernel void fragile() {}");
  program.Build();
  const Buffer<int> buffer(context, 1);
  Event event;
  queue.Launch(Kernel(program, "fragile"), 1, {.event = &event});
  EXPECT_THAT(host.Refusal([&] { queue.Read(buffer); }),
              HasSubstr("CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"));
  EXPECT_EQ(event.Status(), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(told, R"(kernel "fragile" failed: no luck)");
  EXPECT_THAT(host.simulator.TakeFailures(), ElementsAre(told));
  EXPECT_THAT(host.simulator.TakeFailures(), IsEmpty());
  EXPECT_NO_THROW(queue.Read(buffer));
}

TEST(Body, MayThrowAnything) {
  Host host;
  const auto failure = [&host](const std::string& name, const auto& value) {
    // NOLINTNEXTLINE(bugprone-std-exception-baseclass,misc-throw-by-value-catch-by-reference)
    host.queue.Launch(host.Define(name, [thrown = value] { throw thrown; }));
    host.queue.Finish();
    return host.simulator.TakeFailures().at(0);
  };
  EXPECT_EQ(failure("a", "a literal"), R"(kernel "a" failed: a literal)");
  EXPECT_EQ(failure("b", std::string("a string")), R"(kernel "b" failed: a string)");
  EXPECT_EQ(failure("c", 3), R"(kernel "c" failed: an exception that is not a std::exception)");
}

TEST(Body, ThatAlwaysFailsIsListedTwentyTimesAndThenCounted) {
  Host host;
  const Kernel kernel = host.Define("fragile", [] { throw std::runtime_error("no luck"); });
  for (int i = 0; i < 23; ++i) {
    host.queue.Launch(kernel);
    host.queue.Finish();
  }
  const std::vector<std::string> failures = host.simulator.TakeFailures();
  ASSERT_EQ(failures.size(), 21);
  EXPECT_EQ(failures.back(), "and 3 more failures");
}

TEST(Body, IsRefusedAnImageWhosePixelsHaveAnotherSize) {
  Host host;
  Kernel kernel = host.Define("look", [](ImageView<const cl_uint> /*image*/) {});
  const Image image(host.context, {CL_RGBA, CL_FLOAT}, ImageShape::Of2D(2, 2));
  EXPECT_THAT(host.Refusal([&] { kernel.SetArgs(image); }),
              HasSubstr("the body takes pixels of 4 bytes, not 16"));
}

TEST(Body, ThatWritesPastItsBufferIsNamed) {
  Host host;
  Kernel kernel = host.Define(
      "clear", [](NDRange range, std::span<int> out) { std::fill_n(out.data(), range.size(), 0); });
  const Buffer<int> buffer(host.context, 10);
  host.queue.Launch(kernel.SetArgs(buffer), 16);
  host.queue.Finish();
  host.queue.Launch(kernel, 10);
  host.queue.Finish();
  EXPECT_THAT(host.simulator.TakeFailures(), ElementsAre(AllOf(HasSubstr("byte 40 of argument 0"),
                                                               HasSubstr("which has 40 bytes"))));
}

TEST(Body, CannotWaitForItself) {
  Host host;
  host.queue.Launch(host.Define("impatient", [&] { host.queue.Finish(); }));
  host.queue.Finish();
  EXPECT_THAT(host.simulator.TakeFailures(),
              ElementsAre(HasSubstr("clFinish failed with CL_INVALID_OPERATION")));
}

TEST(Body, WithBadOptionsIsRefusedAtOnce) {
  Simulator simulator;
  EXPECT_THROW(simulator.DefineKernel("k", [](int) {}, {.argument_names = {"a", "b"}}),
               std::invalid_argument);
  EXPECT_THROW(simulator.DefineKernel("k", [] {}, {.duration = -1ns}), std::invalid_argument);
  EXPECT_THROW(simulator.DefineBinary(""), std::invalid_argument);
  EXPECT_THROW(Simulator({.devices = {}}), std::invalid_argument);
  EXPECT_THROW(Simulator({.pause = 0ms}), std::invalid_argument);
  EXPECT_THROW(Simulator({.kernel_time_limit = -1s}), std::invalid_argument);
}

TEST(BodyProgram, HasTheKernelsThatItsSourceDeclares) {
  Host host;
  for (const char* name : {"first", "second", "by_macro", "helper", "commented", "quoted", "other"})
    host.simulator.DefineKernel(name, [] {});
  const Program program = host.Build(R"(
      #define MAKE(name) \
        kernel void name() {}
      void helper(void) { printf("kernel void quoted("); }  // kernel void commented()
      /* kernel void commented() */
      __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
      second (global int* other) { helper(); }
      kernel void __attribute__((vec_type_hint(int))) first(void) {}
      MAKE(by_macro))");
  EXPECT_EQ(program.Info<CL_PROGRAM_KERNEL_NAMES>(), "second;first;by_macro");
  EXPECT_THAT(host.Refusal([&] { Kernel(program, "other"); }),
              HasSubstr(R"(the program has no kernel "other")"));
  EXPECT_EQ(host.Build("a placeholder").Info<CL_PROGRAM_NUM_KERNELS>(), 7);
}

TEST(BodyProgram, BinaryLoadsInAnotherSimulatorUnlessItIsDamaged) {
  Host maker;
  maker.simulator.DefineKernel("k", [] {});
  const Binary binary = maker.Build("kernel void k() {}").Binaries().at(0);
  Host host;
  host.simulator.DefineKernel("k", [] {});
  const auto load = [&](std::span<const std::byte> bytes) {
    return Program::FromBinaries(host.context, {&host.device, 1}, {bytes});
  };
  const Program program = load(binary);
  program.Build();
  EXPECT_EQ(program.Info<CL_PROGRAM_KERNEL_NAMES>(), "k");
  for (size_t i = 1; i < binary.size(); ++i) {
    Binary changed = binary;
    changed[i] ^= std::byte{1};
    EXPECT_THROW(load(changed), BinaryError) << i;
    EXPECT_THROW(load(std::span(binary).first(i)), BinaryError) << i;
  }
}

TEST(BodyProgram, AnyBytesStandInForAnImageOnEachOfTwoCards) {
  const Profile card = Profile::BuiltIn("fpga");
  Simulator simulator({.devices = {card, card}});
  const Binary image(100, std::byte{7});
  simulator.DefineBinary(image, {"increment"});
  simulator.DefineKernel("increment", [](std::span<int> values) { ++values[0]; });
  simulator.DefineKernel("elsewhere", [] {});
  std::vector values = {40};
  {
    BinaryRuntime runtime(simulator);
    runtime.PrepareDevices();
    EXPECT_THROW(runtime.CreateKernel("increment", Binary(100, std::byte{8})), BinaryError);
    EXPECT_THROW(runtime.CreateKernel("elsewhere", image), Error);
    runtime.CreateKernel("increment", image);
    runtime.CreateQueue(0);
    runtime.CreateQueue(1);
    runtime.Bind("increment", 0, values);
    runtime.Launch("increment", 0, {}, {.copy_back = false});
    runtime.Await(0).get();
    EXPECT_THAT(values, ElementsAre(40));
    runtime.Launch("increment", 1);
    runtime.Await(1).get();
    EXPECT_THAT(values, ElementsAre(42));
  }
  EXPECT_THAT(simulator.HeldObjects(), IsEmpty());
}

TEST(History, KeepsTheLatestCommandsWithWhatTheyUsed) {
  Host host({.history_limit = 2});
  Kernel kernel = host.Define("k", [](std::span<int>, int) {});
  const Buffer<int> from(host.context, 1);
  const Buffer<int> to(host.context, 1);
  Event copied;
  host.queue.Fill(from, 1);
  host.queue.Copy(from, to, {.event = &copied});
  host.queue.Launch(kernel.SetArgs(to, 5), 3);
  EXPECT_THAT(host.simulator.History(), IsEmpty());
  host.queue.Finish();

  const std::vector<CommandRecord> history = host.simulator.History();
  ASSERT_EQ(history.size(), 2);
  EXPECT_EQ(history[0].function, "clEnqueueCopyBuffer");
  EXPECT_EQ(history[0].event, copied.get());
  EXPECT_EQ(history[0].queue, host.queue.get());
  EXPECT_THAT(history[0].memory, ElementsAre(from.get(), to.get()));
  EXPECT_LE(history[0].end, history[1].start);
  EXPECT_EQ(testing::PrintToString(history[1]), R"(clEnqueueNDRangeKernel "k" over 3)");
  EXPECT_EQ(history[1].arguments[0].memory, to.get());
  EXPECT_EQ(history[1].arguments[1].As<int>(), 5);
  EXPECT_THROW(history[1].arguments[1].As<double>(), std::invalid_argument);
  EXPECT_EQ(host.simulator.Launches().size(), 1);
}

TEST(Body, MayOwnObjectsAndBeRedefined) {
  Host host;
  const size_t held = host.simulator.HeldObjects().size();
  Kernel kernel = host.Define("k", [owned = Buffer<int>(host.context, 1)] {});
  host.simulator.DefineKernel("k", [] {});
  kernel = {};
  host.simulator.DefineKernel("k", [] {});
  EXPECT_EQ(host.simulator.HeldObjects().size(), held);
}

TEST(Build, ThatIsRefusedSaysWhyInItsLog) {
  const auto log_of = [](const Profile& profile, const char* options) {
    Host host({.devices = {profile}});
    const Program program = Program::FromSource(host.context, "kernel void k() {}");
    EXPECT_NE(host.simulator.clBuildProgram(program.get(), 0, nullptr, options, nullptr, nullptr),
              CL_SUCCESS);
    return program.BuildLog(host.device);
  };
  EXPECT_THAT(log_of(Profile(), "-fast"), HasSubstr(R"(no option "-fast")"));
  EXPECT_EQ(log_of(Profile::BuiltIn("fpga"), ""), "the device runs only binaries");
}

}  // namespace
}  // namespace clrig::test
