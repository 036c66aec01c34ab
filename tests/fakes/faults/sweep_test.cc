#include "clrig/fakes/gtest/sweep.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest-spi.h>

#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

enum class Flaw {
  kNone,
  kCrash,
  kLeak,
  kDoubleRelease,
  kSwallow,
  kPoll,
  kRetry,
  kExit,
  kExitWithZero
};

// Small, so that each sweep is short: it only makes a buffer, fills it, polls and reads.
class Host {
 public:
  Host(Api& api, Flaw flaw)
      : api_(api),
        flaw_(flaw),
        context_(FindDevices(api)),
        queue_(context_, context_.Devices().front()) {}

  cl_int Run(int& value) {
    cl_int code = CL_SUCCESS;
    cl_mem buffer = nullptr;
    while (buffer == nullptr && (code == CL_SUCCESS || flaw_ == Flaw::kRetry))
      buffer = api_.clCreateBuffer(context_.get(), 0, sizeof(int), nullptr, &code);
    if (code != CL_SUCCESS) return GiveUp(code);
    code = Fill(buffer);
    if (code == CL_SUCCESS) code = Read(buffer, value);
    api_.clReleaseMemObject(buffer);
    return code;
  }

 private:
  cl_int GiveUp(cl_int code) const {
    if (flaw_ == Flaw::kCrash) std::abort();
    if (flaw_ == Flaw::kExit || flaw_ == Flaw::kExitWithZero)
      std::exit(flaw_ == Flaw::kExit ? 1 : 0);
    return code;
  }

  cl_int Fill(cl_mem buffer) {
    const int seven = 7;
    cl_event event = nullptr;
    cl_int code = api_.clEnqueueFillBuffer(queue_.get(), buffer, &seven, sizeof(int), 0,
                                           sizeof(int), 0, nullptr, &event);
    if (code != CL_SUCCESS) return code;
    code = api_.clFlush(queue_.get());
    if (code != CL_SUCCESS && flaw_ == Flaw::kLeak) return code;
    if (code != CL_SUCCESS && flaw_ == Flaw::kDoubleRelease) api_.clReleaseEvent(event);
    cl_int status = CL_QUEUED;
    while (code == CL_SUCCESS &&
           (flaw_ == Flaw::kPoll ? status != CL_COMPLETE : status > CL_COMPLETE))
      code = api_.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
                                 nullptr);
    api_.clReleaseEvent(event);
    return code == CL_SUCCESS ? status : code;
  }

  cl_int Read(cl_mem buffer, int& value) {
    const cl_int code = api_.clEnqueueReadBuffer(queue_.get(), buffer, CL_TRUE, 0, sizeof(int),
                                                 &value, 0, nullptr, nullptr);
    return flaw_ == Flaw::kSwallow ? CL_SUCCESS : code;
  }

  Api& api_;
  const Flaw flaw_;
  const Context context_;
  const Queue queue_;
};

auto TestOf(Flaw flaw) {
  return [flaw](Rig& rig) {
    int value = 0;
    const cl_int code = Host(rig.api(), flaw).Run(value);
    EXPECT_EQ(value, code == CL_SUCCESS ? 7 : 0);
    return code;
  };
}

struct Swept {
  SweepCounts counts;
  std::vector<std::string> failures;
  std::string output;
};

template <class Test>
Swept Observe(const Test& test, const SweepOptions& options = {}) {
  Swept swept;
  testing::TestPartResultArray results;
  testing::internal::CaptureStdout();
  {
    const testing::ScopedFakeTestPartResultReporter reporter(&results);
    swept.counts = SweepFaults(test, options);
  }
  swept.output = testing::internal::GetCapturedStdout();
  for (int i = 0; i < results.size(); ++i)
    swept.failures.emplace_back(results.GetTestPartResult(i).message());
  return swept;
}

auto Names(const std::string& rule, const std::string& function, const std::string& repeat) {
  return AllOf(HasSubstr("[" + rule + "]"),
               ContainsRegex("failed call +" + function + " .*sweep_test.cc:[0-9]+"),
               HasSubstr("repeat: --clrig_fail=" + function + repeat));
}

constexpr std::chrono::seconds kTimeLimit(2);

TEST(Sweep, PassesACorrectHostAndEndsWithATable) {
  const Swept swept = Observe(TestOf(Flaw::kNone));
  EXPECT_THAT(swept.failures, IsEmpty());
  EXPECT_EQ(swept.counts.failed, 0U);
  EXPECT_THAT(swept.output,
              ContainsRegex(" 2 +\\. +\\. +clCreateBuffer +[^ ]*sweep_test.cc:[0-9]+"));
  EXPECT_THAT(swept.output, ContainsRegex(" 3 +\\. +\\. +clEnqueueReadBuffer "));
  EXPECT_THAT(swept.output, HasSubstr(std::to_string(swept.counts.handled) + " handled"));
}

