// How a Rig reports, folds and suppresses the findings about a kernel's work-items.

#include <malloc.h>

#include <string>
#include <vector>

#include <gtest/gtest-spi.h>

#include "clrig/fakes/gtest/rig.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig {
namespace {

using testing::ElementsAre;

// Work-item `writer` runs line 4, and the other one line 5.
constexpr const char* kHandOver = R"(#line 1 "kernels/hand.cl"
kernel void hand_over(global int* x, global int* y, int to_y, int writer, int seeds) {
  global int* p = to_y ? y : x;
  int i = get_global_id(0), seen = 0;
  if (i == writer) { if (seeds) atomic_cmpxchg(p, *p, *p + 1); else *p += 1; }
  else while (seen = *p, seeds && atomic_cmpxchg(p, seen, seen + 1) != seen);
  x[1 + i] = seen;
}
kernel void leave(global int* x) {
  if (get_local_id(0) == 0) barrier(CLK_LOCAL_MEM_FENCE);
}
kernel void forget(global int* x) {
  local int t[2];
  async_work_group_copy(t, x, 2, 0);
})";

struct Racer {
  explicit Racer(Rig& rig) : context(FindDevices(rig.api())) { program.Build(); }

  // Always from one place.
  void Run(const Kernel& kernel) const {
    queue.Launch(kernel, NDRange(2).WithLocal({2}));
    queue.Finish();
  }

  void HandOver(int to_y = 0, int writer = 0, int seeds = 0) const {
    Run(Kernel(program, "hand_over").SetArgs(x, y, to_y, writer, seeds));
  }

  Context context;
  Queue queue{context, context.Devices().front()};
  Program program = Program::FromSource(context, kHandOver);
  Buffer<int> x{context, std::vector<int>(4)};
  Buffer<int> y{context, std::vector<int>(4)};
};

TEST(KernelBugs, FailTheTestButNotTheLaunch) {
  const auto run = [](const char* name) {
    Rig rig;
    const Racer racer(rig);
    racer.Run(Kernel(racer.program, name).SetArgs(racer.x));
  };
  EXPECT_NONFATAL_FAILURE(run("leave"), "error[barrier-divergence]");
  EXPECT_NONFATAL_FAILURE(run("forget"), "error[async-copy-not-waited]");
  EXPECT_NONFATAL_FAILURE(
      {
        Rig rig;
        Racer(rig).HandOver();
      },
      "error[work-item-race]");
}

TEST(KernelBugs, ARaceIsSuppressedByItsKernelOrEitherLine) {
  const auto findings_with = [](const char* rule, const char* place) {
    Rig rig;
    rig.Suppress(rule, place);
    Racer(rig).HandOver();
    return rig.TakeFindings().size();
  };
  for (const char* const place : {"hand_over", "hand.cl", "hand.cl:4", "kernels/hand.cl:5"})
    EXPECT_EQ(findings_with("work-item-race", place), 0) << place;
  EXPECT_EQ(findings_with("kernel", "hand_*"), 0);
  EXPECT_EQ(findings_with("work-item-race", "hand.cl:3"), 1);
  EXPECT_EQ(findings_with("work-item-race", "leave"), 1);
}

TEST(KernelBugs, ARaceIsOneFindingForEachObjectWhicheverLineComesFirst) {
  Rig rig;
  const Racer racer(rig);
  for (int i = 0; i < 8; ++i) racer.HandOver(i / 2 % 2, i % 2);
  const std::vector<Finding> findings = rig.TakeFindings();
  ASSERT_THAT(findings, ElementsAre(IsError("work-item-race"), IsError("work-item-race")));
  EXPECT_THAT(findings[0].objects.at(0).name, testing::StartsWith("x[0]"));
  EXPECT_THAT(findings[1].objects.at(0).name, testing::StartsWith("y[0]"));
  EXPECT_EQ(findings[0].count, 4);
}

TEST(KernelBugs, AnErrorStandsForAWarningOfTheSameLines) {
  Rig rig;
  const Racer racer(rig);
  for (int i = 0; i < 2; ++i) racer.HandOver(0, i, i);
  EXPECT_THAT(rig.TakeFindings(), ElementsAre(IsError("work-item-race")));
}

TEST(KernelBugs, ARaceInEveryLaunchTakesNoMoreMemoryThanOne) {
  constexpr size_t kLaunches = 10'000;
  Rig rig;
  const Racer racer(rig);
  std::vector<size_t> heaps;
  for (size_t i = 1; i <= 2 * kLaunches; ++i) {
    racer.HandOver();
    if (i % kLaunches == 0) heaps.push_back(mallinfo2().uordblks);
  }
  EXPECT_LT(heaps[1], heaps[0] + kLaunches);
  EXPECT_THAT(rig.TakeFindings(), ElementsAre(testing::Field(&Finding::count, 2 * kLaunches)));
}

}  // namespace
}  // namespace clrig
