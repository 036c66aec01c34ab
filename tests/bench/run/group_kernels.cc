// A kernel for each sort of work-group and sub-group function.

#include <cstddef>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

#include "clrig/runtime/error.h"
#include "tests/bench/run/more_kernels.h"

namespace clrig {
namespace {

// The body computes `x` from `x`, and the sum of all results must be that of all inputs.
void Conserve(Stopwatch& watch, const std::string& name, const std::string& body) {
  Kernel kernel;
  try {
    kernel = watch.Build(name,
                         "kernel void " + name + R"((global uint* out, global const uint* in) {
      uint x = in[get_global_id(0)];)" +
                             body + "out[get_global_id(0)] = x; }",
                         "-cl-std=CL3.0");
  } catch (const BuildError&) {
    std::cerr << "the device cannot build " << name << '\n';
    return;
  }
  const std::vector<cl_uint> in = RandomIntegers(kCount, 1);
  const Buffer<cl_uint> out(watch.context(), kCount);
  const Buffer in_buffer(watch.context(), in);
  watch.Time(kernel.SetArgs(out, in_buffer), NDRange(kCount).WithLocal({kGroup}));
  const auto sum = [](const std::vector<cl_uint>& all) {
    return std::reduce(all.begin(), all.end());
  };
  watch.Expect(std::vector{sum(watch.queue().Read(out))}, [&](size_t /*i*/) { return sum(in); });
}

}  // namespace

void TimeGroupKernels(Stopwatch& watch) {
  Conserve(watch, "group_reduce", "x = work_group_reduce_add(x); if (get_local_id(0) != 0) x = 0;");
  Conserve(watch, "group_scan",
           "x = work_group_scan_inclusive_add(x) - work_group_scan_exclusive_add(x);");
  Conserve(watch, "sub_reduce",
           "x = sub_group_reduce_add(x); if (get_sub_group_local_id() != 0) x = 0;");
  Conserve(watch, "sub_shuffle", R"(
      for (uint d = get_max_sub_group_size() / 2; d > 0; d /= 2) x += sub_group_shuffle_xor(x, d);
      if (get_sub_group_local_id() != 0) x = 0;)");
  Conserve(watch, "sub_ballot", "x += popcount(sub_group_ballot(x >> 24).x);");
  Conserve(watch, "sub_barrier", R"(
      local uint tile[256];
      tile[get_local_id(0)] = x;
      sub_group_barrier(CLK_LOCAL_MEM_FENCE);
      x = tile[get_local_id(0) ^ 1];)");
}

}  // namespace clrig
