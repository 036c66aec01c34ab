#include <barrier>
#include <future>
#include <mutex>
#include <sstream>
#include <thread>

#include <gmock/gmock.h>

#include "clrig/runtime/forwarding_api.h"
#include "clrig/tests/fakes/check/host.h"

namespace clrig::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Bytes = Finding::Bytes;

void AddOne(std::span<char> bytes, cl_int begin, cl_int end) {
  for (char& byte : bytes.subspan(begin, end - begin)) ++byte;
}

void CopyPart(std::span<char> from, std::span<char> to, cl_int begin) {
  std::ranges::copy(from.subspan(begin, to.size()), to.begin());
}

TEST(Race, NamesBothCommandsTheirLinesAndTheBytes) {
  Host host;
  cl_mem buffer = host.Buffer(100);
  cl_command_queue other = host.Queue();
  std::array<char, 50> bytes{};
  const int line = __LINE__;
  host.cl.clEnqueueFillBuffer(host.queue, buffer, "x", 1, 0, 60, 0, nullptr, nullptr);
  host.cl.clEnqueueReadBuffer(other, buffer, CL_TRUE, 50, 50, bytes.data(), 0, nullptr, nullptr);

  ASSERT_THAT(host.End(), ElementsAre("error[read-write-race]"));
  const Finding& race = host.findings[0];
  EXPECT_EQ(race.kind, "ordering");
  EXPECT_EQ(race.objects.at(0).name, "buffer 1");
  EXPECT_EQ(race.objects.at(0).bytes, (Bytes{50, 60}));
  ASSERT_EQ(race.calls.size(), 2);
  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT(race.calls[i].stack.at(0).file, EndsWith("ordering_test.cc"));
    EXPECT_EQ(race.calls[i].stack.at(0).line, line + 1 + i);
  }
  std::ostringstream text;
  text << race;
  EXPECT_THAT(
      text.str(),
      HasSubstr(
          "error[read-write-race]: clEnqueueReadBuffer may start before its input is written"));
  EXPECT_THAT(text.str(),
              HasSubstr("fix: put the first command's event in the second's wait list"));
}

TEST(Race, IsExactToTheByteOverSubBuffers) {
  for (const size_t size : {512, 513}) {
    Host host;
    cl_mem whole = host.Buffer(1024);
    host.Fill(host.queue, host.Part(whole, 0, size), 0, size);
    host.Fill(host.Queue(), host.Part(whole, 512, 512), 0, 512);
    ASSERT_EQ(host.End().size(), size - 512);
    if (size == 512) continue;
    EXPECT_EQ(host.findings[0].rule, "write-write-race");
    EXPECT_EQ(host.findings[0].objects.at(0).bytes, (Bytes{512, 513}));
  }
}

TEST(Race, IsExactOverImagesAndTheirBuffers) {
  for (const size_t first_pixel : {3, 4}) {
    Host host;
    cl_mem buffer = host.Buffer(64);
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc desc{};
    desc.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
    desc.image_width = 16;
    desc.buffer = buffer;
    cl_mem image =
        host.Keep(host.cl.clCreateImage(host.context, 0, &format, &desc, nullptr, nullptr),
                  &Api::clReleaseMemObject);
    const std::array<cl_uint, 4> color{};
    const std::array<size_t, 3> origin = {first_pixel, 0, 0};
    const std::array<size_t, 3> region = {2, 1, 1};
    host.Fill(host.queue, buffer, 0, 16);
    host.Enqueue(host.Queue(), {}, &Api::clEnqueueFillImage, image, color.data(), origin.data(),
                 region.data());
    EXPECT_THAT(host.End(), ElementsAre(first_pixel == 3 ? "error[write-write-race]"
                                                         : "error[concurrent-use]"));
  }
}

TEST(Race, TellsTilesOfAnImageApart) {
  for (const size_t width : {4, 5}) {
    Host host;
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_mem image =
        host.Keep(host.cl.clCreateImage2D(host.context, 0, &format, 12, 8, 0, nullptr, nullptr),
                  &Api::clReleaseMemObject);
    const std::array<cl_uint, 4> color{};
    const std::array<size_t, 3> region = {width, 8, 1};
    for (const size_t x : {0, 4}) {
      const std::array<size_t, 3> origin = {x, 0, 0};
      host.Enqueue(host.Queue(), {}, &Api::clEnqueueFillImage, image, color.data(), origin.data(),
                   region.data());
    }
    EXPECT_EQ(host.End().size(), width - 4);
  }
}

