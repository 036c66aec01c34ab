// What becomes of the faults and the virtual time that the engine gives for a launch.

#include <array>
#include <string>

#include <gmock/gmock.h>

#include "clrig/tests/fakes/check/host.h"

namespace clrig::test {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

// Whether the launch's command succeeds.
bool Completes(Host& host, cl_kernel kernel) {
  cl_event event = host.Launch(host.queue, kernel);
  return host.cl.clWaitForEvents(1, &event) == CL_SUCCESS;
}

TEST(KernelFaults, EachLineIsOneFindingHoweverOftenItIsLaunched) {
  Host host;
  cl_kernel kernel = host.Compile(
      "kernel void k(global int* out) {\n"
      "  out[10] = 1;\n"
      "  out[11] = 2;\n"
      "}",
      "k", host.Zeros(40));
  for (int i = 0; i < 3; ++i) EXPECT_FALSE(Completes(host, kernel));
  ASSERT_THAT(host.End(),
              ElementsAre("error[kernel-out-of-bounds]", "error[kernel-out-of-bounds]"));
  const Finding& first = host.findings[0];
  EXPECT_EQ(first.count, 3);
  EXPECT_THAT(first.message, StartsWith("kernel \"k\" failed: it wrote at byte 40"));
  EXPECT_THAT(first.objects.at(0).name, StartsWith("out[10]"));
  EXPECT_EQ(first.objects.at(1).name, "buffer 1");
  EXPECT_THAT(first.sites,
              ElementsAre(FieldsAre("k", "", 2, "out[10] = 1;", "written by", ElementsAre(0))));
  EXPECT_EQ(host.findings[1].sites.at(0).line, 3);
  EXPECT_THAT(host.simulator.TakeFailures(), IsEmpty());
}

TEST(KernelFaults, FailuresOfDifferentKernelsFromOnePlaceStayApart) {
  Host host;
  for (const std::string name : {"one", "other", "one"})
    EXPECT_FALSE(
        Completes(host, host.Compile("kernel void " + name + "() { __builtin_trap(); }", name)));
  ASSERT_THAT(host.End(), ElementsAre("error[kernel-failed]", "error[kernel-failed]"));
  EXPECT_EQ(host.findings[0].count, 2);
  EXPECT_THAT(host.findings[1].message, StartsWith("kernel \"other\""));
}

TEST(KernelFaults, EachKindHasItsRule) {
  struct Case {
    const char* code;
    cl_mem_flags flags;
    const char* finding;
    bool completes;
  };
  for (const auto& [code, flags, finding, completes] : {
           Case{"y[0] = x[8];", 0, "warning[kernel-out-of-bounds]", true},
           Case{"y[0] = x[1 << 24];", 0, "error[kernel-out-of-bounds]", false},
           Case{"x[0] = 0;", CL_MEM_READ_ONLY, "error[read-only-written]", true},
           Case{"y[0] = x[0];", CL_MEM_WRITE_ONLY, "error[write-only-read]", true},
           Case{"int4 v = *(global int4*)(x + 1); y[0] = v.x + v.w;", 0, "error[kernel-misaligned]",
                true},
           Case{"*(global int4*)(x + 1) = 1;", 0, "error[kernel-misaligned]", false},
       }) {
    SCOPED_TRACE(code);
    Host host;
    std::array<int, 8> values{};
    cl_mem buffer = host.Buffer(sizeof(values), flags | CL_MEM_COPY_HOST_PTR, values.data());
    // A sub-buffer inherits the flags.
    cl_kernel kernel =
        host.Compile(std::string("kernel void k(global int* x, global int* y) {") + code + '}', "k",
                     host.Part(buffer, 0, sizeof(values)), host.Zeros(4));
    EXPECT_EQ(Completes(host, kernel), completes);
    ASSERT_THAT(host.End(), ElementsAre(finding));
    EXPECT_THAT(host.findings[0].sites.at(0).text, HasSubstr(code));
    EXPECT_THAT(host.findings[0].message, StartsWith("kernel \"k\" "));
  }
}

TEST(KernelFaults, SvmHasFlagsToo) {
  Host host;
  void* const svm = host.cl.clSVMAlloc(host.context, CL_MEM_WRITE_ONLY, 4, 0);
  cl_kernel kernel = host.Compile("kernel void k(global int* x) { x[0] += 1; }", "k");
  Ok(host.cl.clSetKernelArgSVMPointer(kernel, 0, svm));
  EXPECT_TRUE(Completes(host, kernel));
  host.cl.clSVMFree(host.context, svm);
  EXPECT_THAT(host.End(), ElementsAre("error[write-only-read]"));
}

TEST(VirtualTime, GrowsWithTheWorkAndRepeats) {
  Host host;
  cl_command_queue queue = host.Queue(CL_QUEUE_PROFILING_ENABLE);
  cl_kernel kernel = host.Compile(
      "kernel void k(global uint* x, int n) { while (n-- > 0) x[0] = x[0] * 2654435761u + n; }",
      "k", host.Zeros(4));
  const auto duration = [&](cl_int rounds) {
    Ok(host.Set(kernel, 1, rounds));
    cl_event event = host.Launch(queue, kernel);
    host.Wait(event);
    std::array<cl_ulong, 2> times{};
    Ok(host.cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(cl_ulong),
                                       times.data(), nullptr));
    Ok(host.cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(cl_ulong), &times[1],
                                       nullptr));
    return times[1] - times[0];
  };
  const cl_ulong brief = duration(1'000'000);
  EXPECT_GT(duration(10'000'000), 5 * brief);
  EXPECT_EQ(duration(1'000'000), brief);
  EXPECT_THAT(host.End(), IsEmpty());
}

}  // namespace
}  // namespace clrig::test
