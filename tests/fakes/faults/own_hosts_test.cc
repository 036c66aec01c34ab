#include <array>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/gtest/sweep.h"
#include "clrig/runtime/binary_runtime.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/tests/support/pocl.h"
#include "clrig/tools/golden/golden.h"

namespace clrig {
namespace {

using testing::Each;
using testing::ElementsAre;
using Ints = std::vector<int>;

constexpr const char* kSource =
    "kernel void add(global const int* in, global int* sums) { sums[get_global_id(0)] += "
    "in[get_global_id(0)]; }";

void Add(std::span<const int> in, std::span<int> sums) {
  for (size_t i = 0; i < sums.size(); ++i) sums[i] += in[i];
}

// The sweep itself fails the test for whatever goes wrong.
template <class Test>
void SweepAll(const Test& test, SweepOptions options = {}) {
  options.every_call = options.references = true;
  for (const Schedule& schedule : {Schedule::Late(), Schedule::Eager(), Schedule::Seeded(1)}) {
    options.simulator.schedule = schedule;
    EXPECT_GT(SweepFaults(test, options).handled, 20U);
  }
}

struct Host {
  explicit Host(Rig& rig) : device(FindDevices(rig.api()).front()) { rig.DefineKernel("add", Add); }

  Device device;
  Context context{device, {.on_error = [](std::string_view /*message*/) {}}};
  Queue queue{context, device, CL_QUEUE_PROFILING_ENABLE};
};

void LaunchOnTwoQueues(Rig& rig) {
  const Host host(rig);
  const Queue upload = Queue::WithProperties(host.context, host.device, {});
  const Program program = Program::FromSource(host.context, kSource);
  program.Build();
  Kernel add(program, "add");
  const Ints in = {1, 2, 3};
  const Buffer<int> addends(host.context, in.size());
  const Buffer sums(host.context, Ints{10, 20, 30});
  Transfer write = upload.WriteAsync(addends, in);
  upload.Flush();
  Event ran;
  host.queue.Launch(add.SetArgs(addends, sums), in.size(),
                    {.after = {write.event()}, .event = &ran});
  Ints out(3);
  host.queue.ReadAsync(sums, out).Wait();
  EXPECT_THAT(out, ElementsAre(11, 22, 33));
  EXPECT_GE(ran.Duration().count(), 0);
}

TEST(Runtime, LaunchesAndTransfers) { SweepAll(LaunchOnTwoQueues); }

TEST(Runtime, LaunchesAndTransfersOnPocl) {
  EXPECT_GT(SweepFaults(LaunchOnTwoQueues, {.backend = Backend::kPocl}).handled, 20U);
}

TEST(Runtime, MapsCopiesAndRectangles) {
  SweepAll([](Rig& rig) {
    Ints backing(4, 0);  // It outlasts the commands that an exception leaves pending.
    const Host host(rig);
    const auto over = Buffer<int>::Over(host.context, backing);
    const Buffer<int> buffer(host.context, 4);
    {
      auto mapping = host.queue.Map<MapAccess::kOverwrite>(buffer);
      for (int& value : mapping) value = 1;
      mapping.Unmap();
    }
    host.queue.FillRect(buffer, {}, {1, 2}, 5);
    host.queue.Copy(buffer.SubBuffer(0, 4), over);
    host.queue.Migrate({over});
    const auto mapping = host.queue.MapAsync<MapAccess::kRead>(over);

    EXPECT_THAT(Ints(mapping.begin(), mapping.end()), ElementsAre(5, 5, 1, 1));
  });
}

TEST(Runtime, ImagesAndSvm) {
  SweepAll([](Rig& rig) {
    const Host host(rig);
    const Image image(host.context, {CL_RGBA, CL_SIGNED_INT32}, ImageShape::Of2D(2, 1));
    const Sampler sampler(host.context, {});
    const Box box = {{}, {2, 1}};
    host.queue.FillImage(image, box, std::array{3, 3, 3, 3});
    Ints pixels(8);
    host.queue.ReadImage(image, box, pixels);
    EXPECT_THAT(pixels, Each(3));

    SvmBuffer<int> svm(host.context, 8);
    host.queue.Write(svm, pixels);
    EXPECT_EQ(host.queue.Map<MapAccess::kRead>(svm)[7], 3);
    host.queue.Free(std::move(svm));
    host.queue.Finish();
  });
}

TEST(Runtime, BuildsEventsAndCallbacks) {
  SweepAll([](Rig& rig) {
    const Host host(rig);
    const Program part = Program::FromSource(host.context, kSource);
    part.Compile({});
    EXPECT_THAT(Kernel::All(Program::Link(host.context, {part})), testing::SizeIs(1));
    Program::FromSource(host.context, kSource).BuildAsync().get();

    Event marker;
    host.queue.Marker({.event = &marker});
    auto called = marker.OnComplete([](cl_int status) {
      if (status < 0) throw std::runtime_error("the marker has failed");
    });
    host.queue.Flush();
    called.get();
    const UserEvent done(host.context);
    done.Complete();
    WaitAll(std::array<Event, 2>{marker, done});
  });
}

TEST(BinaryRuntime, LaunchesOnTwoDevicesWithEveryKindOfBuffer) {
  for (const cl_mem_flags kind :
       {0, CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR, CL_MEM_ALLOC_HOST_PTR}) {
    SweepAll(
        [kind](Rig& rig) {
          const std::vector<std::byte> image(64, std::byte{1});
          rig.simulator().DefineBinary(image);
          rig.DefineKernel("add", Add);
          const Ints in = {1, 2, 3};
          Ints sums = {10, 20, 30};
          BinaryRuntime runtime(rig.api());
          runtime.PrepareDevices();
          runtime.CreateKernel("add", image);
          runtime.CreateQueue(0);
          runtime.CreateQueue(1);
          runtime.Bind("add", 0, in, CL_MEM_READ_ONLY | kind);
          runtime.Bind("add", 1, sums, CL_MEM_READ_WRITE | kind);
          runtime.Launch("add", 0, {}, {.copy_back = false});
          runtime.Launch("add", 1);
          runtime.Await(1).get();
          runtime.Await(0).get();
          EXPECT_THAT(sums, ElementsAre(12, 24, 36));
        },
        {.simulator = {.devices = {Profile(), Profile()}}});
  }
}

// A fault must make the case fail with that call's name, and never with a wrong value.
TEST(GoldenRunner, ReportsEachFaultAsWhatItIs) {
  test::PreparePocl();
  for (const char* folder : {"testdata/golden/diamond", "testdata/golden/binary"}) {
    const std::string path = FindGoldenCases(folder).front();
    const SweepCounts counts = SweepFaults(
        [&path](Rig& rig) {
          const GoldenResult result = RunGoldenCase(rig.api(), path);
          if (result.outcome == GoldenOutcome::kFailed &&
              result.problems.front().message.find("CL_") != std::string::npos)
            return false;
          EXPECT_EQ(result.outcome, GoldenOutcome::kPassed) << result.problems.front().message;
          return true;
        },
        {.every_call = true});
    EXPECT_GT(counts.handled, 50U);
  }
}

}  // namespace
}  // namespace clrig
