// Races of compiled kernels, whose footprints are exact.

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "clrig/tests/fakes/check/host.h"

namespace clrig::test {
namespace {

using ::testing::ElementsAre;

enum class How : cl_int { kRead, kWrite, kUpdate, kAtomic, kClearAndUpdate };

// Elements of four bytes.
struct Touch {
  How how;
  size_t first;
  size_t count = 1;
  size_t stride = 1;
};

class Toucher : public Host {
 public:
  Toucher(Schedule schedule, size_t elements)
      : Host(std::move(schedule)), buffer(Zeros(4 * elements)) {}

  // An event would keep the command, so it is optional.
  void Run(cl_command_queue on, Touch touch, const Events& waits = {}, cl_event* event = nullptr) {
    Ok(Set(kernel_, 0, buffer) | Set(kernel_, 1, cl_ulong{touch.first}) |
       Set(kernel_, 2, cl_ulong{touch.count}) | Set(kernel_, 3, cl_ulong{touch.stride}) |
       Set(kernel_, 4, touch.how));
    Ok(cl.clEnqueueTask(on, kernel_, static_cast<cl_uint>(waits.size()),
                        waits.empty() ? nullptr : waits.data(), event));
    Ok(cl.clFlush(on));
    if (event != nullptr) Keep(*event, &Api::clReleaseEvent);
  }

  cl_mem buffer;