TEST(Race, IsFoundInSvm) {
  for (const size_t size : {8, 9}) {
    Host host;
    auto* const svm = static_cast<char*>(host.cl.clSVMAlloc(host.context, 0, 16, 0));
    cl_event first = host.Enqueue(host.queue, {}, &Api::clEnqueueSVMMemFill, svm, "a", 1, size);
    cl_event second = host.Enqueue(host.Queue(), {}, &Api::clEnqueueSVMMemFill, svm + 8, "b", 1, 8);
    host.Wait(first);
    host.Wait(second);
    host.cl.clSVMFree(host.context, svm);
    EXPECT_EQ(host.End().size(), size - 8);
  }
}

TEST(Race, IsFoundInTheHostsMemory) {
  Host host;
  std::array<char, 8> staging{};
  host.Read(host.queue, host.Zeros(8), 0, 8, staging.data());
  host.Write(host.Queue(), host.Buffer(8), 0, 8, staging.data());
  ASSERT_THAT(host.End(), ElementsAre("error[read-write-race]"));
  EXPECT_EQ(host.findings[0].objects.at(0).name, "host memory");
}

TEST(Race, IsNotInventedByACallThatFailed) {
  Host host;
  cl_mem buffer = host.Buffer(8);
  cl_event never = host.UserEvent();
  host.Fill(host.queue, buffer, 0, 8);
  EXPECT_EQ(host.cl.clEnqueueFillBuffer(host.Queue(), buffer, "abc", 3, 0, 6, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(host.cl.clEnqueueFillBuffer(host.queue, buffer, "abc", 3, 0, 6, 1, &never, nullptr),
            CL_INVALID_VALUE);
  host.Fill(host.queue, buffer, 0, 8);
  EXPECT_THAT(host.End(), ElementsAre("warning[refused-call]", "warning[refused-call]"));
}

TEST(Race, AUserEventPassesOnWhatTheHostHasWaitedFor) {
  for (const bool waits : {true, false}) {
    Host host;
    cl_mem buffer = host.Buffer(8);
    cl_event gate = host.UserEvent();
    host.Fill(host.queue, buffer, 0, 8, {gate});
    cl_event other = host.Fill(host.Queue(), buffer, 0, 8);
    if (waits) host.Wait(other);
    Ok(host.cl.clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_EQ(host.End().size(), waits ? 0 : 1);
  }
}

TEST(Race, IsRuledOutByALongChainWhoseLinksShareNoBytes) {
  constexpr size_t kLinks = 300;
  Host host;
  cl_mem buffer = host.Buffer(kLinks);
  const std::array queues = {host.Queue(kOutOfOrder), host.Queue(kOutOfOrder)};
  std::vector<cl_event> links = {host.Fill(queues[0], buffer, 0, 1)};
  for (size_t i = 1; i < kLinks; ++i)
    links.push_back(host.Fill(queues[i % 2], buffer, i, 1, {links.back()}));
  host.Wait(links[10]);
  host.Fill(host.queue, buffer, 0, kLinks - 1, {links[kLinks - 2]});
  EXPECT_THAT(host.cl.TakeFindings(), IsEmpty());
  host.Fill(host.queue, buffer, kLinks - 1, 1);
  EXPECT_THAT(host.End(), ElementsAre("error[write-write-race]"));
}

TEST(Race, IsDecidedForAKernelWithLocalMemory) {
  const auto stage = [](std::span<char> from, std::span<char> to, LocalSpan<char> local) {
    local[0] = from[0];
    to[0] = local[0];
  };
  for (const size_t filled : {0, 1}) {
    Host host;
    cl_mem from = host.Zeros(2);
    cl_kernel kernel = host.Kernel("stage", stage, from, host.Zeros(1));
    Ok(host.cl.clSetKernelArg(kernel, 2, 1, nullptr));
    host.Fill(host.queue, from, filled, 1);
    host.Launch(host.Queue(), kernel);
    EXPECT_EQ(host.End(), std::vector<std::string>(1 - filled, "error[read-write-race]"));
  }
}

TEST(Race, CancelledCommandsTouchNothing) {
  Host host;
  cl_mem buffer = host.Buffer(8);
  cl_event gate = host.UserEvent();
  host.Fill(host.queue, buffer, 0, 8, {gate});
  host.Fill(host.Queue(), buffer, 0, 8);
  Ok(host.cl.clSetUserEventStatus(gate, -1));
  EXPECT_THAT(host.End(), IsEmpty());
}

TEST(Race, ACallbackOrdersWhatComesAfterIt) {
  Host host;
  cl_mem buffer = host.Buffer(8);
  std::promise<void> filled;
  Ok(host.cl.clSetEventCallback(
      host.Fill(host.queue, buffer, 0, 8), CL_COMPLETE,
      [](cl_event, cl_int, void* promise) {
        static_cast<std::promise<void>*>(promise)->set_value();
      },
      &filled));
  filled.get_future().wait();
  host.Fill(host.Queue(), buffer, 0, 8);
  EXPECT_THAT(host.End(), IsEmpty());
}

TEST(Poll, OrdersNothingButFreesTheCommandsOwnPointer) {
  Host host;
  cl_mem buffer = host.Zeros(8);
  std::array<char, 8> staging{};
  host.Poll(host.Read(host.queue, buffer, 0, 8, staging.data()));
  host.Write(host.Queue(), host.Buffer(8), 0, 8, staging.data());
  EXPECT_THAT(host.cl.TakeFindings(), IsEmpty());
  host.Fill(host.Queue(), buffer, 0, 8);
  EXPECT_THAT(host.End(), ElementsAre("warning[ordered-by-poll]"));
}

class KernelRace : public testing::TestWithParam<const char*> {
 protected:
  Host host_{*Schedule::Parse(GetParam())};
  cl_mem buffer_ = host_.Zeros(64);
  cl_command_queue queue_ = host_.Queue(kOutOfOrder);
};
INSTANTIATE_TEST_SUITE_P(, KernelRace, testing::Values("eager", "late", "3"));

TEST_P(KernelRace, DisjointPartsOfOneBufferAreCleared) {
  host_.Launch(queue_, host_.Kernel("low", AddOne, buffer_, 0, 31));
  host_.Launch(queue_, host_.Kernel("high", AddOne, buffer_, 31, 60));
  host_.Fill(queue_, buffer_, 60, 4);
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(KernelRace, OneSharedByteIsAnError) {
  host_.Launch(queue_, host_.Kernel("low", AddOne, buffer_, 0, 32));
  host_.Launch(queue_, host_.Kernel("high", AddOne, buffer_, 31, 64));
  ASSERT_THAT(host_.End(), ElementsAre("error[write-write-race]"));
  EXPECT_EQ(host_.findings[0].objects.at(0).bytes, (Bytes{31, 32}));
}

TEST_P(KernelRace, ReadersThroughWritablePointersAreCleared) {
  host_.Launch(queue_, host_.Kernel("first", CopyPart, buffer_, host_.Buffer(64), 0));
  host_.Launch(queue_, host_.Kernel("second", CopyPart, buffer_, host_.Buffer(64), 0));
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(KernelRace, AReadOfWhatIsBeingWrittenIsAnError) {
  host_.Fill(queue_, buffer_, 0, 33);
  host_.Launch(queue_, host_.Kernel("copy", CopyPart, buffer_, host_.Buffer(32), 32));
  ASSERT_THAT(host_.End(), ElementsAre("error[read-write-race]"));
  EXPECT_EQ(host_.findings[0].message, "kernel \"copy\" may start before its input is written");
}

TEST_P(KernelRace, AtomicsMayBeLegal) {
  host_.simulator.DefineKernel("count", AddOne);
  cl_kernel kernel = host_.Compile("kernel void count() { atomic_inc(); }", "count", buffer_, 0, 1);
  for (int i = 0; i < 2; ++i) host_.Launch(queue_, kernel);
  ASSERT_THAT(host_.End(), ElementsAre("warning[write-write-race]"));
  EXPECT_THAT(host_.findings[0].message, HasSubstr("two launches of kernel \"count\""));
}

TEST(KernelRaceOnARealDevice, StaysAWarning) {
  Host host({}, Driver::kReal);
  cl_mem buffer = host.Zeros(64);
  host.Launch(host.queue, host.Kernel("low", AddOne, buffer, 0, 32));
  host.Launch(host.Queue(), host.Kernel("high", AddOne, buffer, 32, 64));
  EXPECT_THAT(host.End(), ElementsAre("warning[read-write-race]"));
}

TEST(KernelRaceOnARealDevice, ConstArgumentsDoNotConflict) {
  Host host({}, Driver::kReal);
  cl_mem buffer = host.Zeros(64);
  const auto look = [](std::span<const char> /*bytes*/) {};
  host.Launch(host.queue, host.Kernel("first", look, buffer));
  host.Launch(host.Queue(), host.Kernel("second", look, buffer));
  EXPECT_THAT(host.End(), IsEmpty());
}

TEST(KernelRaceThatNeverRan, IsAWarningAtTheEnd) {
  Host host;
  cl_mem buffer = host.Zeros(64);
  host.Launch(host.queue, host.Kernel("low", AddOne, buffer, 0, 32));
  host.Launch(host.Queue(), host.Kernel("high", AddOne, buffer, 0, 32));
  EXPECT_THAT(host.Stop(/*succeeded=*/false), ElementsAre("warning[read-write-race]"));
}

TEST(Profiling, BeforeCompletionIsAnErrorUnlessTheHostAsksAgain) {
  for (const bool retries : {false, true}) {
    Host host;
    cl_event event = host.Fill(host.Queue(CL_QUEUE_PROFILING_ENABLE), host.Buffer(8), 0, 8);
    cl_ulong time = 0;
    while (host.cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(time), &time,
                                           nullptr) != CL_SUCCESS &&
           retries) {
    }
    EXPECT_EQ(host.End(/*succeeded=*/false),
              retries ? std::vector<std::string>()
                      : std::vector<std::string>{"error[profiling-too-early]"});
  }
}

TEST(Profiling, OfAnotherTimeLaterIsNoSecondTry) {
  Host host;
  cl_event event = host.Fill(host.Queue(CL_QUEUE_PROFILING_ENABLE), host.Buffer(8), 0, 8);
  cl_ulong time = 0;
  host.cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(time), &time, nullptr);
  host.Wait(event);
  Ok(host.cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(time), &time,
                                     nullptr));
  EXPECT_THAT(host.End(), ElementsAre("warning[profiling-too-early]"));
}

// Holds each clSetKernelArg until another thread has made one too.
class Rendezvous : public ForwardingApi {
 public:
  using ForwardingApi::ForwardingApi;
  cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) override {
    both_.arrive_and_wait();
    return target().clSetKernelArg(kernel, index, size, value);
  }

 private:
  std::barrier<> both_{2};
};

TEST(SharedKernel, SetUpAtOnceIsAnError) {
  Simulator simulator;
  simulator.DefineKernel("k", [](cl_int /*value*/) {});
  Rendezvous rendezvous(simulator);
  Checker cl(rendezvous);
  cl_context context =
      cl.clCreateContextFromType(nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr);
  const char* source = "kernel void k(int value) {}";
  cl_program program = cl.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  Ok(cl.clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  cl_kernel kernel = cl.clCreateKernel(program, "k", nullptr);
  const cl_int value = 1;
  const auto set = [&] { cl.clSetKernelArg(kernel, 0, sizeof(value), &value); };
  std::thread other(set);
  set();
  other.join();
  EXPECT_THAT(cl.TakeFindings(),
              ElementsAre(testing::Field(&Finding::rule, "kernel-shared-by-threads")));
}

TEST(SharedKernel, AnArgumentReplacedForAnotherLaunchIsAWarning) {
  Host host;
  cl_kernel kernel = host.Kernel("k", [](cl_int /*value*/) {}, 1);
  std::thread([&] { Ok(host.Set(kernel, 0, 2)); }).join();
  host.Launch(host.queue, kernel);
  EXPECT_THAT(host.cl.TakeFindings(), IsEmpty());

  Ok(host.Set(kernel, 0, 3));
  std::thread([&] {
    Ok(host.Set(kernel, 0, 4));
    host.Launch(host.queue, kernel);
  }).join();
  host.Launch(host.queue, kernel);
  EXPECT_THAT(host.End(), Contains("warning[kernel-shared-by-threads]"));
}

TEST(SharedKernel, UnderALockIsClean) {
  Host host;
  cl_kernel kernel = host.Kernel("k", [](cl_int /*value*/) {}, 1);
  std::mutex mutex;
  const auto work = [&] {
    for (int i = 0; i < 50; ++i) {
      const std::lock_guard lock(mutex);
      Ok(host.Set(kernel, 0, i));
      host.Launch(host.queue, kernel);
    }
  };
  std::thread other(work);
  work();
  other.join();
  EXPECT_THAT(host.End(), IsEmpty());
}

}  // namespace
}  // namespace clrig::test
