// What large buffers cost a golden case: reading them, comparing them, and the peak of memory.

#include <sys/resource.h>
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

#include "clrig/fakes/sim/simulator.h"
#include "clrig/tests/bench/measure.h"
#include "clrig/tools/golden/checked_case.h"
#include "clrig/tools/golden/data/compare.h"
#include "clrig/tools/golden/data/csv.h"

namespace clrig {
namespace {

using internal::golden::Array;
using internal::golden::Scalar;

constexpr size_t kBytes = size_t{256} << 20U;
constexpr size_t kFloats = kBytes / sizeof(float);
constexpr double kMostTimesMemcmp = 3;
constexpr double kMostTimesTheBuffer = 3.5;
constexpr double kMostTimesATenth = 12;

// Of both signs and many sizes.
float ValueAt(size_t index) { return static_cast<float>(index * 7919 % 20011) / 7 - 1000; }

double PeakBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024;
}

void WriteMultiples(const std::filesystem::path& path, float factor) {
  std::ofstream file(path, std::ios::binary);
  for (size_t i = 0; i < kFloats; ++i) {
    const float value = factor * ValueAt(i);
    file.write(reinterpret_cast<const char*>(&value), sizeof value);
  }
}

// The peak counts the simulated device's memory. It never falls, so this benchmark comes first.
void WholeCase(benchmark::State& state) {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("clrig-bench-" + std::to_string(getpid()));
  create_directory(folder);
  WriteMultiples(folder / "y.bin", 1);
  WriteMultiples(folder / "doubled.bin", 2);
  std::ofstream(folder / "k.cl") << "kernel void twice(global float* y) {}";
  std::ofstream(folder / "k.golden.toml") << R"(
      source = "k.cl"
      buffers.y = { type = "float", data = "y.bin" }
      steps = [{ kernel = "twice", global = 1, args = ["y"] }]
      expect.y = { data = "doubled.bin", ulps = 2 })";

  const double before = PeakBytes();
  for ([[maybe_unused]] auto iteration : state) {
    Simulator simulator;
    simulator.DefineKernel("twice", [](std::span<float> y) {
      for (float& value : y) value *= 2;
    });
    internal::golden::CheckedRunner runner(
        simulator, {}, {.checker = false, .schedules = internal::golden::UsualSchedules()});
    const GoldenResult result = runner.Run({folder / "k.golden.toml"}).result;
    for (const GoldenProblem& problem : result.problems) Require(false, problem.message.c_str());
  }
  const double ratio = (PeakBytes() - before) / kBytes;
  state.counters["peak/buffer"] = ratio;
  Require(ratio < kMostTimesTheBuffer, "a case's peak memory is under 3.5 times its buffer");
  remove_all(folder);
}

Array Floats(size_t count, bool one_step_up) {
  Array array({Scalar::kFloat, 1}, count);
  for (size_t i = 0; i < count; ++i) {
    const float value =
        one_step_up && ValueAt(i) != 0 ? std::nextafter(ValueAt(i), HUGE_VALF) : ValueAt(i);
    std::memcpy(&array.bytes()[i * sizeof value], &value, sizeof value);
  }
  return array;
}

template <typename Work>
double SecondsOf(const Work& work) {
  const double start = CpuSeconds();
  Require(work(), "the arrays match");
  return CpuSeconds() - start;
}

// With any bound set, nearly every value differs.
void Comparing(benchmark::State& state, Tolerance tolerance) {
  const bool differ = !internal::DescribeBounds(tolerance).empty();
  const Array expected = Floats(kFloats, /*one_step_up=*/false);
  const Array copy = expected.Clone();
  const Array actual = Floats(kFloats, differ);
  const Array few_expected = Floats(kFloats / 10, /*one_step_up=*/false);
  const Array few_actual = Floats(kFloats / 10, differ);

  std::vector<double> over_memcmp;
  std::vector<double> slowdown;
  for ([[maybe_unused]] auto iteration : state) {
    const double few = SecondsOf([&] { return !Compare(few_expected, few_actual, tolerance); });
    const double bytes = SecondsOf(
        [&] { return std::memcmp(expected.bytes().data(), copy.bytes().data(), kBytes) == 0; });
    const double many = SecondsOf([&] { return !Compare(expected, actual, tolerance); });
    over_memcmp.push_back(many / bytes);
    slowdown.push_back(many / (10 * few));
  }
  state.counters = {{"compare/memcmp", Median(over_memcmp)},
                    {"time_each_many/few", Median(slowdown)}};
  Require(Median(over_memcmp) <= kMostTimesMemcmp, "comparing takes at most 3 times memcmp");
  Require(Median(slowdown) < kMostPerPiece, "time is linear");
}

std::istringstream CsvOf(size_t count, size_t row_length) {
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    text += std::to_string(ValueAt(i));
    text += (i + 1) % row_length == 0 || i + 1 == count ? '\n' : ',';
  }
  return std::istringstream(std::move(text));
}

void ReadingCsv(benchmark::State& state, size_t row_length) {
  constexpr size_t kFew = 1'000'000;
  constexpr size_t kMany = 10 * kFew;
  std::istringstream few = CsvOf(kFew, row_length);
  std::istringstream many = CsvOf(kMany, row_length);
  const auto seconds_of = [](std::istream& text, size_t count) {
    internal::golden::ArrayBudget budget;
    const double start = CpuSeconds();
    const Array read = ReadCsv(text, {}, {{Scalar::kFloat, 1}}, budget);
    const double seconds = CpuSeconds() - start;
    Require(read.count() == count && std::abs(read.Get(count - 1) - ValueAt(count - 1)) < 1e-3,
            "every value is read");
    return seconds;
  };
  std::vector<double> ratios;
  std::vector<double> nanoseconds;
  for ([[maybe_unused]] auto iteration : state) {
    const double seconds = seconds_of(many, kMany);
    ratios.push_back(seconds / seconds_of(few, kFew));
    nanoseconds.push_back(seconds * 1e9 / kMany);
  }
  state.counters = {{"many/few", Median(ratios)}, {"ns_each", Median(nanoseconds)}};
  Require(Median(ratios) <= kMostTimesATenth,
          "ten million values take at most 12 times as long as one million");
}

BENCHMARK(WholeCase)->Iterations(1);
BENCHMARK_CAPTURE(ReadingCsv, one_column, 1)->Iterations(5);
BENCHMARK_CAPTURE(ReadingCsv, table, 100)->Iterations(5);
BENCHMARK_CAPTURE(ReadingCsv, one_row, SIZE_MAX)->Iterations(5);
BENCHMARK_CAPTURE(Comparing, equal, Tolerance{})->Iterations(9);
BENCHMARK_CAPTURE(Comparing, within_ulps, Tolerance{.ulps = 2})->Iterations(9);
BENCHMARK_CAPTURE(Comparing, within_abs, Tolerance{.abs = 1e-3})->Iterations(9);
BENCHMARK_CAPTURE(Comparing, within_rel, Tolerance{.rel = 1e-6})->Iterations(9);

}  // namespace
}  // namespace clrig

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  return clrig::missed_a_target ? 1 : 0;
}
