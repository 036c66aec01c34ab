// What benchmarks with targets have in common.

#ifndef CLRIG_TESTS_BENCH_MEASURE_H_
#define CLRIG_TESTS_BENCH_MEASURE_H_

#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <iostream>
#include <vector>

namespace clrig {

// Ten times the work may take this much longer for each piece, since less of it fits the caches.
// Quadratic work would take ten times longer.
constexpr double kMostPerPiece = 2;

inline bool missed_a_target = false;

inline void Require(bool holds, const char* target) {
  if (holds) return;
  std::cerr << "missed: " << target << '\n';
  missed_a_target = true;
}

inline double CpuSeconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

inline double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

inline double HeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

}  // namespace clrig

#endif  // CLRIG_TESTS_BENCH_MEASURE_H_
