#include "clrig/fakes/gtest/rig.h"

#include <array>
#include <cmath>
#include <list>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest-spi.h>

#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct Launcher {
  explicit Launcher(Api& api) : context(FindDevices(api)) { program.Build(); }

  Context context;
  Queue queue{context, context.Devices().front()};
  Program program = Program::FromSource(context, "kernel void k() {}");
};

template <class Matcher, class Value>
std::string Explain(const Matcher& matcher, const Value& value) {
  testing::StringMatchResultListener listener;
  const bool matches = testing::ExplainMatchResult(matcher, value, &listener);
  return matches ? "matches" : listener.str();
}

TEST(Rig, FailsTheTestWithTheMessageOfABodyThatThrows) {
  EXPECT_NONFATAL_FAILURE(
      {
        Rig rig;
        rig.DefineKernel("k", [] { throw std::runtime_error("no luck"); });
        const Launcher launcher(rig.api());
        launcher.queue.Launch(Kernel(launcher.program, "k"));
        launcher.queue.Finish();
      },
      R"(kernel "k" failed: no luck)");
}

TEST(Rig, ReleasesWhatABodyHasCapturedAndCallsItNoLeak) {
  const auto watched = std::make_shared<int>();
  {
    Rig rig;
    const Launcher launcher(rig.api());
    const Buffer<int> buffer(launcher.context, 4);
    rig.DefineKernel("k", [buffer, watched] {});
    launcher.queue.Launch(Kernel(launcher.program, "k"));
    launcher.queue.Finish();
  }
  EXPECT_EQ(watched.use_count(), 1);
}

void ReleaseTwice(Rig& rig) {
  const Context context(FindDevices(rig.api()));
  cl_mem buffer = rig.api().clCreateBuffer(context.get(), 0, 4, nullptr, nullptr);
  rig.api().clReleaseMemObject(buffer);
  rig.api().clReleaseMemObject(buffer);
}

TEST(Rig, HandsFindingsOverToTheTest) {
  Rig rig;
  ReleaseTwice(rig);
  const Finding finding = rig.TakeFindings().at(0);
  EXPECT_THAT(rig.TakeFindings(), testing::IsEmpty());
  EXPECT_THAT(finding, IsError("double-release"));
  EXPECT_THAT(finding, IsError("lifetime", "ReleaseTwice"));
  EXPECT_THAT(finding, Not(IsError("double-release", "other.cc")));
  EXPECT_THAT(finding, Not(IsError("leak")));
  EXPECT_THAT(finding, Not(IsWarning("double-release")));
  EXPECT_EQ(testing::DescribeMatcher<const Finding&>(IsError("leak", "a.cc")),
            "is error[leak] at a.cc");
  EXPECT_THROW(IsError("leek"), std::invalid_argument);
}

TEST(Rig, NamesTheCallerOfTheRuntime) {
  Rig rig;
  const int line = __LINE__ + 1;
  const Context context(FindDevices(rig.api()));
  const std::vector<Finding> findings = rig.TakeFinalFindings();
  ASSERT_THAT(findings, ElementsAre(IsWarning("leak")));
  EXPECT_EQ(findings[0].calls.at(0).stack.at(0).line, line);
}

TEST(Rig, SuppressesOnlyWhatItIsTold) {
  const auto release_twice = [](const char* place) {
    Rig rig;
    rig.Suppress("double-release", place);
    ReleaseTwice(rig);
  };
  release_twice("rig_test.cc");
  EXPECT_NONFATAL_FAILURE(release_twice("other.cc"), "error[double-release]");
  EXPECT_THROW(Rig().Suppress("leek"), std::invalid_argument);
}

TEST(Rig, WithoutTheCheckerFindsNothing) {
  Rig rig(SimulatorOptions(), {.enabled = false});
  ReleaseTwice(rig);
  EXPECT_THAT(rig.TakeFinalFindings(), testing::IsEmpty());
}

std::vector<std::string> SchedulesFor(cl_command_queue_properties properties, int fills) {
  std::vector<std::string> seen;
  ForEachSchedule(
      [&](Rig& rig) {
        seen.push_back(rig.simulator().options().schedule.ToString());
        EXPECT_EQ(rig.simulator().options().poison, 7);
        const Context context(FindDevices(rig.api()));
        const Queue queue(context, context.Devices().front(), properties);
        for (int i = 0; i < fills; ++i) queue.Fill(Buffer<int>(context, 1), i);
        queue.Finish();
      },
      {.seeds = 2, .simulator = {.poison = 7}});
  return seen;
}

TEST(ForEachSchedule, TriesWhatCouldDifferOnNewSimulators) {
  EXPECT_THAT(SchedulesFor(0, 0), ElementsAre("eager", "eager"));
  EXPECT_THAT(SchedulesFor(0, 2), ElementsAre("eager", "eager", "late"));
  EXPECT_THAT(SchedulesFor(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 2),
              ElementsAre("eager", "eager", "late", "1", "2"));
}

