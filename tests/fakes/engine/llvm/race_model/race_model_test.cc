// On random kernels, the engine misses no race and invents none, by a model that compares all pairs
// of accesses. CLRIG_TEST_SEEDS=FIRST:COUNT chooses other kernels.

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "clrig/tests/fakes/sim/evidence/observed.h"
#include "clrig/tests/support/seeds.h"
#include "tests/fakes/engine/llvm/race_model/racy_kernel.h"

namespace clrig::test {
namespace {

const std::vector<RacyKernel>& RacyKernels() {
  static const std::vector<RacyKernel> kKernels = [] {
    std::vector<RacyKernel> kernels;
    for (const uint64_t seed : ChosenSeeds(60)) kernels.push_back(GenerateRacyKernel(seed));
    return kernels;
  }();
  return kKernels;
}

// What is wrong with the findings, or nothing.
std::string Disagreement(const RacyKernel& kernel, const std::vector<Finding>& findings) {
  if (findings.empty() && !kernel.races.empty()) {
    const auto [one, other] = *kernel.races.begin();
    return (::testing::Message() << "missed: line " << one.line << " of work-item " << one.work_item
                                 << ", and line " << other.line << " of " << other.work_item)
        .GetString();
  }
  for (const Finding& finding : findings) {
    std::vector<RacyKernel::Side> sides;
    for (const Finding::Site& site : finding.sites) {
      if (site.work_item.size() == 2)
        sides.push_back(
            {site.line, site.work_item[1] * kernel.range.global()[0] + site.work_item[0]});
    }
    if (finding.rule != "work-item-race" || sides.size() != 2 ||
        !kernel.races.contains(std::minmax(sides[0], sides[1])))
      return "invented: " + ::testing::PrintToString(finding);
    // A barrier and an atomic function may pass for the idiom of the last group.
    if (finding.severity != Severity::kError && !kernel.has_atomics)
      return "excused: " + ::testing::PrintToString(finding);
  }
  return "";
}

void ExpectTheModelsRaces(const char* schedule, bool all_cores) {
  Observed host({.schedule = Schedule::Parse(schedule).value(), .all_cores = all_cores});
  ASSERT_FALSE(RacyKernels().empty());
  // They come several to a program, since each build takes long.
  constexpr size_t kPerProgram = 10;
  for (std::span<const RacyKernel> rest = RacyKernels(); !rest.empty();) {
    const auto some = rest.first(std::min(kPerProgram, rest.size()));
    rest = rest.subspan(some.size());
    std::string source;
    for (const RacyKernel& each : some) source += each.source;
    const Program program = host.Build(source, "-w");
    for (const RacyKernel& each : some) {
      const Buffer first(host.context, std::vector<uint8_t>(kRacyBytes));
      const Buffer second(host.context, std::vector<uint8_t>(kRacyBytes));
      const Buffer<cl_uint> out(host.context, each.range.size());
      Kernel kernel(program, each.name);
      host.Run(kernel.SetArgs(first, second, LocalMemory{kRacyBytes}, out), each.range);
      const std::string wrong = Disagreement(each, host.Findings());
      EXPECT_TRUE(wrong.empty()) << wrong << "\non " << each.range.ToString() << ":\n"
                                 << each.source;
    }
  }
}

TEST(RaceModel, InRisingOrder) { ExpectTheModelsRaces("late", false); }
TEST(RaceModel, InFallingOrder) { ExpectTheModelsRaces("late,falling-items", false); }
TEST(RaceModel, InShuffledOrder) { ExpectTheModelsRaces("late,shuffled-items=1", false); }
TEST(RaceModel, OnAllCores) { ExpectTheModelsRaces("late", true); }

// Otherwise the tests above would show little.
TEST(RaceModel, HasKernelsOfEachSort) {
  using Flaw = RacyKernel::Flaw;
  std::map<std::pair<Flaw, bool>, int> counts;
  for (uint64_t seed = 1; seed <= 60; ++seed) {
    const RacyKernel kernel = GenerateRacyKernel(seed);
    ++counts[{kernel.flaw, !kernel.races.empty()}];
  }
  EXPECT_EQ((counts[{Flaw::kNone, true}]), 0);
  EXPECT_GE((counts[{Flaw::kNone, false}]), 5);
  EXPECT_GE((counts[{Flaw::kBarrierRemoved, true}]), 10);
  EXPECT_GE((counts[{Flaw::kBarrierRemoved, false}]), 5);
  EXPECT_GE((counts[{Flaw::kAccessAdded, true}]), 5);
}

}  // namespace
}  // namespace clrig::test
