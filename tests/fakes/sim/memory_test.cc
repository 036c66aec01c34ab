// What the simulator does where the specification leaves a device free to forgive.

#include <algorithm>
#include <cmath>
#include <vector>

#include "clrig/tests/fakes/sim/host.h"

namespace clrig::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

constexpr size_t kMebibyte = size_t{1} << 20;

Profile WithMemory(size_t bytes) { return Profile().With<CL_DEVICE_GLOBAL_MEM_SIZE>(bytes); }

void Increment(std::span<int> values) {
  for (int& value : values) ++value;
}

TEST(Poison, IsInNewMemoryOfEveryKindAndSize) {
  Host host;
  EXPECT_THAT(host.queue.Read(Buffer<float>(host.context, 3)), Each(IsNan()));
  EXPECT_THAT(host.queue.Read(SvmBuffer<double>(host.context, 3)), Each(IsNan()));
  constexpr size_t kCount = 2048 * kMebibyte;
  const Buffer<double> huge(host.context, kCount);
  host.queue.Fill(huge.Slice(kCount - 1, 1), 1.0);
  EXPECT_THAT(host.queue.Read(huge.Slice(kCount - 2, 2)), ElementsAre(IsNan(), 1.0));

  float local = 0;
  Kernel peek =
      host.Define("peek", [&](LocalSpan<float> scratch) { local = std::exchange(scratch[0], 1); });
  host.queue.Launch(peek.SetArgs(Local<float>(1)));
  host.queue.Launch(peek);
  host.queue.Finish();
  EXPECT_THAT(local, IsNan());
}

