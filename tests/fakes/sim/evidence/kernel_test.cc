// What the simulator can tell about a kernel.

#include <sys/wait.h>

#include <cmath>
#include <csignal>
#include <cstdio>

#include "clrig/tests/fakes/sim/evidence/observed.h"

namespace clrig::test {
namespace {

using internal::Series;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsNull;
using Need = internal::FootprintRequest::Need;
using Precision = Footprint::Precision;
using Touch = Footprint::Touch;

constexpr const char* kSource = R"(
#define I get_global_id(0)
kernel void twice(global int* in, global int* out) { out[I] = 2 * in[I]; }
kernel void clear(global int* x) { x[I] = 0; }
kernel void limit(global int* x) { if (x[I] < 0 || x[I] > 255) x[I] = 0; }
kernel void add(global float* a, global float* b, global float* c) { c[I] = a[I] + b[I]; }
kernel void least(global float* x, global float* out) { *out = fmin(x[0], x[1]); }
kernel void leap(global long* at, global int* out) { out[*at << 20] = 0; }
kernel void spin(volatile global int* x) { while (*x) {} }
kernel void say(global int* x) { printf("%d\n", *x); }
kernel void follow(global ulong* link, global int* out) { *out = ++*(global int*)*link; }
)";

ByteSet Bytes(size_t begin, size_t end) { return ByteSet(internal::Rect::Run(begin, end - begin)); }

// The same kernels, compiled or as C++ bodies.
struct Kernels : Observed {
  explicit Kernels(bool compiled)
      : Observed({.engine = compiled ? KernelEngine::kPocl : KernelEngine::kBodies}) {
    if (!compiled) DefineBodies();
    program = Build(kSource);
  }

  void DefineBodies() {
    using Ints = std::span<int>;
    using Floats = std::span<float>;
    simulator.DefineKernel("twice", [this](NDRange range, Ints in, Ints out) {
      ++side_effects;
      for (size_t i = range.offset()[0]; i < range.offset()[0] + range.size(); ++i)
        out[i] = static_cast<int>(2U * static_cast<unsigned>(in[i]));
    });
    simulator.DefineKernel("clear",
                           [](NDRange range, Ints x) { std::fill_n(x.data(), range.size(), 0); });
    simulator.DefineKernel("limit", [](Ints x) {
      std::ranges::replace_if(x, [](int value) { return value < 0 || value > 255; }, 0);
    });
    simulator.DefineKernel("add", [](Floats a, Floats b, Floats c) { c[0] = a[0] + b[0]; });
    simulator.DefineKernel("least", [](Floats x, Floats out) { out[0] = std::fmin(x[0], x[1]); });
    simulator.DefineKernel("leap", [](std::span<cl_long> at, Ints /*out*/) {
      if (at[0] != 0) std::ignore = raise(SIGSEGV);
    });
    simulator.DefineKernel("spin", [](Ints x) {
      while (*static_cast<volatile int*>(x.data()) != 0) {
      }
    });
    simulator.DefineKernel("say", [](Ints x) {
      std::printf("%d\n", x[0]);
      std::ignore = std::fflush(stdout);
    });
    simulator.DefineKernel("follow", [](std::span<int*> link, Ints out) { out[0] = ++*link[0]; });
  }

  std::shared_ptr<const Footprint> Record(const Kernel& kernel, const NDRange& range) {
    queue.Finish();
    observer->plan.footprint = request;
    Run(kernel, range);
    observer->plan = {};
    return std::exchange(observer->recordings, {}).at(0);
  }

  template <class... Arguments>
  std::shared_ptr<const Footprint> Record(const std::string& name, const NDRange& range,
                                          const Arguments&... arguments) {
    return Record(Kernel(program, name).SetArgs(arguments...), range);
  }

  template <class T>
  Buffer<T> Holding(std::vector<T> values) const {
    return Buffer<T>(context, values);
  }

  Buffer<int> ReadOnly(size_t size) const { return {context, size, CL_MEM_READ_ONLY}; }

