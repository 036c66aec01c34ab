// What the checker costs: for a call, for a long run, and for many pending commands.
//
//   bazel run //tests/bench/checker
//
// Its cost is the CPU time of a workload with it, less that on the bare simulator. The two take
// turns. A missed target gives exit status 1.

#include "clrig/fakes/check/checker.h"

#include <array>
#include <chrono>
#include <optional>
#include <random>
#include <span>
#include <vector>

#include <benchmark/benchmark.h>

#include "clrig/fakes/sim/simulator.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/tests/bench/measure.h"

namespace clrig {
namespace {

constexpr size_t kQueues = 64;
constexpr double kMostSecondsForACall = 3e-6;

struct Host {
  Host(Api& api, size_t queue_count, cl_command_queue_properties properties)
      : device(FindDevices(api).front()) {
    for (size_t i = 0; i < queue_count; ++i) queues.emplace_back(context, device, properties);
    const auto program = Program::FromSource(context, "kernel void add() {}");
    program.Build();
    kernel = Kernel(program, "add");
  }

  Buffer<cl_int> Zeros(size_t count) const { return {context, std::vector<cl_int>(count)}; }
  void FinishAll() const {
    for (const Queue& queue : queues) queue.Finish();
  }

  Device device;
  Context context{device};
  std::vector<Queue> queues;
  Kernel kernel;
  double peak_heap = 0;
};

// Makes about `count` commands. Returns the number of calls that it has made for them.
using Workload = size_t (*)(Host& host, size_t count);

// Sets the arguments, writes 4 KiB, launches with an event, and reads.
size_t RoundTrips(Host& host, size_t count) {
  const Queue& queue = host.queues.front();
  std::vector<cl_int> data(1024);
  const Buffer<cl_int> in = host.Zeros(data.size());
  const Buffer<cl_int> sum = host.Zeros(1);
  std::array<cl_int, 1> result{};
  Api& api = queue.api();
  for (size_t i = 0; i < count / 3; ++i) {
    Event launched;
    api.clEnqueueWriteBuffer(queue.get(), in.get(), CL_FALSE, 0, std::span(data).size_bytes(),
                             data.data(), 0, nullptr, nullptr);
    queue.Launch(host.kernel.SetArgs(in, sum), 1, {.event = &launched});
    api.clEnqueueReadBuffer(queue.get(), sum.get(), CL_TRUE, 0, sizeof(result), result.data(), 0,
                            nullptr, nullptr);
    if (i % 10'000 == 0) host.peak_heap = std::max(host.peak_heap, HeapBytes());
  }
  return count / 3 * 6;
}

// Launches, and never a wait until the end.
size_t Unwaited(Host& host, size_t count) {
  const Buffer<cl_int> in = host.Zeros(1);
  const Buffer<cl_int> sum = host.Zeros(1);
  host.kernel.SetArgs(in, sum);
  for (size_t i = 0; i < count; ++i) {
    host.queues.front().Launch(host.kernel, 1);
    // The heap rises and falls as commands are thinned out, so few samples would miss its peak.
    if (i % 5'000 == 0) host.peak_heap = std::max(host.peak_heap, HeapBytes());
  }
  host.FinishAll();
  return count;
}

// Each fills a word of its own, and waits for two earlier commands of any queue.
size_t RandomEdges(Host& host, size_t count) {
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed):
                            // runs must repeat
  const Buffer<cl_int> words = host.Zeros(count);
  std::vector<Event> events(count);
  for (size_t i = 0; i < count; ++i) {
    const Queue& queue = host.queues[i % kQueues];
    if (i == 0) {
      queue.Fill(words.Slice(i, 1), 1, {.event = events.data()});
    } else {
      queue.Fill(words.Slice(i, 1), 1,
                 {.after = {events[random() % i], events[random() % i]}, .event = &events[i]});
    }
    queue.Flush();
  }
  host.FinishAll();
  return 3 * count;
}

// The same edges, and each copies the word that the first prerequisite of its own first one wrote.
// Only a vector clock shows that this is no race.
size_t RandomEdgesWithReads(Host& host, size_t count) {
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed):
                            // runs must repeat
  const Buffer<cl_int> words = host.Zeros(count);
  std::vector<Event> events(count);
  std::vector<size_t> first(count);
  host.queues.front().Fill(words.Slice(0, 1), 1, {.event = events.data()});
  host.queues.front().Flush();
  for (size_t i = 1; i < count; ++i) {
    const Queue& queue = host.queues[i % kQueues];
    first[i] = random() % i;
    queue.Copy(words.Slice(first[first[i]], 1), words.Slice(i, 1),
               {.after = {events[first[i]], events[random() % i]}, .event = &events[i]});
    queue.Flush();
  }
  host.FinishAll();
  return 3 * count;
}

// Each launch reads the whole buffer, and waits for the launch before it and for a new part.
size_t Pipeline(Host& host, size_t count) {
  const Buffer<cl_int> parts = host.Zeros(count);
  const Buffer<cl_int> weights = host.Zeros(1);
  const Buffer<cl_int> sum = host.Zeros(1);
  std::vector<Event> filled(count / 2);
  for (size_t i = 0; i < filled.size(); ++i) {
    host.queues[i % kQueues].Fill(parts.Slice(i, 1), 1, {.event = &filled[i]});
    host.queues[i % kQueues].Flush();
  }
  Event last;
  host.queues.front().Fill(weights, 1, {.event = &last});
  host.kernel.SetArgs(weights, sum);
  for (size_t i = 0; i < filled.size(); ++i) {
    host.queues[i % kQueues].Launch(host.kernel, 1, {.after = {last, filled[i]}, .event = &last});
    host.queues[i % kQueues].Flush();
  }
  host.FinishAll();
  return 3 * count;
}

// Many small fills, and then launches side by side that each read them all.
size_t ManyReaders(Host& host, size_t count) {
  const Buffer<cl_int> parts = host.Zeros(count / 2);
  std::vector<Event> filled(count / 2);
  for (size_t i = 0; i < filled.size(); ++i)
    host.queues[i % kQueues].Fill(parts.Slice(i, 1), 1, {.event = &filled[i]});
  std::vector<cl_event> all;
  all.reserve(filled.size());
  for (const Event& event : filled) all.push_back(event.get());
  Api& api = host.context.api();
  cl_event ready = nullptr;
  api.clEnqueueMarkerWithWaitList(host.queues.front().get(), static_cast<cl_uint>(all.size()),
                                  all.data(), &ready);
  for (size_t i = 0; i < filled.size(); ++i) {
    const Buffer<cl_int> sum = host.Zeros(1);
    api.clEnqueueTask(host.queues[i % kQueues].get(), host.kernel.SetArgs(parts, sum).get(), 1,
                      &ready, nullptr);
  }
  api.clReleaseEvent(ready);
  for (const Queue& queue : host.queues) queue.Flush();
  host.FinishAll();
  return 7 * count / 2;
}

struct Task {
  Workload workload;
  size_t queues;
  cl_command_queue_properties properties;
};

struct Cost {
  double seconds = 0;  // for each call
  double peak_heap = 0;
};

Cost Run(const Task& task, size_t count, bool checked) {
  Simulator simulator({.pause = std::chrono::hours(1), .history_limit = 0});
  simulator.DefineKernel(
      "add", [](std::span<const cl_int> in, std::span<cl_int> sum) { sum[0] += in[0]; });
  const double heap_before = HeapBytes();
  std::optional<Checker> checker;
  if (checked) checker.emplace(simulator);
  Cost cost;
  {
    Host host(checker ? static_cast<Api&>(*checker) : simulator, task.queues, task.properties);
    const double start = CpuSeconds();
    const size_t calls = task.workload(host, count);
    cost = {(CpuSeconds() - start) / static_cast<double>(calls), host.peak_heap - heap_before};
  }
  if (checker) Require(checker->TakeFinalFindings().empty(), "the workloads are clean");
  return cost;
}

// Measures `count` commands, and a fraction of them to compare with.
void Scales(benchmark::State& state, Task task, size_t count, size_t fraction) {
  std::vector<double> each;
  std::vector<double> slowdown;
  std::vector<double> growth;
  for ([[maybe_unused]] auto iteration : state) {
    const Cost few = Run(task, count / fraction, /*checked=*/true);
    const Cost many = Run(task, count, /*checked=*/true);
    each.push_back(many.seconds - Run(task, count, /*checked=*/false).seconds);
    slowdown.push_back(many.seconds / few.seconds);
    growth.push_back(many.peak_heap / few.peak_heap);
  }
  state.counters = {{"checker_ns_per_call", Median(each) * 1e9},
                    {"time_each_many/few", Median(slowdown)}};
  Require(Median(each) < kMostSecondsForACall, "the checker takes at most 3 microseconds a call");
  Require(Median(slowdown) < kMostPerPiece, "time is linear");
  if (task.queues > 1) return;
  state.counters["heap_many/few"] = Median(growth);
  Require(Median(growth) < 1.02, "memory is flat");
}

constexpr cl_command_queue_properties kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

BENCHMARK_CAPTURE(Scales, round_trips, {RoundTrips, 1, 0}, 1'000'000, 10)->Iterations(3);
BENCHMARK_CAPTURE(Scales, unwaited, {Unwaited, 1, 0}, 1'000'000, 4)->Iterations(3);
BENCHMARK_CAPTURE(Scales, random_edges, {RandomEdges, kQueues, 0}, 10'000, 10)->Iterations(9);
BENCHMARK_CAPTURE(Scales, random_edges_out_of_order, {RandomEdges, kQueues, kOutOfOrder}, 10'000,
                  10)
    ->Iterations(9);
BENCHMARK_CAPTURE(Scales, random_reads_out_of_order, {RandomEdgesWithReads, kQueues, kOutOfOrder},
                  10'000, 10)
    ->Iterations(9);
BENCHMARK_CAPTURE(Scales, pipeline, {Pipeline, kQueues, 0}, 10'000, 10)->Iterations(9);
BENCHMARK_CAPTURE(Scales, pipeline_out_of_order, {Pipeline, kQueues, kOutOfOrder}, 10'000, 10)
    ->Iterations(9);
BENCHMARK_CAPTURE(Scales, many_readers_out_of_order, {ManyReaders, kQueues, kOutOfOrder}, 10'000,
                  10)
    ->Iterations(9);

}  // namespace
}  // namespace clrig

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  return clrig::missed_a_target ? 1 : 0;
}
