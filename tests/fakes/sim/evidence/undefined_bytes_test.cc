// Undefined bytes on their way through commands, to a kernel's branch or to the host.

#include <array>
#include <functional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include "clrig/fakes/gtest/rig.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/runtime/svm_buffer.h"

namespace clrig {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kSource = R"(
kernel void decide(global const int* x, global int* y) {
  if (x[get_global_id(0)] > 0) atomic_inc(y);
}
kernel void add(global int* x) {
  x[get_global_id(0)] += 1;
}
kernel void set(global int* x) {
  x[get_global_id(0)] = 1;
}
kernel void unset(global int* x, int n) {
  int sum;
  for (int i = 0; i < n; ++i) sum += i;
  x[0] = sum;
}
kernel void staged(global int* x, local int* tile) {
  x[0] = tile[0] + 1;
}
kernel void past(global const int* x, global int* y) {
  y[0] = x[get_global_size(0)] + 1;
}
kernel void show(global const int* x) {
  printf("%d\n", x[0]);
}
kernel void cancel(global int* x) { x[0] ^= x[0]; }
kernel void is_positive(global int* x) { x[0] = x[0] > 0; })";

constexpr cl_image_format kInts = {CL_R, CL_SIGNED_INT32};
constexpr std::array<int, 8> kOnes = {1, 1, 1, 1, 1, 1, 1, 1};

struct Bench {
  explicit Bench(Rig& the_rig) : rig(the_rig) { program.Build({}); }

  Buffer<int> New(size_t size = 8) const { return {context, size}; }
  Buffer<int> Ones() const { return {context, kOnes}; }

  template <class... Arguments>
  void Run(const char* kernel, const NDRange& range, const Arguments&... arguments) const {
    queue.Launch(Kernel(program, kernel).SetArgs(arguments...), range);
    queue.Finish();
  }

  // An "x" for each of eight elements on which a kernel may not branch.
  template <class Memory>
  std::string Undefined(const Memory& memory, size_t first = 0) const {
    std::string marks;
    for (size_t i = first; i < first + 8; ++i) {
      Run("decide", NDRange(1).WithOffset({i}), memory, counter);
      const std::vector<Finding> findings = rig.TakeFindings();
      EXPECT_THAT(findings, testing::Each(IsError("uninitialized-memory")));
      marks += findings.empty() ? '.' : 'x';
    }
    return marks;
  }

  Rig& rig;
  Context context{FindDevices(rig.api())};
  Queue queue{context, context.Devices().front()};
  Program program = Program::FromSource(context, kSource);
  Buffer<int> counter = Ones();
};

// The message, and then a line for each object, site and call.
std::string Outline(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) {
    text += (finding.severity == Severity::kError ? "error: " : "warning: ") + finding.message;
    for (const Finding::Object& object : finding.objects) {
      text += '\n' + object.name;
      if (const auto& bytes = object.bytes)
        text += ' ' + std::to_string(bytes->begin) + ".." + std::to_string(bytes->end);
    }
    for (const Finding::Site& site : finding.sites)
      text += '\n' + site.role + ' ' + site.kernel + ':' + std::to_string(site.line);
    for (const Finding::Call& call : finding.calls) text += '\n' + call.role + ' ' + call.function;
  }
  return text;
}

struct UndefinedBytes : testing::Test, Rig, Bench {
  UndefinedBytes() : Bench(static_cast<Rig&>(*this)) {}

  using Bench::Run;
};

TEST_F(UndefinedBytes, ABranchNamesTheBufferAndItsCreation) {
  Run("decide", 8, New(), counter);
  EXPECT_EQ(Outline(TakeFindings()),
            "error: kernel \"decide\" branched on an undefined value, from bytes of buffer 2 (32 "
            "bytes) that were never written\nbuffer 2\nused by decide:3\n"
            "launched by clEnqueueNDRangeKernel\ncreated by clCreateBuffer");
}

TEST_F(UndefinedBytes, WritesFillsAndKernelsDefineTheirOwnBytes) {
  const Buffer<int> x = New();
  EXPECT_EQ(Undefined(x), "xxxxxxxx");
  queue.Write(x.Slice(1, 1), std::span(kOnes).first(1));
  queue.Fill(x.Slice(3, 2), 0);
  Run("set", NDRange(1).WithOffset({6}), x);
  EXPECT_EQ(Undefined(x), "x.x..x.x");
  EXPECT_EQ(Undefined(Ones()), "........");
}

