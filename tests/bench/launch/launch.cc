// Setting two arguments and launching, through the runtime, raw C calls and opencl.hpp.
//
//   tools/bench launch
//
// Each round times a short batch of every contender, in a shuffled order, on the same queue and
// kernel. A ratio is the median of the rounds' ratios, so load on the machine cancels out. The raw
// calls run twice, and the ratio of those two shows the noise.
//
// POCL's `basic` device runs the kernel inside the call, and is the hard case: nothing hides the
// runtime's cost there. On `pthread`, the default, waking threads dominates.
//
// MillionLaunches shows that a BinaryRuntime's memory stays flat. A missed target gives exit
// status 1.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300

#include <alloca.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <new>
#include <random>
#include <stdexcept>
#include <utility>
#include <vector>

#include <CL/opencl.hpp>
#include <benchmark/benchmark.h>

#include "clrig/runtime/binary_runtime.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/tests/bench/measure.h"
#include "clrig/tests/support/pocl.h"

namespace {

thread_local size_t allocations = 0;

}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  if (void* const memory = std::malloc(std::max<size_t>(size, 1))) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept {
  std::free(memory);
}

namespace clrig {
namespace {

constexpr const char* kSource = "kernel void add(global int* sum, int n) { *sum += n; }";
constexpr int kBatch = 64;
constexpr double kMostOverRaw = 1.05;
// opencl.hpp makes the very calls of the raw code, and yet hpp/raw strays from 1 by about this much
// with the layout of the code.
constexpr double kResolution = 0.02;

enum Contender { kRaw, kRawAgain, kHpp, kRuntime, kContenders };

// If `kChained`, each launch also waits for the one before and asks for its own event.
template <bool kChained>
class Contenders {
 public:
  explicit Contenders(const Device& device) : context_(device), queue_(context_, device) {
    const auto program = Program::FromSource(context_, kSource);
    program.Build();
    kernel_ = Kernel(program, "add");
    sum_ = Buffer(context_, std::array<cl_int, 1>{});
    hpp_queue_ = cl::CommandQueue(queue_.get(), /*retainObject=*/true);
    hpp_kernel_ = cl::Kernel(kernel_.get(), /*retainObject=*/true);
    hpp_sum_ = cl::Buffer(sum_.get(), /*retainObject=*/true);
    queue_.Marker({.event = &last_});
    raw_last_ = Event(last_).Detach();
    hpp_last_.emplace_back(last_.get(), /*retainObject=*/true);
  }
  ~Contenders() { clReleaseEvent(raw_last_); }

  // Nanoseconds for one launch. Where the driver's frames fall in the cache changes its speed by
  // more than the differences measured here, so every batch runs at another depth of the stack.
  [[gnu::noinline]] double Time(int contender, size_t stack_shift = 0) {
    benchmark::DoNotOptimize(alloca(stack_shift));
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < kBatch; ++i) {
      if (contender == kRuntime) {
        ThroughRuntime();
      } else if (contender == kHpp) {
        ThroughHpp();
      } else {
        Raw();
      }
    }
    queue_.Finish();
    launches_ += kBatch;
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
               .count() /
           kBatch;
  }

  bool EveryLaunchRan() const { return queue_.Read(sum_).at(0) == launches_; }

 private:
  [[gnu::noinline]] void Raw() {
    cl_mem sum = sum_.get();
    const cl_int one = 1;
    const size_t size = 1;
    cl_event ran = nullptr;
    if (clSetKernelArg(kernel_.get(), 0, sizeof(cl_mem), static_cast<const void*>(&sum)) !=
            CL_SUCCESS ||
        clSetKernelArg(kernel_.get(), 1, sizeof(one), &one) != CL_SUCCESS ||
        clEnqueueNDRangeKernel(queue_.get(), kernel_.get(), 1, nullptr, &size, nullptr,
                               kChained ? 1 : 0, kChained ? &raw_last_ : nullptr,
                               kChained ? &ran : nullptr) != CL_SUCCESS) {
      throw std::runtime_error("a raw call failed");
    }
    if constexpr (kChained) clReleaseEvent(std::exchange(raw_last_, ran));
  }

  [[gnu::noinline]] void ThroughHpp() {
    hpp_kernel_.setArg(0, hpp_sum_);
    hpp_kernel_.setArg(1, cl_int{1});
    hpp_queue_.enqueueNDRangeKernel(hpp_kernel_, cl::NullRange, cl::NDRange(1), cl::NullRange,
                                    kChained ? &hpp_last_ : nullptr,
                                    kChained ? hpp_last_.data() : nullptr);
  }

  [[gnu::noinline]] void ThroughRuntime() {
    kernel_.SetArgs(sum_, cl_int{1});
    if constexpr (kChained) {
      queue_.Launch(kernel_, 1, {.after = {last_}, .event = &last_});
    } else {
      queue_.Launch(kernel_, 1);
    }
  }

