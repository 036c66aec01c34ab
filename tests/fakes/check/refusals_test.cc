// Refused calls and failed builds.

#include <array>
#include <functional>
#include <span>
#include <string>
#include <utility>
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
         h.Buffer(4);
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
      {"clGetDeviceInfo",
       [](Host& h, cl_mem) {
         h.cl.clGetDeviceInfo(h.device, CL_KERNEL_WORK_GROUP_SIZE, 8, bytes.data(), nullptr);
       }},
      {"clGetMemObjectInfo",
       [](Host& h, cl_mem buffer) {
         h.cl.clGetMemObjectInfo(buffer, CL_IMAGE_WIDTH, 8, bytes.data(), nullptr);
       }},
      {"clSetKernelExecInfo",
       [](Host& h, cl_mem) {
         h.cl.clSetKernelExecInfo(h.Kernel("idle", [] {}), CL_KERNEL_EXEC_INFO_SVM_PTRS, 3,
                                  bytes.data());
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
  constexpr cl_device_info kLaterVersionsQuery = 0x107F;
  EXPECT_NE(cl_.clGetDeviceInfo(host_.device, kLaterVersionsQuery, 4, &value, nullptr), 0);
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

TEST_P(Refused, AProbeThatWasMadeUpForIsNotBlamedForAnotherNull) {
  for (const bool is_image : {false, true}) {
    Host host({}, GetParam());
    const cl_image_format format = {CL_DEPTH, CL_UNORM_SHORT_565};
    EXPECT_EQ(is_image
                  ? host.cl.clCreateImage2D(host.context, 0, &format, 4, 4, 0, nullptr, nullptr)
                  : host.cl.clCreateBuffer(host.context, 1 << 20, 4, nullptr, nullptr),
              nullptr);
    Ok(ReadFrom(host, host.Zeros(4), 4));
    ReadFrom(host, nullptr, 4);
    ASSERT_THAT(host.End(), ElementsAre("warning[refused-call]"));
    EXPECT_EQ(host.findings[0].calls.at(0).function, "clEnqueueReadBuffer");
  }
}

TEST_P(Refused, ASecondTryDoesNotCountIfTheFirstsNullGoesToAKernel) {
  for (const bool is_refused : {false, true}) {
    Host host({}, GetParam());
    cl_mem whole = host.Zeros(8);
    const cl_buffer_region region = {0, 9};
    cl_mem null = is_refused ? host.cl.clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                                         &region, nullptr)
                             : nullptr;
    cl_mem other = host.Part(whole, 0, 4);
    host.Kernel("k", [](std::span<char>, std::span<char>) {}, other, null);
    EXPECT_EQ(host.End(), std::vector<std::string>(is_refused ? 1 : 0, "warning[refused-call]"));
  }
}

TEST_P(Refused, ANativeKernelIsNamedUnlessAKernelTakesItsPlace) {
  for (const bool falls_back : {false, true}) {
    Host host({}, GetParam(), Profile::BuiltIn("opencl-1.2"));
    cl_kernel kernel = host.Kernel("k", [] {});
    EXPECT_EQ(host.cl.clEnqueueNativeKernel(
                  host.queue, [](void*) {}, nullptr, 0, 0, nullptr, nullptr, 0, nullptr, nullptr),
              CL_INVALID_OPERATION);
    if (falls_back) host.Launch(host.queue, kernel);
    EXPECT_EQ(host.End(), std::vector<std::string>(falls_back ? 0 : 1, "warning[refused-call]"));
  }
}

TEST_P(Refused, WhatIsThenUsedIsStillOneFinding) {
  host_.simulator.DefineKernel("k", [] {});
  cl_program unbuilt = Source("kernel void k() {}");
  cl_program built = Source("kernel void k() {}");
  Ok(Build(built));
  cl_.clEnqueueTask(host_.queue, cl_.clCreateKernel(built, "j", nullptr), 0, nullptr, nullptr);
  Build(unbuilt, "-no-such-option");
  cl_.clCreateKernel(unbuilt, "k", nullptr);
  EXPECT_THAT(host_.End(/*succeeded=*/false),
              ElementsAre("warning[refused-call]", "warning[build-failed]"));
}

TEST(OpenClC20, IsBlamedOnlyForWhatClrigDoesNotLack) {
  for (const auto& [text, is_valid] : {std::pair("kernel void k(read_only pipe int p) {}", true),
                                       {"kernel void k() { get_default_queue(); }", true},
                                       {"kernel void k() { ^{}(); }", true},
                                       {"kernel void k(constant int* x) { int* p = x; }", false},
                                       {"kernel void k() { oops; }", false}}) {
    Host host({}, Driver::kSimulated, Profile().With<CL_DEVICE_VERSION>("OpenCL 2.0 test"));
    const char* source = text;
    cl_program program =
        host.Keep(host.cl.clCreateProgramWithSource(host.context, 1, &source, nullptr, nullptr),
                  &Api::clReleaseProgram);
    host.cl.clBuildProgram(program, 0, nullptr, "-cl-std=CL2.0", nullptr, nullptr);
    host.cl.clEnqueueTask(host.queue, host.cl.clCreateKernel(program, "k", nullptr), 0, nullptr,
                          nullptr);
    EXPECT_EQ(host.simulator.TakeFailures().size(), is_valid ? 1 : 0) << text;
    EXPECT_EQ(host.End(), std::vector<std::string>(is_valid ? 0 : 1, "warning[build-failed]"))
        << text;
  }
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

TEST_P(Refused, ABuildHasTheLineOfItsFirstErrorOnTheSimulator) {
  for (const char* text : {"kernel void k() {\n  first;\n}", "#line 7 \"a:b.cl\"\nsecond x;"})
    Build(Source(text));
  host_.End();
  if (GetParam() == Driver::kReal) {
    EXPECT_THAT(host_.findings.at(0).sites, IsEmpty());
    return;
  }
  ASSERT_EQ(host_.findings.size(), 2);
  EXPECT_THAT(host_.findings[0].sites,
              ElementsAre(testing::FieldsAre("", "", 2, "first;", "error at", IsEmpty())));
  EXPECT_THAT(host_.findings[1].sites,
              ElementsAre(testing::FieldsAre("", "a:b.cl", 7, "second x;", "error at", IsEmpty())));
}

TEST_P(Refused, ALaterBuildMakesUpForOne) {
  host_.simulator.DefineKernel("k", [] {});
  cl_program program = Source("kernel void k() {}");
  EXPECT_NE(Build(program, "-no-such-option"), CL_SUCCESS);
  EXPECT_NE(Build(program, "-cl-std=CL2.2"), CL_SUCCESS);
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