TEST_F(UndefinedBytes, RectanglesLeaveTheGapsBetweenTheirRows) {
  const Buffer<int> x = New();
  queue.WriteRect(x, {{1}, 4}, kOnes, {}, {2, 2});
  EXPECT_EQ(Undefined(x), "x..xx..x");
  const Buffer<int> y = Ones();
  queue.CopyRect(x, {{2}, 4}, y, {{0}, 3}, {2, 2});
  EXPECT_EQ(Undefined(y), ".x..x...");
}

TEST_F(UndefinedBytes, CopiesCarryThemThroughImagesAndSvm) {
  const Image image(context, kInts, ImageShape::Of2D(4, 2));
  queue.WriteImage(image, {{1, 0}, {1, 2}}, kOnes);
  queue.FillImage(image, {{3, 1}, {1, 1}}, std::array{0, 0, 0, 0});
  const Image copy(context, kInts, ImageShape::Of2D(4, 2), kOnes);
  queue.CopyImage(image, image.whole(), copy);
  const Buffer<int> x = Ones();
  queue.CopyImageToBuffer(copy, copy.whole(), x);
  EXPECT_EQ(Undefined(x), "x.xxx.x.");

  const SvmBuffer<int> svm(context, 8);
  queue.Read(x, {svm.get(), 8});
  const SvmBuffer<int> other(context, 8);
  queue.Fill(other.Slice(0, 1), 0);
  queue.Copy(svm.Slice(0, 6), other.Slice(2, 6));
  EXPECT_EQ(Undefined(other), ".xx.xxx.");
}

TEST_F(UndefinedBytes, ASubBufferSharesThemWithItsParent) {
  for (const size_t size : {size_t{4096}, size_t{1} << 20}) {
    const Buffer<int> parent = New(size);
    const Buffer<int> part = parent.SubBuffer(1024, size - 1024);
    queue.Fill(parent.Slice(1025, 1), 0);
    Run("set", NDRange(1).WithOffset({3}), part);
    EXPECT_EQ(Undefined(part), "x.x.xxxx");
    EXPECT_EQ(Undefined(parent, 1022), "xxx.x.xx");
  }
}

TEST_F(UndefinedBytes, OnlyAMapForWritingDefinesThem) {
  const Buffer<int> x = New();
  const SvmBuffer<int> svm(context, 8);
  const auto map = [&](const auto& memory) {
    std::ignore = queue.Map<MapAccess::kRead>(memory.Slice(0, 2));
    queue.Map(memory.Slice(2, 1))[0] = 1;
    EXPECT_EQ(Undefined(memory), "xx.xxxxx");
  };
  map(x);
  map(svm);
}