 private:
  cl_kernel kernel_ = Compile(R"(
    kernel void touch(global int* x, ulong first, ulong count, ulong stride, int how) {
      for (ulong i = first; count > 0; --count, i += stride) {
        if (how == 0 && x[i] == 0x12345678) printf("never");
        if (how == 1 || how == 4) x[i] = 0;
        if (how == 2 || how == 4) x[i] += 1;
        if (how == 3) atomic_inc(&x[i]);
      }
    })",
                              "touch");
};

class ObservedRace : public testing::TestWithParam<Schedule> {};

INSTANTIATE_TEST_SUITE_P(Schedules, ObservedRace,
                         testing::Values(Schedule::Late(), Schedule::Eager(), Schedule::Seeded(3)));

TEST_P(ObservedRace, NamesJustTheSharedBytesThoughNoneChanges) {
  Toucher host(GetParam(), 64);
  host.Run(host.queue, {How::kWrite, 8, 8});
  host.Run(host.Queue(), {How::kRead, 14, 8});
  ASSERT_THAT(host.End(), ElementsAre("error[read-write-race]"));
  EXPECT_EQ(host.findings[0].objects.at(0).bytes, (Finding::Bytes{56, 64}));
}

TEST_P(ObservedRace, ATransferMeetsOnlyWhatAKernelTouches) {
  for (const size_t element : {4U, 5U}) {
    Toucher host(GetParam(), 64);
    host.Run(host.queue, {How::kRead, 0, 32, 2});
    host.Fill(host.Queue(), host.buffer, 4 * element, 4);
    EXPECT_EQ(host.End(), std::vector<std::string>(element == 4 ? 1 : 0, "error[read-write-race]"));
  }
}

TEST_P(ObservedRace, IsAWarningOnlyIfBothAreAtomic) {
  for (const int bystanders : {0, 20}) {
    for (const How how : {How::kAtomic, How::kUpdate}) {
      Toucher host(GetParam(), 64);
      cl_command_queue queue = host.Queue(kOutOfOrder);
      host.Run(queue, {How::kAtomic, 0});
      for (int i = 0; i < bystanders; ++i) host.Run(queue, {How::kRead, 1});
      host.Run(queue, {how, 0});
      ASSERT_THAT(host.End(), ElementsAre(how == How::kAtomic ? "warning[write-write-race]"
                                                              : "error[write-write-race]"));
    }
  }
}

TEST_P(ObservedRace, AnAtomicWriteHidesNoEarlierAccess) {
  for (const int bystanders : {0, 20}) {
    for (const auto& [first, second, third] : {std::array{How::kAtomic, How::kAtomic, How::kRead},
                                               {How::kRead, How::kAtomic, How::kAtomic},
                                               {How::kWrite, How::kAtomic, How::kAtomic}}) {
      Toucher host(GetParam(), 64);
      cl_command_queue other = host.Queue();
      for (int i = 0; i < bystanders; ++i) host.Run(host.queue, {How::kWrite, 1});
      host.Run(host.queue, {first, 0});
      // Only the first and the third make an error.
      host.Run(first == How::kAtomic ? other : host.queue, {second, 0});
      host.Run(other, {third, 0});
      EXPECT_THAT(host.End(), testing::Contains(first == How::kWrite ? "error[write-write-race]"
                                                                     : "error[read-write-race]"));
    }
  }
}

TEST_P(ObservedRace, ThousandsOfUnorderedAtomicsAreOneWarning) {
  Toucher host(GetParam(), 1);
  cl_command_queue queue = host.Queue(kOutOfOrder);
  for (int i = 0; i < 5000; ++i) host.Run(queue, {How::kAtomic, 0});
  EXPECT_THAT(host.End(), ElementsAre("warning[write-write-race]"));
}

// Launches a kernel on two queues, with a const argument into SVM that holds a pointer to itself.
std::vector<std::string> FollowStoredPointer(Host& host, const std::string& statement, int launches,
                                             bool finishes = true) {
  auto* const svm = static_cast<void**>(
      host.cl.clSVMAlloc(host.context, CL_MEM_READ_WRITE, 4 * sizeof(void*), 0));
  const std::array<void*, 4> contents = {static_cast<void*>(&svm[2])};
  Ok(host.cl.clEnqueueSVMMemcpy(host.queue, CL_TRUE, static_cast<void*>(svm),
                                static_cast<const void*>(contents.data()), sizeof(contents), 0,
                                nullptr, nullptr));
  cl_kernel kernel = host.Compile(
      "typedef struct { global int* p; } Node;\n"
      "kernel void k(const global Node* node) {" +
          statement + '}',
      "k");
  Ok(host.cl.clSetKernelArgSVMPointer(kernel, 0, static_cast<void*>(svm)));
  const std::array queues = {host.queue, host.Queue()};
  for (cl_command_queue queue : queues) {
    for (int i = 0; i < launches; ++i) host.Launch(queue, kernel);
  }
  const std::vector<std::string> at_stop =
      finishes ? std::vector<std::string>() : host.Stop(/*succeeded=*/false);
  for (cl_command_queue queue : queues) Ok(host.cl.clFinish(queue));
  host.cl.clSVMFree(host.context, static_cast<void*>(svm));
  const std::vector<std::string> at_end = host.End();
  return finishes ? at_end : at_stop;
}

constexpr const char* kReadThroughPointer = R"(if (*node->p == 7) printf("never");)";

TEST_P(ObservedRace, AConstSvmArgumentMayBeWrittenThroughAStoredPointer) {
  for (const int launches : {1, 20}) {
    Host writing(GetParam());
    EXPECT_THAT(FollowStoredPointer(writing, "*node->p = 1;", launches),
                ElementsAre("error[write-write-race]"));
    Host reading(GetParam());
    EXPECT_THAT(FollowStoredPointer(reading, kReadThroughPointer, launches), testing::IsEmpty());
  }
}

TEST(ObservedRaceAtTheEnd, IsNotSupposedOfConstSvmArguments) {
  Host host(Schedule::Late());
  EXPECT_THAT(FollowStoredPointer(host, kReadThroughPointer, 1, /*finishes=*/false),
              testing::Not(testing::Contains(testing::HasSubstr("race"))));
}

TEST_P(ObservedRace, OfDifferentKernelsFromOnePlaceStayApart) {
  Host host(GetParam());
  const std::array queues = {host.queue, host.Queue()};
  for (const std::string name : {"one", "other", "one"}) {
    cl_kernel kernel =
        host.Compile("kernel void " + name + "(global int* x) { *x = 1; }", name, host.Zeros(4));
    for (cl_command_queue queue : queues) host.Launch(queue, kernel);
  }
  EXPECT_THAT(host.End(), ElementsAre("error[write-write-race]", "error[write-write-race]"));
}

TEST_P(ObservedRace, IsFoundAnywhereInLongStridedLaunches) {
  constexpr size_t kCount = 30'000;
  for (const size_t shared : {size_t{0}, size_t{4095}, size_t{4096}, kCount - 1, kCount}) {
    Toucher host(GetParam(), 6 * kCount);
    host.Run(host.queue, {How::kWrite, 0, kCount, 2});
    host.Run(host.Queue(), {How::kRead, 2 * shared, 2, 2 * kCount + 1});
    ASSERT_EQ(host.End().size(), shared < kCount ? 1 : 0);
    if (shared == kCount) continue;
    EXPECT_EQ(host.findings[0].objects.at(0).bytes, (Finding::Bytes{8 * shared, 8 * shared + 4}));
  }
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // which take much more
TEST(ObservedRaceMemory, InterleavedLaunchesTakeLittle) {
  constexpr size_t kCount = size_t{2} << 20;
  const auto peak_bytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<size_t>(usage.ru_maxrss) * 1024;
  };
  Toucher host(Schedule::Late(), 2 * kCount);
  const size_t before = peak_bytes();
  host.Run(host.queue, {How::kWrite, 0, kCount, 2});
  host.Run(host.Queue(), {How::kWrite, 1, kCount, 2});
  EXPECT_THAT(host.End(), testing::IsEmpty());
  EXPECT_LT(peak_bytes() - before, 32 * kCount);
}
#endif

TEST_P(ObservedRace, IsFoundAmongThousandsOfUnorderedLaunches) {
  constexpr size_t kColumns = 5000;
  for (const bool races : {false, true}) {
    Toucher host(GetParam(), 4 * kColumns);
    cl_command_queue queue = host.Queue(kOutOfOrder);
    for (size_t i = 0; i < kColumns; ++i) host.Run(queue, {How::kUpdate, i, 4, kColumns});
    if (races) host.Run(queue, {How::kRead, kColumns + 7});
    EXPECT_EQ(host.End(), std::vector<std::string>(races ? 1 : 0, "error[read-write-race]"));
  }
}

TEST_P(ObservedRace, IsFoundBehindAnyNumberOfLaunchesThatAreInOrder) {
  for (const size_t element : {0U, 2U}) {
    Toucher host(GetParam(), 3);
    host.Run(host.queue, {How::kWrite, 0});
    for (int i = 0; i < 10'000; ++i) host.Run(host.queue, {How::kUpdate, 1});
    host.Fill(host.Queue(), host.buffer, 4 * element, 4);
    EXPECT_EQ(host.End(),
              std::vector<std::string>(element == 0 ? 1 : 0, "error[write-write-race]"));
  }
}

TEST_P(ObservedRace, APipelineOfTilesIsCleanUntilOneWaitIsMissing) {
  constexpr size_t kTiles = 3000;
  for (const size_t unawaited : {kTiles, kTiles / 2}) {
    Toucher host(GetParam(), kTiles);
    cl_command_queue upload = host.Queue();
    for (size_t i = 0; i < kTiles; ++i) {
      cl_event filled = host.Fill(upload, host.buffer, 4 * i, 4);
      host.Run(host.queue, {How::kRead, i}, Host::Events(i == unawaited ? 0 : 1, filled));
    }
    EXPECT_EQ(host.End(),
              std::vector<std::string>(unawaited < kTiles ? 1 : 0, "error[read-write-race]"));
  }
}

TEST_P(ObservedRace, OutlastsAWaitForTheLaterCommand) {
  Toucher host(GetParam(), 64);
  cl_command_queue queue = host.Queue(kOutOfOrder);
  for (size_t i = 0; i < 64; ++i) host.Run(queue, {How::kRead, i});
  host.Wait(host.Fill(host.queue, host.buffer, 0, 4));
  EXPECT_THAT(host.End(), ElementsAre("error[read-write-race]"));
}

TEST(ObservedConstArgument, RacesIfTheKernelCastsItAndWrites) {
  Host host(Schedule::Late());
  cl_kernel kernel = host.Compile(R"(
    void put(global int* x) { vstore2((int2)1, 0, x); }
    kernel void cast(global const int* x) { put((global int*)x); })",
                                  "cast");
  Ok(host.Set(kernel, 0, host.Zeros(8)));
  for (cl_command_queue queue : {host.queue, host.Queue()}) {
    Ok(host.cl.clEnqueueTask(queue, kernel, 0, nullptr, nullptr));
    Ok(host.cl.clFlush(queue));
  }
  EXPECT_THAT(host.End(), ElementsAre("error[write-write-race]"));
}

TEST(ObservedHostPointer, AChangeMattersIfTheKernelReadsItBeforeWritingIt) {
  using Findings = std::vector<std::string>;
  for (const auto& [how, findings] : {std::pair(How::kRead, Findings{"error[host-ptr-not-mapped]"}),
                                      {How::kUpdate, Findings{"error[host-ptr-not-mapped]"}},
                                      {How::kClearAndUpdate, Findings{}},
                                      {How::kWrite, Findings{}}}) {
    int value = 0;
    Toucher host(Schedule::Late(), 1);
    host.buffer = host.Buffer(sizeof(value), CL_MEM_USE_HOST_PTR, &value);
    value = 1;
    host.Run(host.queue, {how, 0});
    EXPECT_EQ(host.End(), findings);
  }
}

TEST(ObservedRaceAtTheEnd, IsNotCheckedIfTheLaunchesNeverRun) {
  Toucher host(Schedule::Late(), 64);
  cl_command_queue queue = host.Queue(kOutOfOrder);
  for (size_t i = 0; i < 64; ++i) host.Run(queue, {How::kWrite, i});
  EXPECT_THAT(host.Stop(/*succeeded=*/false), testing::Contains("warning[not-checked]"));
  host.End();
}

// Random commands, with a model that compares each pair. Each conflict gets an edge, but perhaps
// for one.
class RandomCrowd {
 public:
  static constexpr size_t kSteps = 120;

