// Refused calls and failed builds.

#include <array>
#include <functional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "clrig/tests/fakes/check/host.h"

namespace clrig::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Refused : public testing::TestWithParam<Driver> {
 protected:
  static cl_int ReadFrom(Host& host, cl_mem buffer, size_t size, cl_event wait = nullptr,
                         cl_uint waits = 0) {
    std::array<char, 64> bytes{};
    return host.cl.clEnqueueReadBuffer(host.queue, buffer, CL_TRUE, 0, size, bytes.data(), waits,
                                       waits == 0 ? nullptr : &wait, nullptr);
  }

  cl_program Source(const char* text) {
    return host_.Keep(cl_.clCreateProgramWithSource(host_.context, 1, &text, nullptr, nullptr),
                      &Api::clReleaseProgram);
  }
  cl_int Build(cl_program program, const char* options = "") {
    return cl_.clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
  }
  cl_mem NewPipe() { return cl_.clCreatePipe(host_.context, 0, 4, 4, nullptr, nullptr); }

  Host host_{{}, GetParam()};
  Checker& cl_ = host_.cl;
};
INSTANTIATE_TEST_SUITE_P(, Refused, testing::Values(Driver::kSimulated, Driver::kReal));

TEST_P(Refused, EachKindOfInvalidCallIsNamed) {
  static std::array<char, 16> bytes{};
  using Mistake = std::function<void(Host&, cl_mem)>;
  const std::vector<std::pair<std::string, Mistake>> mistakes = {
      {"clEnqueueReadBuffer", [](Host& h, cl_mem buffer) { ReadFrom(h, buffer, 17); }},
      {"clEnqueueReadBuffer", [](Host& h, cl_mem buffer) { ReadFrom(h, buffer, 4, nullptr, 1); }},
      {"clEnqueueReadBuffer", [](Host& h, cl_mem) { ReadFrom(h, nullptr, 4); }},
      {"clEnqueueReadBuffer",
       [](Host& h, cl_mem) { ReadFrom(h, h.Buffer(4, CL_MEM_HOST_NO_ACCESS), 4); }},
      {"clCreateBuffer",
       [](Host& h, cl_mem) { h.cl.clCreateBuffer(h.context, 0, 16, bytes.data(), nullptr); }},
      {"clCreateBuffer",
       [](Host& h, cl_mem) { h.cl.clCreateBuffer(h.context, 0, 0, nullptr, nullptr); }},
      {"clCreateBuffer",
       [](Host& h, cl_mem) {
         h.cl.clCreateBuffer(h.context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr, nullptr);
       }},
      {"clEnqueueCopyBuffer",
       [](Host& h, cl_mem buffer) {
         h.cl.clEnqueueCopyBuffer(h.queue, buffer, buffer, 0, 4, 8, 0, nullptr, nullptr);
       }},
      {"clEnqueueFillBuffer",
       [](Host& h, cl_mem buffer) {
         h.cl.clEnqueueFillBuffer(h.queue, buffer, bytes.data(), 4, 1, 4, 0, nullptr, nullptr);
       }},
      {"clEnqueueMapBuffer",
       [](Host& h, cl_mem buffer) {
         h.cl.clEnqueueMapBuffer(h.queue, buffer, CL_TRUE, CL_MAP_READ, 8, 9, 0, nullptr, nullptr,
                                 nullptr);
       }},
      {"clEnqueueUnmapMemObject",
       [](Host& h, cl_mem buffer) {
         h.cl.clEnqueueUnmapMemObject(h.queue, buffer, bytes.data(), 0, nullptr, nullptr);
       }},
      {"clEnqueueNDRangeKernel",
       [](Host& h, cl_mem) {
         const size_t size = 1;
         h.cl.clEnqueueNDRangeKernel(h.queue, h.Kernel("idle", [] {}), 0, nullptr, &size, nullptr,
                                     0, nullptr, nullptr);
       }},
      {"clWaitForEvents", [](Host& h, cl_mem) { h.cl.clWaitForEvents(0, nullptr); }},
      {"clSetUserEventStatus",
       [](Host& h, cl_mem) {
         cl_event event = h.UserEvent();
         for (int i = 0; i < 2; ++i) h.cl.clSetUserEventStatus(event, CL_COMPLETE);
       }},
      {"clGetDeviceInfo",
       [](Host& h, cl_mem) {
         h.cl.clGetDeviceInfo(h.device, CL_DEVICE_GLOBAL_MEM_SIZE, 4, bytes.data(), nullptr);
       }},
      {"clGetEventProfilingInfo",
       [](Host& h, cl_mem buffer) {
         cl_event event = h.Fill(h.queue, buffer, 0, 4);
         h.Wait(event);
         h.cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, bytes.data(), nullptr);
       }},
  };
  for (const auto& [function, mistake] : mistakes) {
    SCOPED_TRACE(function);
    Host host({}, GetParam());
    cl_mem buffer = host.Zeros(16);
    mistake(host, buffer);
    Ok(ReadFrom(host, buffer, 16));
    ASSERT_THAT(host.End(), ElementsAre("warning[refused-call]"));
    EXPECT_EQ(host.findings[0].calls.at(0).function, function);
  }
}