TEST(Poison, IsAParameterAndReturnsWhenContentsAreDiscarded) {
  Host host({.poison = 0x01020304});
  for (const size_t size : {size_t{2}, 2 * kMebibyte}) {
    const Buffer<int> buffer(host.context, size);
    host.queue.Fill(buffer, 0);
    host.queue.Migrate({buffer}, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
    EXPECT_THAT(host.queue.Read(buffer.Slice(size - 2, 2)), Each(0x01020304));
  }
}

TEST(DiscreteMemory, ReachesAHostPointerOnlyByMapReadOrMigration) {
  Host host;
  Kernel increment = host.Define("increment", Increment);
  std::vector values = {0};
  {
    const auto buffer = Buffer<int>::Over(host.context, values);
    values[0] = 100;
    host.queue.Launch(increment.SetArgs(buffer));
    host.queue.Finish();
    EXPECT_THAT(values, ElementsAre(100));
    EXPECT_EQ(host.queue.Map<MapAccess::kRead>(buffer).data(), values.data());
    EXPECT_THAT(values, ElementsAre(1));

    host.queue.Launch(increment);
    host.queue.Read(buffer, values);
    EXPECT_THAT(values, ElementsAre(2));

    host.queue.Launch(increment);
    host.queue.Migrate({buffer}, CL_MIGRATE_MEM_OBJECT_HOST);
    host.queue.Launch(increment);
    host.queue.Finish();
  }
  EXPECT_THAT(values, ElementsAre(3));
}

TEST(DiscreteMemory, IsSharedOnAZeroCopyDevice) {
  Host host({.devices = {Profile::BuiltIn("cpu")}});
  std::vector values = {0};
  const auto buffer = Buffer<int>::Over(host.context, values);
  values[0] = 100;
  host.queue.Launch(host.Define("increment", Increment).SetArgs(buffer));
  host.queue.Finish();
  EXPECT_THAT(values, ElementsAre(101));
}

TEST(DiscreteMemory, MapsACopyThatIsGoodOnlyBetweenMapAndUnmap) {
  Host host;
  Api& api = host.simulator;
  const Buffer buffer(host.context, std::vector{1.0F});
  auto* const mapped = static_cast<float*>(
      api.clEnqueueMapBuffer(host.queue.get(), buffer.get(), CL_FALSE, CL_MAP_READ, 0,
                             sizeof(float), 0, nullptr, nullptr, nullptr));
  EXPECT_THAT(*mapped, IsNan());
  host.queue.Finish();
  EXPECT_EQ(*mapped, 1);
  *mapped = 2;
  ASSERT_EQ(
      api.clEnqueueUnmapMemObject(host.queue.get(), buffer.get(), mapped, 0, nullptr, nullptr),
      CL_SUCCESS);
  EXPECT_THAT(host.queue.Read(buffer), ElementsAre(1));
  EXPECT_THAT(*mapped, IsNan());
}

TEST(DiscreteMemory, ShowsAMissingEventUnderTheDefaultSchedule) {
  const auto run = [](const Schedule& schedule) {
    Host host({.schedule = schedule, .pause = std::chrono::hours(1)});
    const Queue upload(host.context, host.device);
    const Buffer<float> buffer(host.context, 1);
    upload.Fill(buffer, 1.0F);
    upload.Flush();
    return host.queue.Read(buffer)[0];
  };
  EXPECT_EQ(run(Schedule::Eager()), 1);
  EXPECT_THAT(run(Schedule()), IsNan());
}

TEST(Budget, CountsBuffersAndSvmUntilTheyAreReleased) {
  Host host({.devices = {WithMemory(64 * kMebibyte)}});
  Buffer<char> first(host.context, 32 * kMebibyte);
  const Buffer<char> view = first.SubBuffer(0, kMebibyte);
  SvmBuffer<char> second(host.context, 32 * kMebibyte);
  EXPECT_THAT(host.Refusal([&] { Buffer<char>(host.context, 2); }),
              HasSubstr("CL_MEM_OBJECT_ALLOCATION_FAILURE: 2 bytes do not fit: 67108864 of "
                        "CL_DEVICE_GLOBAL_MEM_SIZE"));
  first = {};
  EXPECT_THROW(Buffer<char>(host.context, 2), Error) << "the sub-buffer keeps its parent";
  second = {};
  EXPECT_NO_THROW(Buffer<char>(host.context, 32 * kMebibyte));
}

TEST(Budget, IsNotExhaustedByTheSchedulesOwnLateness) {
  Host host({.devices = {WithMemory(64 * kMebibyte)}});
  for (int i = 0; i < 10; ++i) {
    const Buffer<char> buffer(host.context, 32 * kMebibyte);
    ASSERT_NO_THROW(host.queue.Fill(buffer.Slice(0, 1), 0));
  }
}

TEST(Budget, OfTwoDevicesFollowsWhereMemoryIsUsed) {
  Simulator simulator({.devices = {WithMemory(64 * kMebibyte), WithMemory(64 * kMebibyte)}});
  const std::vector<Device> devices = FindDevices(simulator);
  const Context context(devices);
  const Queue left(context, devices[0]);
  const Queue right(context, devices[1]);
  const Buffer<char> a(context, 48 * kMebibyte);
  const Buffer<char> b(context, 48 * kMebibyte);
  left.Migrate({a});
  EXPECT_THROW(left.Migrate({b}), Error);
  right.Migrate({b});
  EXPECT_THROW(right.Migrate({a}), Error);
}

TEST(Handles, ThatAreHeldAreListedOldestFirst) {
  Host host;
  const Buffer<int> buffer(host.context, 4);
  const UserEvent event(host.context);
  EXPECT_THAT(host.simulator.HeldObjects(),
              ElementsAre("context", "queue", "buffer of 16 bytes", "user event"));
}

TEST(Handles, StayValidAfterReleaseOnlyWhereTheHostWasGivenThemAgain) {
  Host host;
  Api& api = host.simulator;
  cl_mem parent = api.clCreateBuffer(host.context.get(), 0, 1024, nullptr, nullptr);
  const cl_buffer_region region = {0, 16};
  const Memory child(
      api, api.clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr),
      Ownership::kAdopt);
  ASSERT_EQ(api.clReleaseMemObject(parent), CL_SUCCESS);
  EXPECT_EQ(api.clRetainMemObject(parent), CL_INVALID_MEM_OBJECT);

  EXPECT_EQ(child.Info<CL_MEM_ASSOCIATED_MEMOBJECT>(), parent);
  EXPECT_EQ(api.clRetainMemObject(parent), CL_SUCCESS);
  EXPECT_EQ(api.clReleaseMemObject(parent), CL_SUCCESS);
  EXPECT_EQ(api.clReleaseMemObject(parent), CL_INVALID_MEM_OBJECT);
}

TEST(Schedule, ParsesWhatItPrints) {
  for (const Schedule& schedule :
       {Schedule::Eager(), Schedule::Late(), Schedule::Seeded(0), Schedule::Seeded(UINT64_MAX)}) {
    EXPECT_TRUE(Schedule::Parse(schedule.ToString()) == schedule);
  }
  for (const char* text : {"", "-1", "1x", "Eager", "18446744073709551616"})
    EXPECT_FALSE(Schedule::Parse(text)) << text;
}

}  // namespace
}  // namespace clrig::test
