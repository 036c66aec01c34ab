// A device refuses what is newer than its version of OpenCL.

#include <string>
#include <vector>

#include "clrig/tests/fakes/sim/host.h"

namespace clrig::test {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::IsEmpty;

Profile OfVersion(const std::string& number) {
  return Profile().With<CL_DEVICE_VERSION>("OpenCL " + number);
}

// Through the C API, since the runtime needs OpenCL 1.2.
struct VersionedHost {
  explicit VersionedHost(std::vector<Profile> devices) : cl({.devices = std::move(devices)}) {
    cl.DefineKernel("k", [] {});
    cl.clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    context = cl.clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = cl.clCreateCommandQueue(context, device, 0, nullptr);
    buffer = cl.clCreateBuffer(context, 0, 4, nullptr, nullptr);
    const char* source = "kernel void k() {}";
    program = cl.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  }

  cl_int Build(const char* options) {
    return cl.clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
  }

  cl_int Launch(const size_t* offset, const size_t* global) {
    Build("");
    return cl.clEnqueueNDRangeKernel(queue, cl.clCreateKernel(program, "k", nullptr), 1, offset,
                                     global, nullptr, 0, nullptr, nullptr);
  }

  cl_int Ask(cl_device_info what) { return cl.clGetDeviceInfo(device, what, 0, nullptr, nullptr); }

  cl_int CreateQueueWithProperties() {
    cl_int code = 1;
    cl.clCreateCommandQueueWithProperties(context, device, nullptr, &code);
    return code;
  }

