// What a sweep costs, in a test and under the command.
//
//   bazel run //tests/bench/sweep
//
// Times are real, so it needs a quiet machine. A missed target gives exit status 1.

#include "clrig/fakes/gtest/sweep.h"

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "clrig/runtime/platform.h"
#include "clrig/tests/bench/measure.h"
#include "clrig/tests/bench/pocl_start.h"
#include "clrig/tests/support/pocl.h"

namespace clrig {
namespace {

constexpr const char* kSweepFlag = "--sweep";
constexpr const char* kSharingFlag = "--sweep-in-shared-forks";
constexpr int kRounds = 9;

// NOLINTNEXTLINE(readability-function-size)
void LongHost(Rig& rig) {
  rig.DefineKernel("add", [](std::span<cl_int> sum, cl_int n) { sum[0] += n; });
  const Adder adder(FindDevices(rig.api()).front());
  Kernel kernel = adder.kernel;
  cl_int total = 0;
#include "tests/bench/sweep/steps.inc"
  EXPECT_EQ(total, 38);
}

[[noreturn]] void SweepAndAnswer(Isolation isolation) {
  std::cout.setstate(std::ios::failbit);
  const SweepCounts counts = SweepFaults(LongHost, {.isolation = isolation});
  AnswerAndExit(counts.failed == 0 ? static_cast<double>(counts.call_sites) : 0);
}

// Each in a new process, so that it pays for reading its debug information.
void InATest(const char* flag, const std::string& how, int most_starts) {
  test::PreparePocl();
  SecondsToFirstResultOnPocl();
  std::vector<double> pocl;
  std::vector<double> sweeps;
  double call_sites = 0;
  for (int round = 0; round < kRounds; ++round) {
    pocl.push_back(SecondsToFirstResultOnPocl());
    const Answer answer = AskNewProcess(flag);
    sweeps.push_back(answer.seconds);
    call_sites = answer.value;
  }
  const double starts = Median(sweeps) / Median(pocl);
  std::cout << "SweepFaults of " << call_sites << " call sites, " << how << ": " << Median(sweeps)
            << " s, " << starts << " warm starts of POCL\n";
  Require(call_sites >= 200, "the host has 200 call sites, and passes");
  const std::string target =
      "the sweep takes less than " + std::to_string(most_starts) + " warm starts of POCL";
  Require(starts < most_starts, target.c_str());
}

// With one job, since more would hide the cost.
void UnderTheCommand() {
  // The sweep puts back every file that its runs change, but for a driver's cache.
  const std::string log =
      std::filesystem::temp_directory_path() / ("clrig-times-" + std::to_string(getpid()));
  setenv("TIMES", log.c_str(), 1);
  setenv("CUDA_CACHE_PATH", log.c_str(), 1);
  std::vector<double> ratios;
  std::vector<double> runs;
  for (int round = 0; round < kRounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor)
    const int status = std::system(
        R"(tools/cli/clrig sweep --jobs 1 -- tests/bench/sweep/timed tests/tools/cli/swept </dev/null >/dev/null 2>&1)");
    const std::chrono::duration<double> whole = std::chrono::steady_clock::now() - start;
    Require(status == 0, "the program passes its sweep");
    std::ifstream in(log);
    runs.assign(std::istream_iterator<double>(in), {});
    std::filesystem::remove(log);
    ratios.push_back(whole.count() / std::reduce(runs.begin(), runs.end()));
  }
  std::cout << "clrig sweep of " << runs.size() << " runs: " << Median(ratios)
            << " times their own time\n";
  Require(Median(ratios) <= 1.2, "clrig sweep costs at most 1.2 times its runs");
}

}  // namespace
}  // namespace clrig

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** argv) {
  clrig::AnswerIfStartingPocl(argc, argv);
  if (argc == 2 && std::string(argv[1]) == clrig::kSweepFlag)
    clrig::SweepAndAnswer(clrig::Isolation::kEachRun);
  if (argc == 2 && std::string(argv[1]) == clrig::kSharingFlag)
    clrig::SweepAndAnswer(clrig::Isolation::kAutomatic);
  clrig::InATest(clrig::kSweepFlag, "each run in a fork", 50);
  clrig::InATest(clrig::kSharingFlag, "in shared forks", 5);
  clrig::UnderTheCommand();
  return clrig::missed_a_target ? 1 : 0;
}
