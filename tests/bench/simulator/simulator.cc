// What the simulator costs: for a small test, for many commands, and for memory that is not used.
//
//   bazel run //tests/bench/simulator
//
// Each figure is a ratio within one run. Times are the process's CPU time, which load on the
// machine hardly changes, and the two sides of a ratio take turns. A missed target gives exit
// status 1.

#include "clrig/fakes/sim/simulator.h"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "clrig/fakes/check/checker.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/tests/bench/measure.h"
#include "clrig/tests/bench/pocl_start.h"
#include "clrig/tests/support/pocl.h"

namespace clrig {
namespace {

Device DeviceWithAdd(Simulator& simulator) {
  simulator.DefineKernel("add", [](std::span<cl_int> sum, cl_int n) { sum[0] += n; });
  return FindDevices(simulator).front();
}

double SecondsForSmallTest() {
  constexpr int kBatch = 500;
  const double start = CpuSeconds();
  for (int i = 0; i < kBatch; ++i) {
    Simulator simulator;
    DeviceWithAdd(simulator);
    Checker checker(simulator);
    {
      const Adder adder(FindDevices(checker).front());
      adder.queue.Launch(adder.kernel, 1);
      adder.RequireSum(1);
    }
    Require(checker.TakeFinalFindings().empty(), "the small test is clean");
  }
  return (CpuSeconds() - start) / kBatch;
}

void SmallTest(benchmark::State& state) {
  test::PreparePocl();
  SecondsToFirstResultOnPocl();  // fills its cache
  std::vector<double> pocl;
  std::vector<double> simulator;
  for ([[maybe_unused]] auto iteration : state) {
    pocl.push_back(SecondsToFirstResultOnPocl());
    simulator.push_back(SecondsForSmallTest());
  }
  const double ratio = Median(pocl) / Median(simulator);
  state.counters = {{"pocl_ms", Median(pocl) * 1e3},
                    {"simulator_us", Median(simulator) * 1e6},
                    {"pocl/simulator", ratio}};
  Require(ratio > 1000, "a small test takes under 1/1000 of POCL's time to its first result");
}

struct Cost {
  double seconds = 0;
  double peak_heap = 0;
};

// Each launch has an event, and the host waits after every thousand.
Cost Commands(int count) {
  const double heap_before = HeapBytes();
  Cost cost;
  const double start = CpuSeconds();
  {
    Simulator simulator;
    const Adder adder(DeviceWithAdd(simulator));
    Event last;
    for (int i = 1; i <= count; ++i) {
      adder.queue.Launch(adder.kernel, 1, {.event = &last});
      if (i % 50'000 == 0) cost.peak_heap = std::max(cost.peak_heap, HeapBytes() - heap_before);
      if (i % 1000 == 0) last.Wait();
    }
    adder.RequireSum(count);
  }
  cost.seconds = CpuSeconds() - start;
  return cost;
}

void MillionCommands(benchmark::State& state) {
  std::vector<double> each;
  std::vector<double> slowdown;
  std::vector<double> growth;
  for ([[maybe_unused]] auto iteration : state) {
    const Cost few = Commands(100'000);
    const Cost many = Commands(1'000'000);
    each.push_back(many.seconds / 1e6);
    slowdown.push_back(many.seconds / few.seconds / 10);
    growth.push_back(many.peak_heap / few.peak_heap);
  }
  state.counters = {{"command_ns", Median(each) * 1e9},
                    {"time_each_1M/100k", Median(slowdown)},
                    {"heap_1M/100k", Median(growth)}};
  Require(Median(slowdown) < kMostPerPiece, "a million commands take linear time");
  Require(Median(growth) < 1.02, "a million commands take flat memory");
}

enum class Ending { kCompleted, kCancelled, kDropped };

// Launches on two queues, each waiting for the one before, and the first for a user event.
double SecondsPerLink(int links, Ending ending) {
  const double start = CpuSeconds();
  {
    Simulator simulator({.pause = std::chrono::hours(1)});
    const Device device = DeviceWithAdd(simulator);
    const Adder adder(device);
    const Queue other(adder.context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const UserEvent gate(adder.context);
    Event last = gate;  // NOLINT(cppcoreguidelines-slicing): a UserEvent is only a handle
    for (int i = 0; i < links; ++i) {
      const Queue& queue = i % 2 == 0 ? other : adder.queue;
      queue.Launch(adder.kernel, 1, {.after = {last}, .event = &last});
      queue.Flush();
    }
    if (ending == Ending::kCompleted) gate.Complete();
    if (ending == Ending::kCancelled) gate.Fail(CL_OUT_OF_RESOURCES);
    if (ending != Ending::kDropped) {
      adder.queue.Finish();
      adder.RequireSum(ending == Ending::kCompleted ? links : 0);
    }
  }
  return (CpuSeconds() - start) / links;
}

void Chain(benchmark::State& state, Ending ending) {
  std::vector<double> each;
  std::vector<double> slowdown;
  for ([[maybe_unused]] auto iteration : state) {
    // Both sides start with a heap that has given its free pages back.
    malloc_trim(0);
    const double few = SecondsPerLink(10'000, ending);
    malloc_trim(0);
    each.push_back(SecondsPerLink(100'000, ending));
    slowdown.push_back(each.back() / few);
  }
  state.counters = {{"link_ns", Median(each) * 1e9}, {"time_each_100k/10k", Median(slowdown)}};
  Require(Median(slowdown) < kMostPerPiece, "a chain takes linear time");
}

double ResidentBytes() {
  double total = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void HugeBuffer(benchmark::State& state) {
  constexpr size_t kSize = size_t{16} << 30;
  const Profile large =
      Profile().With<CL_DEVICE_GLOBAL_MEM_SIZE>(2 * kSize).With<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(
          kSize);
  for ([[maybe_unused]] auto iteration : state) {
    Simulator simulator({.devices = {large}});
    Adder adder(DeviceWithAdd(simulator));
    malloc_trim(0);
    ResidentBytes();  // its own first run touches pages
    const double before = ResidentBytes();
    const Buffer<cl_int> huge(adder.context, kSize / sizeof(cl_int));
    const double untouched = ResidentBytes() - before;

    adder.queue.Fill(huge.Slice(0, 1), 0);
    adder.queue.Launch(adder.kernel.SetArgs(huge, cl_int{1}), 1);
    Require(adder.queue.Read(huge.Slice(0, 1)).at(0) == 1, "the huge buffer works");
    const double used = ResidentBytes() - before;
    state.counters = {{"untouched_KiB", untouched / 1024}, {"one_word_used_KiB", used / 1024}};
    Require(untouched / kSize < 1e-5, "an untouched buffer costs no memory");
    Require(used / kSize < 1e-3, "a buffer costs little more than the pages that are used");
  }
}

BENCHMARK(SmallTest)->Iterations(15);
BENCHMARK(HugeBuffer)->Iterations(1);
BENCHMARK(MillionCommands)->Iterations(3);
BENCHMARK_CAPTURE(Chain, completed, Ending::kCompleted)->Iterations(5);
BENCHMARK_CAPTURE(Chain, cancelled, Ending::kCancelled)->Iterations(5);
BENCHMARK_CAPTURE(Chain, dropped, Ending::kDropped)->Iterations(5);

}  // namespace
}  // namespace clrig

int main(int argc, char** argv) {
  clrig::AnswerIfStartingPocl(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  return clrig::missed_a_target ? 1 : 0;
}
