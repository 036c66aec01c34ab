#include <string>
#include <vector>

#include "tests/bench/run/more_kernels.h"

namespace clrig {
namespace {

constexpr const char* kOpenClC3 = "-cl-std=CL3.0";

// Each work-item copies its element through the memory that `choice` names.
void ThroughGeneric(Stopwatch& watch, const std::string& name, const std::string& statements) {
  Kernel kernel = watch.Build(name, "kernel void " + name + R"((global uint* out,
          global const uint* in, global uint* spare, int choice) {
        local uint tile[256];
        size_t i = get_global_id(0);
        uint* p = choice == 0 ? (uint*)(tile + get_local_id(0)) : (uint*)(spare + i);
        )" + statements + "}",
                              kOpenClC3);
  const std::vector<cl_uint> in = RandomIntegers(kCount, 1);
  const Buffer<cl_uint> out(watch.context(), kCount);
  const Buffer<cl_uint> spare(watch.context(), kCount);
  const Buffer in_buffer(watch.context(), in);
  watch.Time(kernel.SetArgs(out, in_buffer, spare, 0), NDRange(kCount).WithLocal({kGroup}));
  watch.Expect(out, [&](size_t i) { return in[i]; });
}

// `out[i]` must end as `in[i]`.
void Copying(Stopwatch& watch, const std::string& name, const std::string& variables,
             const std::string& statements, size_t count = kCount) {
  Kernel kernel =
      watch.Build(name,
                  variables + "kernel void " + name +
                      "(global uint* out, global const uint* in) { size_t i = get_global_id(0);" +
                      statements + "}",
                  kOpenClC3);
  const std::vector<cl_uint> in = RandomIntegers(count, 1);
  const Buffer<cl_uint> out(watch.context(), count);
  const Buffer in_buffer(watch.context(), in);
  watch.Time(kernel.SetArgs(out, in_buffer), NDRange(count).WithLocal({kGroup}));
  watch.Expect(out, [&](size_t i) { return in[i]; });
}

}  // namespace

void TimeOpenClC2Kernels(Stopwatch& watch, const Device& device) {
  ThroughGeneric(watch, "generic_pointer",
                 "*p = in[i]; barrier(CLK_LOCAL_MEM_FENCE); out[i] = *p;");
  ThroughGeneric(watch, "to_named", R"(
      local uint* named = to_local(p);
      if (named) *named = in[i];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = tile[get_local_id(0)];)");
  Copying(watch, "variables", "global uint table[4096];", "out[i] = in[i] + table[in[i] % 4096];");
  Copying(watch, "c11_count", "global atomic_uint bins[256];",
          "atomic_fetch_add(&bins[in[i] % 256], 1); out[i] = in[i];");
  Copying(watch, "c11_ticket", "global atomic_uint next;",
          "if (atomic_fetch_add(&next, 1) != UINT_MAX) out[i] = in[i];");
  // Not every device that has the others has these.
  if (device.Info<CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT>() == CL_TRUE)
    Copying(watch, "partial_groups", "", "out[i] = in[i];", kCount - 100);
}

}  // namespace clrig