  Program program;
  internal::FootprintRequest request{Need::kCertain};
  int side_effects = 0;
};

class KernelEvidence : public ::testing::TestWithParam<bool> {
 protected:
  Kernels host_{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Compiled, KernelEvidence, ::testing::Bool());

class BodyEvidence : public ::testing::Test {
 protected:
  Kernels host_{/*compiled=*/false};
};

TEST(CompiledEvidence, IsExactWhateverTheNeedAndTheValues) {
  Kernels host(/*compiled=*/true);
  const auto series = std::make_shared<Series>();
  series->length = 1001;
  series->cost = size_t{1} << 30;
  host.request = {Need::kUnlikely, series};
  const Buffer<int> large(host.context, size_t{128} << 20);
  host.queue.Fill(large.Slice(0, 256), 0);
  const auto footprint = host.Record("twice", 2, large.SubBuffer(128, 128), large);
  EXPECT_EQ(footprint->precision(), Precision::kExact);
  EXPECT_EQ(footprint->Of(0).read.Bounds().end, 8);
  EXPECT_EQ(footprint->Of(1).written.Bounds().end, 8);
  EXPECT_EQ(footprint->Touches(0, Bytes(7, 8), {}), Touch::kRead);
  EXPECT_EQ(footprint->Touches(1, Bytes(8, 1024), {}), Touch::kNone);
}

TEST_F(BodyEvidence, ProbeTellsReadsFromWritesAndFromTheRest) {
  const auto in = host_.Holding<int>({1, 2, 3, 4});
  const auto out = host_.Holding<int>({0, 0, 0, 0});
  const auto half = host_.Record("twice", 2, in, out);
  EXPECT_EQ(half->precision(), Precision::kEstimated);
  EXPECT_TRUE(half->Of(0).written.empty());
  EXPECT_EQ(half->Of(1).written.Bounds().end, 5);
  EXPECT_EQ(half->Touches(0, Bytes(4, 8), {}), Touch::kRead);
  EXPECT_EQ(half->Touches(0, Bytes(7, 8), {}), Touch::kRead);
  EXPECT_EQ(half->Touches(0, Bytes(8, 16), {}), Touch::kNone);
  EXPECT_EQ(half->Touches(1, Bytes(0, 4), {}), Touch::kWritten);
  EXPECT_EQ(half->Touches(1, Bytes(8, 99), {}), Touch::kNone);
  EXPECT_THAT(host_.queue.Read(in), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(host_.queue.Read(out), ElementsAre(2, 4, 0, 0));
  EXPECT_LE(host_.side_effects, 1);
  EXPECT_EQ(host_.simulator.Launches().size(), 1);

  // A store of the same value is a write, but one that only altered data provokes is not.
  const auto zeros = host_.Holding<int>({0, 0});
  EXPECT_EQ(host_.Record("clear", 1, zeros)->Touches(0, Bytes(0, 8), {}), Touch::kWritten);
  EXPECT_EQ(host_.Record("limit", 2, zeros)->Touches(0, Bytes(0, 8), {}), Touch::kRead);

  const auto result = host_.Holding<float>({0});
  const auto loser = host_.Record("least", 1, host_.Holding<float>({-5, 9}), result);
  EXPECT_EQ(loser->Touches(0, Bytes(4, 8), {}), Touch::kRead);

  const Buffer<float> a(host_.context, 2);
  const Buffer<float> b(host_.context, 2);
  const auto poisoned = host_.Record("add", 1, a, b, result);
  for (const size_t argument : {0, 1}) {
    EXPECT_EQ(poisoned->Touches(argument, Bytes(0, 4), {}), Touch::kRead);
    EXPECT_EQ(poisoned->Touches(argument, Bytes(4, 8), {}), Touch::kNone);
  }

  // Offsets count from the argument's own start, and arguments overlap as they did.
  const auto whole = host_.Holding(std::vector(256, 1));
  const auto aliased = host_.Record("twice", 129, whole, whole.SubBuffer(0, 200));
  EXPECT_EQ(aliased->Of(0).written.Bounds().end, 513);
  const auto shifted = host_.Record("twice", 1, whole.SubBuffer(128, 128), whole);
  EXPECT_EQ(shifted->Touches(1, Bytes(512, 516), {}), Touch::kRead);
  EXPECT_EQ(shifted->Touches(0, Bytes(4, 512), {}), Touch::kNone);
}

TEST_F(BodyEvidence, ProbeHidesCrashesHangsAndOutput) {
  const auto zero = host_.Holding<int>({0});
  EXPECT_EQ(host_.Record("leap", 1, host_.Holding<cl_long>({0}), zero)->Touches(0, Bytes(0, 8), {}),
            Touch::kRead);
  EXPECT_EQ(host_.Record("spin", 1, zero)->Touches(0, Bytes(0, 4), {}), Touch::kUnknown);
  ::testing::internal::CaptureStdout();
  host_.Record("say", 1, zero)->Touches(0, Bytes(0, 4), {});
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "0\n");
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG | __WALL), -1);
  EXPECT_EQ(host_.Rules(), "");
  EXPECT_THAT(host_.simulator.TakeFailures(), IsEmpty());
}