TEST(Sweep, ExcusesTheReleaseAfterAFailedUnmapOrUserEvent) {
  const Swept swept = Observe([](Rig& rig) {
    Api& api = rig.api();
    const Context context(FindDevices(api));
    const Queue queue(context, context.Devices().front());
    cl_int code = CL_SUCCESS;
    cl_mem buffer = api.clCreateBuffer(context.get(), 0, 4, nullptr, &code);
    if (code != CL_SUCCESS) return code;
    void* const mapped = api.clEnqueueMapBuffer(queue.get(), buffer, CL_TRUE, CL_MAP_WRITE, 0, 4, 0,
                                                nullptr, nullptr, &code);
    cl_event gate = code == CL_SUCCESS ? api.clCreateUserEvent(context.get(), &code) : nullptr;
    if (mapped != nullptr) {
      code = std::min(
          code, api.clEnqueueUnmapMemObject(queue.get(), buffer, mapped, gate == nullptr ? 0 : 1,
                                            gate == nullptr ? nullptr : &gate, nullptr));
    }
    if (gate != nullptr) code = std::min(code, api.clSetUserEventStatus(gate, CL_COMPLETE));
    api.clReleaseMemObject(buffer);
    if (gate != nullptr) api.clReleaseEvent(gate);
    return code;
  });
  EXPECT_THAT(swept.failures, IsEmpty());
  EXPECT_THAT(swept.output, AllOf(HasSubstr("clSetUserEventStatus"),
                                  testing::Not(HasSubstr("released-while-mapped"))));
}

TEST(Sweep, NamesACrash) {
  EXPECT_THAT(Observe(TestOf(Flaw::kCrash)).failures,
              ElementsAre(AllOf(Names("crash-on-error", "clCreateBuffer", ":1"),
                                ContainsRegex("crashed in .*sweep_test.cc"))));
}

TEST(Sweep, NamesALeakAndADoubleRelease) {
  EXPECT_THAT(Observe(TestOf(Flaw::kLeak)).failures,
              ElementsAre(AllOf(Names("leak", "clFlush", ":1"), HasSubstr("clEnqueueFillBuffer"))));
  EXPECT_THAT(Observe(TestOf(Flaw::kDoubleRelease)).failures,
              ElementsAre(Names("double-release", "clFlush", ":1")));
}

TEST(Sweep, NamesASwallowedError) {
  const Swept swept = Observe(TestOf(Flaw::kSwallow));
  EXPECT_THAT(swept.failures,
              ElementsAre(AllOf(Names("swallowed-error", "clEnqueueReadBuffer", ":1"),
                                HasSubstr("Expected equality"))));
  EXPECT_EQ(swept.counts.failed, 3U);
}

TEST(Sweep, NamesAPollThatIgnoresANegativeStatus) {
  EXPECT_THAT(Observe(TestOf(Flaw::kPoll), {.time_limit = kTimeLimit}).failures,
              ElementsAre(Names("hang-on-error", "clEnqueueFillBuffer", ":1:late")));
}

TEST(Sweep, NamesARetryWithoutEnd) {
  const Swept swept = Observe(TestOf(Flaw::kRetry), {.time_limit = kTimeLimit});
  EXPECT_THAT(swept.failures, ElementsAre(Names("hang-on-error", "clCreateBuffer", ":1+")));
  EXPECT_EQ(swept.counts.tolerated, 1U);
}

TEST(Sweep, AnExitIsHandledUnlessItSaysSuccess) {
  EXPECT_THAT(Observe(TestOf(Flaw::kExit)).failures, IsEmpty());
  EXPECT_THAT(Observe(TestOf(Flaw::kExitWithZero)).failures,
              ElementsAre(Names("swallowed-error", "clCreateBuffer", ":1")));
}

TEST(Sweep, GivesTheSameWithoutForksAndWithOneJob) {
  const Swept forked = Observe(TestOf(Flaw::kLeak), {.jobs = 3});
  for (const SweepOptions& options :
       {SweepOptions{.jobs = 1}, SweepOptions{.isolation = Isolation::kNone}}) {
    const Swept swept = Observe(TestOf(Flaw::kLeak), options);
    EXPECT_THAT(swept.failures, ElementsAre(Names("leak", "clFlush", ":1")));
    EXPECT_EQ(swept.counts.handled, forked.counts.handled);
  }
}

bool CountPlatforms(Api& api) {
  cl_uint count = 0;
  return api.clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS;
}

TEST(Sweep, SamplesALoopUnlessEveryCallIsAskedFor) {
  std::vector<int> failed_at;
  const auto loop = [&failed_at](Rig& rig) {
    for (int i = 1; i <= 50; ++i) {
      if (CountPlatforms(rig.api())) continue;
      failed_at.push_back(i);
      return false;
    }
    return true;
  };
  Observe(loop, {.isolation = Isolation::kNone});
  EXPECT_THAT(failed_at, ElementsAre(1, 1, 2, 2, 50, 50));
  EXPECT_EQ(Observe(loop, {.every_call = true}).counts.handled, 100U);
}