  RandomCrowd(uint64_t seed, Schedule schedule)
      : host(std::move(schedule), kElements), random_(seed) {
    const size_t careless = seed % 4 == 0 ? kSteps : kSteps / 2 + Below(kSteps / 2);
    while (steps_.size() < kSteps) {
      AddStep(steps_.size() >= careless);
      if (Below(16) != 0) continue;
      const Step& awaited = steps_[Below(steps_.size())];
      host.Wait(awaited.event);
      waited_for_ |= awaited.before;
    }
  }

  Toucher host;
  bool races = false;

 private:
  static constexpr size_t kElements = 256;

  struct Step {
    std::bitset<kElements> elements{};
    bool writes = false;
    std::bitset<kSteps> before{};  // with itself
    cl_event event = nullptr;
  };

  size_t Below(size_t bound) { return random_() % bound; }

  Host::Events WaitsFor(Step& step, bool is_careless) {
    Host::Events waits;
    for (size_t i = steps_.size(); i-- > 0;) {
      const Step& earlier = steps_[i];
      if (step.before[i] || (step.elements & earlier.elements).none() ||
          !(step.writes || earlier.writes))
        continue;
      if (is_careless && !std::exchange(races, true)) break;
      waits.push_back(earlier.event);
      step.before |= earlier.before;
    }
    return waits;
  }