TEST(Within, AppliesEachKindOfBound) {
  const std::vector actual = {1.0F, std::nextafter(2.0F, 3.0F), NAN};
  const std::array expected = {1.0F, 2.0F, NAN};
  EXPECT_THAT(actual, WithinUlps(expected, 1));
  EXPECT_THAT(actual, Not(WithinUlps(expected, 0)));
  EXPECT_THAT(std::span(actual), WithinAbs(expected, 1e-6));
  EXPECT_THAT(actual, Not(WithinAbs(expected, 1e-8)));
  EXPECT_THAT(std::list({110.0}), WithinRel({100}, 0.1));
  EXPECT_THAT(std::list({111.0}), Not(WithinRel({100}, 0.1)));
  EXPECT_THAT(std::vector{-0.0}, Not(Within({0.0}, {.signed_zeros = true})));
}

TEST(Within, RoundsExpectedValuesOnlyToAFloatingType) {
  EXPECT_THAT(std::vector{0.1F}, WithinUlps({0.1}, 0));
  EXPECT_THAT(std::vector<cl_uchar>{3}, WithinAbs({4}, 1));
  EXPECT_THAT(std::vector<cl_uchar>{255}, Not(WithinUlps({-1}, 0)));
  EXPECT_THAT(std::vector{1}, Not(WithinUlps({1.5}, 0)));
}

TEST(Within, ShowsTheCountTheFirstAndTheWorst) {
  EXPECT_EQ(Explain(WithinAbs({1, 2, 4, 4}, 0.1), std::vector{1.0F, 2.5F, 6.0F, 4.0F}),
            "where 2 of 4 values differ\n"
            "  first: [1] expected 2, actual 2.5, distance 0.5 (2097152 ULPs)\n"
            "  worst: [2] expected 4, actual 6, distance 2 (4194304 ULPs)");
  EXPECT_EQ(Explain(WithinUlps({1, 2}, 1), std::vector{1}), "which has size 1");
  EXPECT_EQ(testing::DescribeMatcher<std::vector<float>>(WithinUlps({1, 2}, 2)),
            "is within 2 ULPs of the 2 expected values");
}

TEST(Within, NamesPoison) {
  Rig rig;
  const Launcher host(rig.api());
  EXPECT_THAT(Explain(WithinUlps({1, 2}, 1), host.queue.Read(Buffer<float>(host.context, 2))),
              HasSubstr("poison in 2 values: memory was read before it was written"));
  EXPECT_THAT(Explain(WithinAbs({1}, 0), host.queue.Read(Buffer<cl_long>(host.context, 1))),
              HasSubstr("poison in 1 value:"));
  EXPECT_THAT(Explain(WithinUlps({1}, 1), std::vector{NAN}), Not(HasSubstr("poison")));
}

template <class Bound>
constexpr bool kCountsUlps =
    requires(std::vector<float> values, Bound bound) { WithinUlps(values, bound); };
static_assert(kCountsUlps<int> && !kCountsUlps<double>);

TEST(Ran, MatchesANameAndEveryKindOfArgument) {
  Rig rig;
  rig.DefineKernel(
      "k", [](std::span<int>, std::span<int>, std::span<int>, LocalSpan<int>, cl_ushort) {});
  const Launcher launcher(rig.api());
  const Buffer<int> buffer(launcher.context, 1);
  const SvmBuffer<int> svm(launcher.context, 1);
  launcher.queue.Launch(
      Kernel(launcher.program, "k").SetArgs(buffer, svm, nullptr, Local<int>(2), cl_ushort{258}));
  launcher.queue.Finish();

  CommandRecord launch = rig.simulator().Launches().at(0);
  EXPECT_THAT(launch, Ran("k"));
  EXPECT_THAT(launch, Ran("clEnqueueNDRangeKernel"));
  EXPECT_THAT(launch, Not(Ran("other")));
  EXPECT_THAT(launch, Ran("k", buffer, svm, nullptr, Local<int>(2), cl_ushort{258}));
  EXPECT_THAT(launch, Ran("k", buffer, svm.Slice(0, 1), nullptr, Local<int>(2), cl_ushort{258}));
  EXPECT_EQ(Explain(Ran("k", buffer, svm, nullptr, Local<int>(2), 258), launch),
            "whose argument 4 was bytes 02 01, not bytes 02 01 00 00");
  EXPECT_THAT(Explain(Ran("k", svm, buffer, nullptr, Local<int>(2), 258), launch),
              HasSubstr("whose argument 0 was memory object 0x"));
  EXPECT_THAT(launch, Ran("k", buffer, _, _, _, cl_ushort{258}));
  EXPECT_THAT(launch, Not(Ran("k", buffer, _, _, _, cl_ushort{259})));
  EXPECT_EQ(testing::DescribeMatcher<CommandRecord>(Ran("k", _)),
            R"(is a completed "k" with anything)");
  EXPECT_EQ(Explain(Ran("k", buffer), launch), "which had 5 arguments");
  launch.status = CL_OUT_OF_RESOURCES;
  EXPECT_THAT(launch, Not(Ran("k")));
}

}  // namespace
}  // namespace clrig