  Simulator cl;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  cl_mem buffer = nullptr;
  cl_program program = nullptr;
};

// The versions before `since` must refuse with `code`, and the others accept.
void ExpectSince(const std::string& since, cl_int code, const std::string& what,
                 cl_int (*use)(VersionedHost&)) {
  for (const std::string version : {"1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0"}) {
    VersionedHost host({OfVersion(version)});
    EXPECT_EQ(use(host), version < since ? code : CL_SUCCESS) << what << " on " << version;
    if (version >= since) continue;
    EXPECT_THAT(host.cl.LastRefusal(),
                EndsWith(what + " needs OpenCL " + since + ", and the device has " + version));
  }
}

TEST(Version, DecidesTheCalls) {
  ExpectSince("1.2", CL_INVALID_OPERATION, "it", [](VersionedHost& host) {
    return host.cl.clEnqueueBarrierWithWaitList(host.queue, 0, nullptr, nullptr);
  });
  ExpectSince("2.0", CL_INVALID_OPERATION, "it",
              [](VersionedHost& host) { return host.CreateQueueWithProperties(); });
  ExpectSince("3.0", CL_INVALID_OPERATION, "it", [](VersionedHost& host) {
    cl_int code = 1;
    host.cl.clCreateBufferWithProperties(host.context, nullptr, 0, 4, nullptr, &code);
    return code;
  });
}

TEST(Version, DecidesTheQueries) {
  ExpectSince("2.0", CL_INVALID_VALUE, "CL_DEVICE_SVM_CAPABILITIES",
              [](VersionedHost& host) { return host.Ask(CL_DEVICE_SVM_CAPABILITIES); });
  ExpectSince("1.2", CL_INVALID_VALUE, "CL_PROGRAM_BINARY_TYPE", [](VersionedHost& host) {
    return host.cl.clGetProgramBuildInfo(host.program, host.device, CL_PROGRAM_BINARY_TYPE, 0,
                                         nullptr, nullptr);
  });
  EXPECT_EQ(VersionedHost({OfVersion("1.1")}).Ask(CL_DEVICE_DOUBLE_FP_CONFIG), CL_SUCCESS);
  EXPECT_EQ(VersionedHost({OfVersion("1.1").WithoutExtension("cl_khr_fp64")})
                .Ask(CL_DEVICE_DOUBLE_FP_CONFIG),
            CL_INVALID_VALUE);
}

TEST(Version, DecidesFlagsPropertiesAndOptions) {
  ExpectSince("1.2", CL_INVALID_VALUE, "CL_MEM_HOST_NO_ACCESS", [](VersionedHost& host) {
    cl_int code = 1;
    host.cl.clCreateBuffer(host.context, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 4, nullptr,
                           &code);
    return code;
  });
  ExpectSince("1.2", CL_INVALID_VALUE, "CL_MAP_WRITE_INVALIDATE_REGION", [](VersionedHost& host) {
    cl_int code = 1;
    host.cl.clEnqueueMapBuffer(host.queue, host.buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                               4, 0, nullptr, nullptr, &code);
    return code;
  });
  ExpectSince("1.2", CL_INVALID_PROPERTY, "CL_CONTEXT_INTEROP_USER_SYNC", [](VersionedHost& host) {
    const cl_context_properties properties[] = {CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, 0};
    cl_int code = 1;
    host.cl.clCreateContext(properties, 1, &host.device, nullptr, nullptr, &code);
    return code;
  });
  ExpectSince("2.0", CL_INVALID_BUILD_OPTIONS, "-cl-uniform-work-group-size",
              [](VersionedHost& host) { return host.Build("-cl-uniform-work-group-size"); });
}

TEST(Version, DecidesEmptyLaunchesAndOffsets) {
  static constexpr size_t kZero = 0;
  static constexpr size_t kOne = 1;
  ExpectSince("2.1", CL_INVALID_GLOBAL_WORK_SIZE, "a global size of 0",
              [](VersionedHost& host) { return host.Launch(nullptr, &kZero); });
  ExpectSince("2.1", CL_INVALID_GLOBAL_WORK_SIZE, "a null global size",
              [](VersionedHost& host) { return host.Launch(nullptr, nullptr); });
  ExpectSince("1.1", CL_INVALID_GLOBAL_OFFSET, "a global offset",
              [](VersionedHost& host) { return host.Launch(&kZero, &kOne); });
}

TEST(Version, AnOldDeviceHasTheCallsOfItsNewerPlatform) {
  VersionedHost host({OfVersion("1.2"), Profile()});
  EXPECT_EQ(host.CreateQueueWithProperties(), CL_SUCCESS);
  EXPECT_EQ(host.cl.clGetPlatformInfo(nullptr, CL_PLATFORM_NUMERIC_VERSION, 0, nullptr, nullptr),
            CL_SUCCESS);
  EXPECT_EQ(host.Ask(CL_DEVICE_NUMERIC_VERSION), CL_INVALID_VALUE);
  EXPECT_EQ(host.Launch(nullptr, nullptr), CL_INVALID_GLOBAL_WORK_SIZE);
}

TEST(Version, WhatOpenCl2RequiresAndIsNotServedIsClrigsLimit) {
  const auto failures = [](const std::string& version) {
    VersionedHost host({OfVersion(version)});
    host.cl.clCreatePipe(host.context, 0, 4, 4, nullptr, nullptr);
    return host.cl.TakeFailures();
  };
  EXPECT_THAT(failures("2.0"),
              ElementsAre("clrig does not serve clCreatePipe, which OpenCL 2.0 requires"));
  EXPECT_THAT(failures("1.2"), IsEmpty());
  EXPECT_THAT(failures("3.0"), IsEmpty());
}

TEST(Version, TheRuntimeWorksOnTheBuiltIn12WhoseQueuesAreInOrder) {
  Host host({.devices = {Profile::BuiltIn("opencl-1.2")}});
  const Buffer<int> values(host.context, std::vector{1, 2});
  Kernel twice = host.Define("twice", [](std::span<int> all) {
    for (int& value : all) value *= 2;
  });
  host.queue.Launch(twice.SetArgs(values));
  EXPECT_THAT(host.queue.Read(values), ElementsAre(2, 4));
  EXPECT_EQ(host.simulator.LastRefusal(), "");
  EXPECT_THROW(Queue(host.context, host.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), Error);
}

}  // namespace
}  // namespace clrig::test