TEST_P(KernelEvidence, FollowsSvmPointers) {
  Simulator& api = host_.simulator;
  auto* const link = static_cast<int**>(host_.Svm(16));
  auto* const target = static_cast<int*>(host_.Svm(8));
  const auto copy = [&](void* to, const void* from, size_t size) {
    api.clEnqueueSVMMemcpy(host_.queue.get(), CL_TRUE, to, from, size, 0, nullptr, nullptr);
  };
  int value = 7;
  copy(target, &value, 4);
  copy(link + 1, &target, 8);
  const auto out = host_.Holding<int>({0});
  Kernel follow(host_.program, "follow");
  api.clSetKernelArgSVMPointer(follow.get(), 0, link + 1);
  follow.SetArg(1, out);
  api.clSetKernelExecInfo(follow.get(), CL_KERNEL_EXEC_INFO_SVM_PTRS, 8, &target);
  const auto recording = host_.Record(follow, 1);
  EXPECT_EQ(recording->Touches(0, Bytes(0, 8), {}), Touch::kNone);
  EXPECT_EQ(recording->Touches(0, Bytes(8, 16), {}), Touch::kRead);
  EXPECT_EQ(recording->Touches(2, Bytes(0, 4), {}), Touch::kWritten);
  copy(&value, target, 4);
  EXPECT_EQ(value, 8);
  EXPECT_EQ(host_.Rules(), "");
}

TEST_P(KernelEvidence, OverrunIsAFindingAndLeavesNoEstimate) {
  const auto small = InScope("clCreateBuffer", [&] { return Buffer<int>(host_.context, 4); });
  const auto footprint =
      InScope("clEnqueueNDRangeKernel", [&] { return host_.Record("clear", 5, small); });
  EXPECT_EQ(footprint != nullptr, GetParam());
  const Finding finding = host_.Findings().at(0);
  EXPECT_EQ(finding.rule, "kernel-out-of-bounds");
  EXPECT_THAT(finding.message, HasSubstr("it wrote at byte 16 of argument 0"));
  EXPECT_EQ(finding.objects.back().bytes, (Finding::Bytes{0, 16}));
  EXPECT_EQ(finding.calls.at(0).function, "clEnqueueNDRangeKernel");
  EXPECT_EQ(finding.calls.at(1).function, "clCreateBuffer");
  EXPECT_THAT(host_.simulator.TakeFailures(), IsEmpty());
}