TEST(Sweep, LeavesReferencesAloneUnlessAsked) {
  EXPECT_THAT(Observe(TestOf(Flaw::kNone)).output, Not(HasSubstr("clRelease")));
  const Swept swept = Observe(TestOf(Flaw::kNone), {.references = true});
  EXPECT_THAT(swept.output, HasSubstr("clReleaseMemObject"));
  EXPECT_THAT(swept.failures, IsEmpty());
}

TEST(Sweep, HonoursTheTestsSuppressions) {
  const Swept swept = Observe([](Rig& rig) {
    rig.Suppress("crash-on-error", "sweep_test.cc");
    return TestOf(Flaw::kCrash)(rig);
  });
  EXPECT_THAT(swept.failures, IsEmpty());
  EXPECT_EQ(swept.counts.failed, 0U);
}

// Each error path spoils a variable, and one of them crashes if it is as `crashes_if_spoilt` says.
auto StatefulTest(int calls, bool& is_spoilt, bool crashes_if_spoilt) {
  return [calls, &is_spoilt, crashes_if_spoilt](Rig& rig) {
    for (int i = 1; i <= calls; ++i) {
      if (CountPlatforms(rig.api())) continue;
      if (std::exchange(is_spoilt, true) == crashes_if_spoilt && i == 2) std::abort();
      return false;
    }
    return true;
  };
}

TEST(Sweep, DoesNotBlameAFaultForWhatAnEarlierOneHasLeft) {
  bool is_spoilt = false;
  const Swept swept = Observe(StatefulTest(100, is_spoilt, true),
                              {.every_call = true, .isolation = Isolation::kAutomatic});
  EXPECT_THAT(swept.output, HasSubstr("runs have shared forks"));
  EXPECT_THAT(swept.failures, IsEmpty());
  EXPECT_THAT(swept.output, HasSubstr("1 run went wrong only after other faults"));
  EXPECT_EQ(swept.counts.handled, 200U);
}

TEST(Sweep, DoesNotLetAnEarlierFaultHideACrash) {
  bool is_spoilt = false;
  EXPECT_EQ(Observe(StatefulTest(3, is_spoilt, false)).counts.failed, 2U);
  EXPECT_EQ(Observe(StatefulTest(80, is_spoilt, false), {.every_call = true}).counts.failed, 2U);
}

TEST(Sweep, AnExpectationOnTheErrorPathCounts) {
  const Swept swept = Observe([](Rig& rig) {
    const bool works = CountPlatforms(rig.api());
    EXPECT_TRUE(works);
    return works;
  });
  EXPECT_THAT(swept.failures, ElementsAre(HasSubstr("in a run that ends with an error")));
}

TEST(Sweep, StaysInThisProcessIfTheTestNeedsIt) {
  const Swept swept = Observe(
      [process = getpid()](Rig& rig) { return CountPlatforms(rig.api()) && getpid() == process; });
  EXPECT_THAT(swept.failures, IsEmpty());
  EXPECT_THAT(swept.output, HasSubstr("does not pass in a fork"));
  EXPECT_EQ(swept.counts.handled, 2U);
}

TEST(Sweep, RefusesATestThatCannotBeSwept) {
  EXPECT_THAT(Observe([](Rig& /*rig*/) {}).failures, ElementsAre(HasSubstr("nothing to sweep")));
  EXPECT_THAT(Observe([](Rig& /*rig*/) { return 1; }).failures,
              ElementsAre(HasSubstr("an error without a fault")));
  EXPECT_THAT(Observe([](Rig& /*rig*/) { ADD_FAILURE() << "wrong"; }).failures,
              ElementsAre(HasSubstr("wrong")));
  int runs = 0;
  EXPECT_THAT(
      Observe([&runs](Rig& rig) { return CountPlatforms(rig.api()) && ++runs == 1; }).failures,
      ElementsAre(HasSubstr("when it is run again")));
}

TEST(Sweep, RepeatsOneFaultOnRequest) {
  setenv("CLRIG_FAIL", "clEnqueueReadBuffer:1:late", 1);
  const Swept swept = Observe(TestOf(Flaw::kSwallow));
  setenv("CLRIG_FAIL", "clFinish:9", 1);
  EXPECT_THAT(Observe(TestOf(Flaw::kNone)).failures, ElementsAre(HasSubstr("made no call fail")));
  unsetenv("CLRIG_FAIL");
  EXPECT_THAT(swept.failures,
              ElementsAre(Names("swallowed-error", "clEnqueueReadBuffer", ":1:late")));
  EXPECT_THAT(swept.output, HasSubstr("1 call site, 1 fault:"));
}

}  // namespace
}  // namespace clrig
