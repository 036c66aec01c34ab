// The yardstick for a test's cost: a new process's time to its first result on POCL.

#ifndef CLRIG_TESTS_BENCH_POCL_START_H_
#define CLRIG_TESTS_BENCH_POCL_START_H_

#include <array>
#include <stdexcept>
#include <string>

#include "clrig/runtime/queue.h"

namespace clrig {

// A context, a queue, a built kernel and a buffer.
struct Adder {
  explicit Adder(const Device& device)
      : context(device), queue(context, device), sum(context, std::array<cl_int, 1>{}) {
    const auto program =
        Program::FromSource(context, "kernel void add(global int* sum, int n) { *sum += n; }");
    program.Build();
    kernel = Kernel(program, "add");
    kernel.SetArgs(sum, cl_int{1});
  }

  void RequireSum(int launches) const {
    if (queue.Read(sum).at(0) != launches) throw std::runtime_error("not every launch ran");
  }

  Context context;
  Queue queue;
  Buffer<cl_int> sum;
  Kernel kernel;
};

// Runs this program again with the flag. That process must call AnswerAndExit.
struct Answer {
  double value;
  double seconds;  // of real time, from its start
};
Answer AskNewProcess(std::string flag);
[[noreturn]] void AnswerAndExit(double value);

// The lesser of real time and CPU time, so that neither load nor POCL's threads count against it.
// The first call fills POCL's cache.
double SecondsToFirstResultOnPocl();

// For the start of main.
void AnswerIfStartingPocl(int argc, char** argv);

}  // namespace clrig

#endif  // CLRIG_TESTS_BENCH_POCL_START_H_