TEST_P(KernelEvidence, ReadOnlyMemoryMayBeReadButNotChanged) {
  Kernel twice(host_.program, "twice");
  const auto plain = host_.Holding(std::vector(256, 1));
  for (const size_t size : {4, 100'000}) {
    const Buffer<int> fixed = host_.ReadOnly(size);
    for (int i = 0; i < 5; ++i) host_.Run(twice.SetArgs(fixed, host_.Holding<int>({0, 0})), 2);
    EXPECT_EQ(host_.Rules(), "");
    host_.Run(twice.SetArgs(plain, fixed), 2);
    const Finding finding = host_.Findings().at(0);
    EXPECT_EQ(finding.rule, "read-only-written");
    EXPECT_THAT(finding.message, HasSubstr("through argument 1"));
    // The engine describes the first access of a line.
    EXPECT_EQ(finding.objects.back().bytes, (Finding::Bytes{0, GetParam() ? 4U : 8U}));
  }
  host_.Run(twice.SetArgs(plain.SubBuffer(0, 8, CL_MEM_READ_ONLY), plain), 8);
  EXPECT_EQ(host_.Rules(), "");

  const Kernel clear(host_.program, "clear");
  host_.simulator.clSetKernelArgSVMPointer(clear.get(), 0, host_.Svm(8, CL_MEM_READ_ONLY));
  host_.Run(clear, 1);
  EXPECT_EQ(host_.Rules(), "read-only-written");
}

TEST_P(KernelEvidence, AQuestionAboutReadsTellsAnUpdateFromAStore) {
  const auto x = host_.Holding<int>({3});
  const Footprint::Question question{.only_reads = true};
  EXPECT_EQ(host_.Record("twice", 1, x, x)->Touches(0, Bytes(0, 4), question), Touch::kRead);
  EXPECT_EQ(host_.Record("clear", 1, x)->Touches(0, Bytes(0, 4), question), Touch::kNone);
}

TEST(Footprint, AnExactOneAnswersFromItsSetsAtAnyPointOfASeries) {
  const Footprint exact(Precision::kExact, {{.read = Bytes(0, 8), .written = Bytes(4, 12)}});
  Series series{.length = 1000, .is_settled = true};
  EXPECT_EQ(exact.Touches(0, Bytes(0, 4), {false, &series}), Touch::kRead);
  EXPECT_EQ(exact.Touches(0, Bytes(0, 5), {false, &series}), Touch::kWritten);
  EXPECT_EQ(exact.Touches(0, Bytes(4, 8), {true, &series}), Touch::kRead);
  EXPECT_EQ(exact.Touches(0, Bytes(8, 12), {true, &series}), Touch::kNone);
  EXPECT_EQ(exact.Touches(0, Bytes(12, 16), {}), Touch::kNone);
  EXPECT_EQ(exact.Of(0).written.Bounds().end, 12);
  EXPECT_EQ(Footprint(Precision::kPassedOver).Touches(0, Bytes(0, 4), {}), Touch::kUnknown);
}

TEST(Footprint, RerunsBecomeRareInALongSeries) {
  Kernels host(/*compiled=*/false);
  const auto twice = host.Record("twice", 1, host.Holding<int>({1}), host.Holding<int>({0}));
  const auto ask = [&](size_t argument, Series series) {
    return twice->Touches(argument, Bytes(0, 4), {.series = &series});
  };
  EXPECT_EQ(ask(0, {.length = 127}), Touch::kRead);
  EXPECT_EQ(ask(0, {.length = 129}), Touch::kUnknown);
  EXPECT_EQ(ask(0, {.length = 256}), Touch::kRead);
  EXPECT_EQ(ask(0, {.length = 3, .is_settled = true}), Touch::kUnknown);
  EXPECT_EQ(ask(0, {.length = 3, .cost = size_t{256} << 20}), Touch::kUnknown);
  EXPECT_EQ(ask(1, {.length = 129}), Touch::kWritten);
}

TEST(Footprint, AnEstimateIsMadeOnlyIfTheNeedJustifiesIt) {
  Kernels host(/*compiled=*/false);
  const Buffer<int> small(host.context, 1);
  const Buffer<int> large(host.context, size_t{1} << 20);
  const auto series = std::make_shared<Series>();
  series->length = 3;
  host.request = {Need::kUnlikely, series};
  EXPECT_EQ(host.Record("clear", 1, small)->precision(), Precision::kEstimated);
  EXPECT_THAT(host.Record("clear", 1, large), IsNull());

  host.request.need = Need::kLikely;
  auto kept = host.Record("clear", 1, large);
  EXPECT_EQ(series->cost, 4 + (size_t{4} << 20));
  host.request.need = Need::kUnlikely;
  EXPECT_THAT(host.Record("clear", 1, small), IsNull());

  kept.reset();
  series->cost = size_t{128} << 20;
  EXPECT_EQ(host.Record("clear", 1, small)->precision(), Precision::kPassedOver);
  series->length = 4;
  EXPECT_EQ(host.Record("clear", 1, small)->precision(), Precision::kEstimated);
}

TEST(DeviceObserver, HearsWhetherABlockingCallWaits) {
  Observed host;
  const Buffer<int> buffer(host.context, 1);
  Event polled;
  host.queue.Fill(buffer, 1, {.event = &polled});
  while (polled.Info<CL_EVENT_COMMAND_EXECUTION_STATUS>() != CL_COMPLETE) {
  }
  host.queue.Fill(buffer, 2);
  host.queue.Read(buffer);
  EXPECT_THAT(host.observer->awaited, ElementsAre(false, true, true));

  host.observer->plan.skips = true;
  host.queue.Fill(buffer, 3);
  host.queue.Finish();
  host.Set(nullptr);
  EXPECT_THAT(host.queue.Read(buffer), ElementsAre(2));
}

TEST(DeviceObserver, GetsNoVerdictOnAKernelThatDoesNotRepeat) {
  Kernels host(/*compiled=*/false);
  int launches = 0;
  host.simulator.DefineKernel(
      "twice", [&](std::span<int> /*in*/, std::span<int> out) { out[0] = ++launches; });
  const auto recording = host.Record("twice", 1, host.Holding<int>({0}), host.Holding<int>({0}));
  EXPECT_EQ(recording->Touches(0, Bytes(0, 4), {}), Touch::kUnknown);
}

TEST(DeviceObserver, GetsAFailedKernelInPlaceOfTheJournal) {
  Observed host;
  host.Run(host.Define("fail", [] { throw std::runtime_error("no luck"); }), 1);
  const Finding finding = host.Findings().at(0);
  EXPECT_EQ(finding.rule, "kernel-failed");
  EXPECT_EQ(finding.message, R"(kernel "fail" failed: no luck)");
  EXPECT_THAT(host.simulator.TakeFailures(), IsEmpty());
}

TEST(DeviceObserver, GetsNoRecordingOfTooMuchMemory) {
  Kernels host(/*compiled=*/false);
  EXPECT_THAT(host.Record("clear", 1, Buffer<int>(host.context, (size_t{64} << 20) + 1)), IsNull());
}

}  // namespace
}  // namespace clrig::test
