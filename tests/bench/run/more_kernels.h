// Kernels of other sorts than the six that have targets, to show what those leave out.

#ifndef CLRIG_TESTS_BENCH_RUN_MORE_KERNELS_H_
#define CLRIG_TESTS_BENCH_RUN_MORE_KERNELS_H_

#include "tests/bench/run/stopwatch.h"

namespace clrig {

void TimeOpenClC2Kernels(Stopwatch& watch, const Device& device);
void TimeGroupKernels(Stopwatch& watch);
void TimeMoreKernels(Stopwatch& watch);
void TimeFormatKernels(Stopwatch& watch, const Device& device);

}  // namespace clrig

#endif  // CLRIG_TESTS_BENCH_RUN_MORE_KERNELS_H_