  void AddStep(bool is_careless) {
    const size_t queue = std::min<size_t>(Below(4), 2);
    const bool is_fill = Below(4) == 0;
    const Touch touch = {is_fill ? How::kWrite : static_cast<How>(Below(5) / 2),
                         Below(kElements - 16), 1 + Below(4), is_fill ? 1 : 1 + Below(4)};
    Step step{.writes = touch.how != How::kRead, .before = waited_for_ | in_queue_.at(queue)};
    for (size_t i = 0; i < touch.count; ++i) step.elements.set(touch.first + i * touch.stride);
    const Host::Events waits = WaitsFor(step, is_careless);
    step.before.set(steps_.size());
    if (queue < 2) in_queue_.at(queue) = step.before;
    if (is_fill) {
      step.event =
          host.Fill(queues_.at(queue), host.buffer, 4 * touch.first, 4 * touch.count, waits);
    } else {
      host.Run(queues_.at(queue), touch, waits, &step.event);
    }
    steps_.push_back(step);
  }

  std::mt19937_64 random_;
  const std::array<cl_command_queue, 3> queues_ = {host.queue, host.Queue(),
                                                   host.Queue(kOutOfOrder)};
  std::array<std::bitset<kSteps>, 3> in_queue_{};
  std::bitset<kSteps> waited_for_;
  std::vector<Step> steps_;
};

TEST(ObservedRaceProperties, NoneIsMissedAndNoneIsInventedInACrowd) {
  constexpr size_t kPrograms = 60;
  size_t racy = 0;
  for (uint64_t seed = 0; seed < kPrograms; ++seed) {
    const std::array schedules = {Schedule::Eager(), Schedule::Late(), Schedule::Seeded(seed)};
    RandomCrowd crowd(seed, schedules.at(seed % 3));
    const std::vector<std::string> found = crowd.host.End();
    ASSERT_EQ(!found.empty(), crowd.races) << "seed " << seed;
    EXPECT_THAT(found, testing::Each(testing::MatchesRegex("error.*-race.")));
    racy += crowd.races ? 1 : 0;
  }
  EXPECT_GT(racy, kPrograms / 2);
}

}  // namespace
}  // namespace clrig::test
