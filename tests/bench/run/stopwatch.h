// Builds, times and checks one kernel after another.

#ifndef CLRIG_TESTS_BENCH_RUN_STOPWATCH_H_
#define CLRIG_TESTS_BENCH_RUN_STOPWATCH_H_

#include <algorithm>
#include <chrono>
#include <cmath>
#include <concepts>
#include <functional>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/tests/bench/measure.h"

namespace clrig {

inline constexpr size_t kCount = size_t{1} << 20;
inline constexpr size_t kGroup = 256;

inline double SecondsFor(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Values of 24 bits.
inline std::vector<cl_uint> RandomIntegers(size_t count, cl_uint state) {
  std::vector<cl_uint> values(count);
  for (cl_uint& value : values) {
    state = state * 1664525U + 1013904223U;
    value = state >> 8U;
  }
  return values;
}

inline std::vector<cl_float> RandomFloats(size_t count, cl_uint seed) {
  std::vector<cl_float> values(count);
  std::ranges::transform(RandomIntegers(count, seed), values.begin(),
                         [](cl_uint value) { return static_cast<float>(value) * 0x1p-24F; });
  return values;
}

// Of two square matrices.
inline double ElementOfProduct(const std::vector<cl_float>& a, const std::vector<cl_float>& b,
                               size_t side, size_t i) {
  double sum = 0;
  for (size_t k = 0; k < side; ++k) sum += a[i - i % side + k] * b[k * side + i % side];
  return sum;
}

inline bool IsClose(cl_float got, double want) {
  return std::abs(got - want) <= 1e-4 * (1 + std::abs(want));
}
inline bool IsClose(std::unsigned_integral auto got, cl_uint want) { return got == want; }

class Stopwatch {
 public:
  enum class Times {
    kBuild,     // with a first launch of one work-group
    kLaunches,  // the median of up to a second's worth, after one to warm up
    kOneLaunch,
  };

  Stopwatch(const Device& device, Times times)
      : context_(device), queue_(context_, device), times_(times) {}

  const Context& context() const { return context_; }
  const Queue& queue() const { return queue_; }
  cl_uint launches() const { return launches_; }

  Kernel Build(const std::string& name, const std::string& source,
               const std::string& options = "") {
    name_ = name;
    launches_ = 0;
    Kernel kernel;
    build_seconds_ = SecondsFor([&] {
      const auto program = Program::FromSource(context_, source);
      program.Build({options});
      kernel = Kernel(program, name);
    });
    return kernel;
  }

  void Time(const Kernel& kernel, const NDRange& range) {
    const auto local = std::span(range.local()).first(range.dimensions());
    launched_ = times_ == Times::kBuild ? NDRange(local).WithLocal(local) : range;
    double seconds = Launch(kernel);
    if (times_ == Times::kBuild) seconds += build_seconds_;
    if (times_ == Times::kLaunches) {
      std::vector<double> times;
      for (double total = 0; times.size() < 3 || (times.size() < 51 && total < 1);)
        total += times.emplace_back(Launch(kernel));
      seconds = Median(times);
    }
    is_whole_ = launched_ == range;
    std::cout << name_ << ' ' << seconds << '\n';
  }

  template <class T>
  void Expect(const Buffer<T>& buffer, const auto& value_at) const {
    if (is_whole_) Expect(queue_.Read(buffer), value_at);
  }

  template <class T>
  void Expect(const std::vector<T>& values, const auto& value_at) const {
    for (size_t i = 0; i < values.size(); ++i) {
      if (!IsClose(values[i], value_at(i)))
        throw std::runtime_error(name_ + " has a wrong result at " + std::to_string(i));
    }
  }

 private:
  double Launch(const Kernel& kernel) {
    ++launches_;
    return SecondsFor([&] {
      queue_.Launch(kernel, launched_);
      queue_.Finish();
    });
  }

  Context context_;
  Queue queue_;
  Times times_;

  // Of the latest kernel.
  std::string name_;
  double build_seconds_ = 0;
  cl_uint launches_ = 0;
  NDRange launched_;
  bool is_whole_ = false;
};

}  // namespace clrig

#endif  // CLRIG_TESTS_BENCH_RUN_STOPWATCH_H_