  Context context_;
  Queue queue_;
  Kernel kernel_;
  Buffer<cl_int> sum_;
  Event last_;
  cl_event raw_last_ = nullptr;
  std::vector<cl::Event> hpp_last_;
  cl::CommandQueue hpp_queue_;
  cl::Kernel hpp_kernel_;
  cl::Buffer hpp_sum_;
  cl_int launches_ = 0;
};

using Round = std::array<double, kContenders>;

template <class Measure>
double Median(const std::vector<Round>& rounds, const Measure& measure) {
  std::vector<double> values(rounds.size());
  std::ranges::transform(rounds, values.begin(), measure);
  return clrig::Median(std::move(values));
}

double Ratio(const std::vector<Round>& rounds, Contender top, Contender bottom) {
  return Median(rounds, [&](const Round& round) { return round[top] / round[bottom]; });
}

enum PoclDevice { kBasic, kPthread };  // in the order of POCL_DEVICES

template <PoclDevice kDevice, bool kChained>
void Launch(benchmark::State& state) {
  const size_t at_start = allocations;
  Contenders<kChained> contenders(test::PoclDevice().GetPlatform().Devices().at(kDevice));
  Require(allocations > at_start, "the allocation counter counts");
  std::array<int, kContenders> order = {kRaw, kRawAgain, kHpp, kRuntime};
  for (const int contender : order) contenders.Time(contender);  // compiles the kernel

  std::minstd_rand random;
  std::vector<Round> rounds;
  std::array<size_t, kContenders> allocated{};
  for ([[maybe_unused]] auto iteration : state) {
    std::ranges::shuffle(order, random);
    Round& round = rounds.emplace_back();
    for (const int contender : order) {
      const size_t before = allocations;
      round[contender] = contenders.Time(contender, random() % 4096);
      allocated[contender] += allocations - before;
    }
  }

  const double over_raw = Ratio(rounds, kRuntime, kRaw);
  const double over_hpp = Ratio(rounds, kRuntime, kHpp);
  const double launches = static_cast<double>(rounds.size()) * kBatch;
  state.counters = {{"raw_ns", Median(rounds, [](const Round& round) { return round[kRaw]; })},
                    {"raw/raw", Ratio(rounds, kRawAgain, kRaw)},
                    {"hpp/raw", Ratio(rounds, kHpp, kRaw)},
                    {"runtime/raw", over_raw},
                    {"runtime/hpp", over_hpp},
                    {"new_per_launch", static_cast<double>(allocated[kRuntime]) / launches}};
  Require(contenders.EveryLaunchRan(), "every launch ran");
  Require(allocated[kRuntime] == 0, "no heap allocation");
  Require(over_raw <= kMostOverRaw, "at most 1.05 times the raw calls");
  Require(over_hpp <= 1 + kResolution, "within 2% of opencl.hpp");
}

double ResidentPages() {
  double total = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident;
}

// Every launch binds a new buffer, and nothing is awaited until the end.
void MillionLaunches(benchmark::State& state) {
  std::array<cl_int, 1> sum{};
  BinaryRuntime runtime(test::PoclApi());
  runtime.PrepareDevices({.platform = "Portable Computing Language"});
  const auto program = Program::FromSource(runtime.context(), kSource);
  program.Build();
  runtime.CreateKernel("add", program.Binaries());
  runtime.CreateQueue(kBasic);
  runtime.BindValue("add", 1, cl_int{1});
  int launches = 0;
  double early_pages = 0;
  for ([[maybe_unused]] auto iteration : state) {
    runtime.Launch("add", kBasic, {runtime.Bind("add", 0, sum)});
    if (++launches == 10000) early_pages = ResidentPages();
  }
  const double growth = ResidentPages() / early_pages;
  runtime.Await(kBasic).get();
  state.counters["memory_at_end/early"] = growth;
  Require(sum[0] == launches, "every launch ran");
  Require(growth < 1.01, "memory does not grow with the number of launches");
}

BENCHMARK(MillionLaunches)->Iterations(1000000);
BENCHMARK(Launch<kBasic, false>)->Name("basic")->Iterations(10000);
BENCHMARK(Launch<kBasic, true>)->Name("basic/chained")->Iterations(10000);
BENCHMARK(Launch<kPthread, false>)->Name("pthread")->Iterations(2000);
BENCHMARK(Launch<kPthread, true>)->Name("pthread/chained")->Iterations(2000);

}  // namespace
}  // namespace clrig

int main(int argc, char** argv) {
  setenv("POCL_DEVICES", "basic pthread", /*replace=*/1);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  return clrig::missed_a_target ? 1 : 0;
}