TEST_F(UndefinedBytes, AMigrationDiscardsContents) {
  const Buffer<int> x = Ones();
  queue.Migrate({x});
  EXPECT_EQ(Undefined(x), "........");
  queue.Migrate({x}, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
  Run("decide", 8, x, counter);
  EXPECT_THAT(Outline(TakeFindings()),
              AllOf(HasSubstr("of buffer 2 (32 bytes) that a migration discarded"),
                    HasSubstr("discarded by clEnqueueMigrateMemObjects")));

  const SvmBuffer<int> svm(context, 8);
  queue.Fill(svm, 0);
  queue.MigrateSvm(svm.Slice(2, 3), CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
  EXPECT_EQ(Undefined(svm), "..xxx...");
}

TEST_F(UndefinedBytes, ABodyDefinesAllThatItMayWrite) {
  DefineKernel("body", [](std::span<const int> /*in*/, std::span<int> out) { out[0] = 1; });
  Program bodies = Program::FromSource(context, "kernel void body() {}");
  bodies.Build({});
  const Buffer<int> in = New();
  const Buffer<int> out = New();
  queue.Launch(Kernel(bodies, "body").SetArgs(in, out), 1);
  EXPECT_EQ(Undefined(in), "xxxxxxxx");
  EXPECT_EQ(Undefined(out), "........");
}

TEST_F(UndefinedBytes, WhatIsWrittenUnseenCountsAsDefined) {
  std::array<int, 8> host{};
  const Buffer<int> over = Buffer<int>::Over(context, host);
  queue.Copy(New(), over);
  EXPECT_EQ(Undefined(over), "........");

  const SvmBuffer<int> svm(context, 8);
  *static_cast<volatile int*>(svm.get()) = 1;
  EXPECT_THAT(TakeFindings(), ElementsAre(IsError("svm-not-mapped")));
  EXPECT_EQ(Undefined(svm), "........");
}

TEST_F(UndefinedBytes, AFailedLaunchIsTheOnlyFinding) {
  const Buffer<int> x = New();
  const Queue doomed(context, context.Devices().front());
  doomed.Launch(Kernel(program, "set").SetArgs(x), NDRange(8).WithOffset({4}));
  api().clFinish(doomed.get());
  EXPECT_THAT(TakeFindings(), ElementsAre(IsError("kernel-out-of-bounds")));
  EXPECT_EQ(Undefined(x), "........");
}

TEST_F(UndefinedBytes, TheHostMayReadWhatOnlyTransfersHaveMoved) {
  const Buffer<int> x = New();
  const Buffer<int> y = Ones();
  Run("set", 2, x);
  queue.Copy(x, y);
  std::ignore = queue.Read(x);
  std::ignore = queue.Read(y);
  EXPECT_THAT(TakeFindings(), IsEmpty());
}

TEST_F(UndefinedBytes, AReadNamesTheStoreAndTheOrigin) {
  const Buffer<int> x = New();
  Run("add", NDRange(2).WithOffset({3}), x);
  const Buffer<int> y = Ones();
  queue.Copy(x.Slice(1, 7), y.Slice(0, 7));
  std::ignore = queue.Read(y.Slice(0, 2));
  EXPECT_THAT(TakeFindings(), IsEmpty());
  std::ignore = queue.Read(y);
  EXPECT_EQ(Outline(TakeFindings()),
            "warning: the host reads an undefined value that kernel \"add\" stored, from bytes of "
            "buffer 2 (32 bytes) that were never written\nbuffer 3 8..16\nbuffer 2\n"
            "stored by add:6\nread by clEnqueueReadBuffer\nlaunched by clEnqueueNDRangeKernel\n"
            "created by clCreateBuffer");
}

TEST_F(UndefinedBytes, EachWayToTheHostWarns) {
  const Buffer<int> x = New();
  const SvmBuffer<int> svm(context, 8);
  const Image image(context, kInts, ImageShape::Of2D(4, 2));
  Run("add", 8, x);
  Run("add", 8, svm);
  queue.CopyBufferToImage(x, image, image.whole());
  std::array<int, 8> host{};
  const auto expect = [&](const char* call) {
    EXPECT_THAT(Outline(TakeFindings()), AllOf(testing::StartsWith("warning"), HasSubstr(call)));
  };
  queue.ReadRect(x, {{0}, 4}, host, {}, {2, 2});
  expect("read by clEnqueueReadBufferRect");
  queue.ReadImage(image, image.whole(), host);
  expect("read by clEnqueueReadImage");
  std::ignore = queue.Map<MapAccess::kRead>(x);
  expect("mapped by clEnqueueMapBuffer");
  std::ignore = queue.MapImage<int>(image, image.whole());
  expect("mapped by clEnqueueMapImage");
  queue.Read(svm, host);
  expect("read by clEnqueueSVMMemcpy");
  std::ignore = queue.Map(svm);
  expect("mapped by clEnqueueSVMMap");
}

TEST_F(UndefinedBytes, AKernelsOwnMemoryIsNamed) {
  const Buffer<int> x = Ones();
  Run("unset", 1, x, 3);
  Run("decide", 1, x, counter);
  EXPECT_EQ(Outline(TakeFindings()),
            "error: kernel \"decide\" branched on an undefined value, from bytes of private "
            "variable \"sum\" (4 bytes) that were never written\nused by decide:3\n"
            "stored by unset:14\ndeclared at unset:12\nlaunched by clEnqueueNDRangeKernel\n"
            "launched by clEnqueueNDRangeKernel");
  Run("staged", 1, x, Local<int>(4));
  std::ignore = queue.Read(x);
  EXPECT_THAT(Outline(TakeFindings()), HasSubstr("of local argument 1 (\"tile\") (16 bytes)"));
}

TEST_F(UndefinedBytes, PrintingOneIsAWarning) {
  Run("show", 1, New());
  EXPECT_THAT(TakeFindings(), ElementsAre(IsWarning("uninitialized-memory", "show")));
}

TEST_F(UndefinedBytes, ALoopIsOneFinding) {
  for (int i = 0; i < 50; ++i) {
    const Buffer<int> x = New();
    Run("add", 8, x);
    std::ignore = queue.Read(x);
  }
  EXPECT_THAT(TakeFindings(), ElementsAre(testing::Field(&Finding::count, 50)));
}

TEST_F(UndefinedBytes, ASuppressionNamesTheKernelOrItsLine) {
  Suppress("uninitialized-memory", "add");
  Suppress("uninitialized-memory", "<source>:12");
  const Buffer<int> x = New();
  Run("add", 8, x);
  Run("unset", 1, x, 3);
  std::ignore = queue.Read(x);
  EXPECT_THAT(TakeFindings(), IsEmpty());
  Run("staged", 1, x, Local<int>(4));
  std::ignore = queue.Read(x);
  EXPECT_THAT(TakeFindings(), ElementsAre(IsWarning("uninitialized-memory", "staged")));
}

TEST_F(UndefinedBytes, VastMemoryStillHoldsPoisonForAKernel) {
  constexpr size_t kFar = size_t{1} << 24;
  const Buffer<int> x = New(size_t{65} << 20);
  Run("add", NDRange(1).WithOffset({kFar}), x);
  EXPECT_THAT(queue.Read(x.Slice(kFar, 1)), ElementsAre(SimulatorOptions().poison + 1));
  EXPECT_THAT(TakeFindings(), ElementsAre(IsWarning("uninitialized-memory", "add")));
}

TEST_F(UndefinedBytes, VastMemoryKeepsAZeroThatAKernelHasStored) {
  const Buffer<int> x = New(size_t{65} << 20);
  Run("cancel", 1, x);
  Run("add", 1, x);
  EXPECT_THAT(queue.Read(x.Slice(0, 1)), ElementsAre(1));
  EXPECT_THAT(TakeFindings(), ElementsAre(IsWarning("uninitialized-memory", "add")));
}

TEST_F(UndefinedBytes, StayUndefinedWhenChangedInPlace) {
  const Buffer<int> x = New(1);
  Run("is_positive", 1, x);
  queue.Read(x);
  EXPECT_THAT(TakeFindings(), ElementsAre(IsWarning("uninitialized-memory", "is_positive")));
}

TEST_F(UndefinedBytes, ScatteredOnesAreGivenUpIfLaunchesStaySmall) {
  constexpr size_t kRows = size_t{1} << 20;
  const Buffer<int> x = New(16 * kRows + 8);
  queue.WriteRect(x, {{0}, 16}, std::vector<int>(kRows), {}, {1, kRows});
  EXPECT_EQ(Undefined(x), ".xxxxxxx");
  std::vector<Finding> findings;
  for (int i = 0; i < 1000 && findings.empty(); ++i) {
    Run("set", 1, x);
    findings = TakeFindings();
  }
  EXPECT_THAT(findings, ElementsAre(IsWarning("not-checked")));
  EXPECT_EQ(Undefined(x), "........");
}

// The errors of a test that passes only if a kernel's result is 1.
std::vector<std::string> Explored(const std::function<Buffer<int>(const Bench&)>& compute) {
  testing::TestPartResultArray results;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(&results);
    ForEachSchedule([&](Rig& rig) {
      const Bench bench(rig);
      EXPECT_TRUE(bench.queue.Read(compute(bench)).front() == 1);
    });
  }
  std::vector<std::string> errors;
  for (int i = 0; i < results.size(); ++i) {
    const std::string message = results.GetTestPartResult(i).message();
    if (message.find("error[") != std::string::npos) errors.push_back(message);
  }
  return errors;
}

auto IsProven(const char* kernel, const char* origin) {
  return AllOf(HasSubstr("error[uninitialized-memory]: the host reads an undefined value that "
                         "kernel \"" +
                         std::string(kernel)),
               HasSubstr(origin), HasSubstr("and the outcome depends on it"));
}

TEST(ExploredUndefinedBytes, OnlyTheWarningThatMattersBecomesAnError) {
  EXPECT_THAT(Explored([](const Bench& bench) {
                const Buffer<int> idle = bench.New(3);
                bench.Run("add", 3, idle);
                std::ignore = bench.queue.Read(idle);
                Buffer<int> x = bench.New(5);
                bench.Run("add", 5, x);
                return x;
              }),
              ElementsAre(IsProven("add", "(20 bytes)")));
}

TEST(ExploredUndefinedBytes, VariablesAndLocalMemoryGetOtherPoison) {
  EXPECT_THAT(Explored([](const Bench& bench) {
                Buffer<int> x = bench.Ones();
                bench.Run("unset", 1, x, 2);
                return x;
              }),
              ElementsAre(IsProven("unset", "variable \"sum\"")));
  EXPECT_THAT(Explored([](const Bench& bench) {
                Buffer<int> x = bench.Ones();
                bench.Run("staged", 1, x, Local<int>(4));
                return x;
              }),
              ElementsAre(IsProven("staged", "\"tile\"")));
}

TEST(ExploredUndefinedBytes, AReadOutOfBoundsKeepsItsRule) {
  EXPECT_THAT(Explored([](const Bench& bench) {
                Buffer<int> y = bench.Ones();
                bench.Run("past", 1, bench.New(1), y);
                return y;
              }),
              ElementsAre(AllOf(HasSubstr("error[kernel-out-of-bounds]"),
                                HasSubstr("depends on what it reads outside"))));
}

}  // namespace
}  // namespace clrig