TEST_P(Refused, GivesTheReasonThatIsKnown) {
  ReadFrom(host_, host_.Zeros(16), 17);
  ASSERT_THAT(host_.End(), ElementsAre("warning[refused-call]"));
  EXPECT_THAT(host_.findings[0].message,
              HasSubstr(GetParam() == Driver::kSimulated ? "17" : "returned CL_INVALID_VALUE"));
}

TEST_P(Refused, ProbesAndSecondTriesAreNoFindings) {
  cl_ulong value = 0;
  constexpr cl_device_info kVendorsQuery = 0x4000;
  constexpr cl_mem_flags kVendorsFlag = 1 << 20;
  EXPECT_NE(cl_.clGetDeviceInfo(host_.device, kVendorsQuery, 4, &value, nullptr), CL_SUCCESS);
  EXPECT_NE(cl_.clGetDeviceInfo(host_.device, CL_DEVICE_LOCAL_MEM_SIZE, 4, &value, nullptr), 0);
  Ok(cl_.clGetDeviceInfo(host_.device, CL_DEVICE_LOCAL_MEM_SIZE, 8, &value, nullptr));
  EXPECT_EQ(NewPipe(), nullptr);
  EXPECT_EQ(cl_.clSVMAlloc(host_.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 4, 0), nullptr);
  EXPECT_EQ(cl_.clCreateBuffer(host_.context, kVendorsFlag, 4, nullptr, nullptr), nullptr);
  host_.Buffer(4);
  EXPECT_EQ(cl_.clReleaseMemObject(nullptr), CL_INVALID_MEM_OBJECT);
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(Refused, AProbeIsNamedOnceIfItsNullIsUsed) {
  cl_mem pipe = NewPipe();
  ReadFrom(host_, pipe, 4);
  cl_.clRetainMemObject(pipe);
  ASSERT_THAT(host_.End(), ElementsAre("warning[refused-call]"));
  EXPECT_EQ(host_.findings[0].calls.at(0).function, "clCreatePipe");
  EXPECT_EQ(host_.findings[0].calls.at(1).function, "clEnqueueReadBuffer");
}

TEST_P(Refused, TheLastProbeIsShownIfTheProgramThenGivesUp) {
  cl_ulong time = 0;
  cl_.clGetHostTimer(host_.device, &time);
  NewPipe();
  ASSERT_THAT(host_.End(/*succeeded=*/false), ElementsAre("warning[refused-call]"));
  EXPECT_EQ(host_.findings[0].calls.at(0).function, "clCreatePipe");
}

TEST_P(Refused, AProbeDoesNotExplainAFailureAfterFurtherWork) {
  cl_mem buffer = host_.Zeros(4);
  NewPipe();
  Ok(ReadFrom(host_, buffer, 4));
  EXPECT_THAT(host_.End(/*succeeded=*/false), IsEmpty());
}

TEST_P(Refused, ABuildIsNamedWithTheCompilersFirstError) {
  Build(Source("kernel void k(global int* x) { x[0] = first; x[1] = second; }"));
  ASSERT_THAT(host_.End(), ElementsAre("warning[build-failed]"));
  EXPECT_THAT(host_.findings[0].message, HasSubstr("undeclared identifier 'first'"));
}

TEST_P(Refused, ALaterBuildMakesUpForOne) {
  host_.simulator.DefineKernel("k", [] {});
  cl_program program = Source("kernel void k() {}");
  EXPECT_NE(Build(program, "-no-such-option"), CL_SUCCESS);
  EXPECT_NE(Build(program, "-cl-std=CL2.0"), CL_SUCCESS);
  Ok(Build(program));
  EXPECT_THAT(host_.End(/*succeeded=*/false), IsEmpty());
}

TEST_P(Refused, AnotherProgramsBuildDoesNotIfTheFirstIsThenUsed) {
  host_.simulator.DefineKernel("k", [] {});
  cl_program program = Source("kernel void k() {}");
  Build(program, "-no-such-option");
  Ok(Build(Source("kernel void k() {}")));
  cl_kernel kernel = cl_.clCreateKernel(program, "k", nullptr);
  cl_.clEnqueueTask(host_.queue, kernel, 0, nullptr, nullptr);
  EXPECT_THAT(host_.End(), ElementsAre("warning[build-failed]"));
}

TEST_P(Refused, ACallLeavesARaceAsItWas) {
  const std::array<char, 4> bytes{};
  cl_event null = nullptr;
  // For a null event, a list of no length, and a null queue.
  for (const auto& [waits, has_queue] : {std::pair(1U, true), {0U, true}, {1U, false}}) {
    Host host({}, GetParam());
    cl_mem buffer = host.Zeros(4);
    host.Fill(host.queue, buffer, 0, 4);
    host.cl.clEnqueueWriteBuffer(has_queue ? host.queue : nullptr, buffer, CL_TRUE, 0, 4,
                                 bytes.data(), waits, &null, nullptr);
    host.Fill(host.Queue(), buffer, 0, 4);
    EXPECT_THAT(host.End(), ElementsAre("warning[refused-call]", "error[write-write-race]"));
  }
}

}  // namespace
}  // namespace clrig::test
