// BinaryRuntime on devices that compile OpenCL C, which is where its binaries come from.

#include "clrig/runtime/binary_runtime.h"

#include <chrono>
#include <optional>
#include <thread>

#include "clrig/tests/runtime/device/fixture.h"

namespace clrig::test {
namespace {

constexpr std::string_view kSource = R"(
    kernel void add(global const int* in, global int* sums) {
      sums[get_global_id(0)] += in[get_global_id(0)];
    })";

class BinaryRuntimes : public DeviceTest {
 public:
  BinaryRuntimes() {
    runtime->PrepareDevices(backend.config);
    const Program program = Program::FromSource(runtime->context(), kSource);
    program.Build();
    runtime->CreateKernel("add", program.Binaries());
    for (size_t i = 0; i < runtime->DeviceCount(); ++i) runtime->CreateQueue(i);
  }

  Event Add(size_t device_index, const Ints& from, Ints& to) {
    return runtime->Launch("add", device_index,
                           {runtime->Bind("add", 0, from), runtime->Bind("add", 1, to)},
                           {.range = to.size()});
  }

  // Nothing more runs on device 0 until the event is set.
  UserEvent HoldDevice() {
    UserEvent gate(runtime->context());
    runtime->CreateQueue(0).Barrier({.after = {gate}, .event = &barrier});
    return gate;
  }

  Event barrier;  // POCL crashes when it fails a command whose event nobody holds
  const Ints in = {1, 2, 3};
  Ints sums = {10, 20, 30};
  std::optional<BinaryRuntime> runtime{std::in_place, api};
};

TEST_F(BinaryRuntimes, CopyBackIntoHostMemoryWithEveryKindOfBuffer) {
  for (const cl_mem_flags kind :
       {0, CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR, CL_MEM_ALLOC_HOST_PTR}) {
    SCOPED_TRACE(kind);
    runtime->Bind("add", 0, in, CL_MEM_READ_ONLY | kind);
    runtime->Bind("add", 1, sums, CL_MEM_READ_WRITE | kind);
    sums[0] = 10;  // after the buffer was made
    const Event ran = runtime->Launch("add", 0);
    runtime->Await(0).get();
    EXPECT_EQ(sums, (Ints{11, 20, 30}));
    EXPECT_GE(ran.Duration().count(), 0);
  }
}

TEST_F(BinaryRuntimes, WithoutCopyBackResultsStayOnTheDeviceForTheNextLaunch) {
  runtime->Bind("add", 0, in);
  runtime->Bind("add", 1, sums);
  runtime->Launch("add", 0, {}, {.range = 3, .copy_back = false});
  runtime->Await(0).get();
  EXPECT_EQ(sums, (Ints{10, 20, 30}));
  const size_t last = runtime->DeviceCount() - 1;
  runtime->Launch("add", 0, {}, {.range = 3, .copy_back = false});
  runtime->Launch("add", last, {}, {.range = 3});
  runtime->Await(last).get();
  EXPECT_EQ(sums, (Ints{13, 26, 39}));
}

TEST_F(BinaryRuntimes, AwaitDoesNotBlock) {
  const UserEvent gate = HoldDevice();
  Add(0, in, sums);
  static_cast<void>(runtime->Await(0));
  std::future<void> ended = runtime->Await(0);
  EXPECT_EQ(ended.wait_for(std::chrono::milliseconds(10)), std::future_status::timeout);
  gate.Complete();
  ended.get();
  EXPECT_EQ(sums, (Ints{11, 22, 33}));
}

TEST_F(BinaryRuntimes, AwaitCarriesAFailure) {
  const UserEvent gate = HoldDevice();
  Add(0, in, sums);
  gate.Fail(CL_OUT_OF_RESOURCES);
  std::future<void> ended = runtime->Await(0);
  CLRIG_EXPECT_CONTAINS(ErrorOf([&] { ended.get(); }), R"(kernel "add" on device 0)");
}

TEST_F(BinaryRuntimes, DestructionFinishesWhatWasLaunched) {
  Add(0, in, sums);
  runtime.reset();
  EXPECT_EQ(sums, (Ints{11, 22, 33}));
  EXPECT_EQ(api.held(), 2U);  // the fixture's context and queue
}

TEST_F(BinaryRuntimes, NothingPilesUpOverManyLaunches) {
  constexpr int kLaunches = 5000;
  const size_t idle = api.held();
  for (int i = 0; i < kLaunches; ++i) Add(0, in, sums);
  runtime->Await(0).get();
  EXPECT_EQ(sums[0], 10 + kLaunches);
  EXPECT_LE(api.peak(), idle + (4 * BinaryRuntime::kMaxPendingLaunches) + 8);  // 4 events a launch
  EXPECT_EQ(api.held(), idle + 2);  // what is still bound
}

TEST_F(BinaryRuntimes, TwoThreadsLaunchOneKernelOnTwoDevices) {
  if (runtime->DeviceCount() < 2) GTEST_SKIP() << "there is one device";
  const auto work = [&](size_t device_index, cl_int step) {
    const Ints steps(64, step);
    Ints totals(64);
    for (int i = 1; i <= 200; ++i) {
      Add(device_index, steps, totals);
      runtime->Await(device_index).get();
      ASSERT_EQ(totals, Ints(64, i * step));
    }
  };
  const std::jthread first(work, 0, 1);
  const std::jthread second(work, 1, 1000);
}

TEST_F(BinaryRuntimes, MistakesAreNamedAndLeaveTheRuntimeWorking) {
  const auto foreign =
      Caught<BinaryError>([&] { runtime->CreateKernel("other", Binary(256, std::byte{'x'})); });
  EXPECT_EQ(foreign.statuses(), Ints(runtime->DeviceCount(), CL_INVALID_BINARY));
  runtime->Bind("add", 0, in);
  CLRIG_EXPECT_CONTAINS(ErrorOf([&] { runtime->Launch("add", 0); }),
                        "has nothing bound to argument 1");
  CLRIG_EXPECT_CONTAINS(ErrorOf([&] { runtime->Bind("add", 2, in); }),
                        R"(CL_INVALID_ARG_INDEX: argument 2 of kernel "add")");
  Add(0, in, sums);
  runtime->Await(0).get();
  EXPECT_EQ(sums, (Ints{11, 22, 33}));
}

}  // namespace
}  // namespace clrig::test
