// Hosts that keep objects in static variables, for statics_test.py to run and read. A test whose
// name begins with Bad should fail.

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "clrig/fakes/check/checker.h"
#include "clrig/fakes/gtest/fixture.h"
#include "clrig/fakes/gtest/sweep.h"
#include "clrig/fakes/icd/scoped_api.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

// After clrig's headers, which choose the version of OpenCL.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#include <CL/opencl.hpp>

namespace {

using testing::Each;

constexpr const char* kTwice = "kernel void k(global int* x) { x[get_global_id(0)] *= 2; }";

std::vector<int> Launch(const cl::Kernel& kernel, size_t size, const cl::NDRange& group = {}) {
  std::vector<int> values(size, 1);
  const cl::Buffer buffer(values.begin(), values.end(), false);
  cl::KernelFunctor<cl::Buffer> functor(kernel);
  functor(cl::EnqueueArgs(cl::NDRange(size), group), buffer);
  cl::copy(buffer, values.begin(), values.end());
  return values;
}

cl::Kernel Build(const char* source) { return {cl::Program(source, true), "k"}; }

std::vector<int> Twice(size_t size = 4, const cl::NDRange& group = {}) {
  return Launch(Build(kTwice), size, group);
}

class Statics : public clrig::RigTest {
 protected:
  void SetUp() override {
    RigTest::SetUp();
    if (!IsSkipped() && !HasFatalFailure()) scope_ = std::make_unique<clrig::ScopedApi>(api());
  }

 private:
  std::unique_ptr<clrig::ScopedApi> scope_;
};

class Defaults : public Statics {};

TEST_F(Defaults, One) { EXPECT_THAT(Twice(), Each(2)); }

TEST_F(Defaults, BadRace) {
  const cl::CommandQueue other(cl::Context::getDefault(), cl::Device::getDefault());
  const cl::Buffer buffer(CL_MEM_READ_WRITE, 4);
  cl::CommandQueue::getDefault().enqueueFillBuffer(buffer, 1, 0, 4);
  other.enqueueFillBuffer(buffer, 2, 0, 4);
  other.finish();
  cl::finish();
}

TEST_F(Defaults, BadKernel) {
  Launch(Build("kernel void k(global int* x) { x[get_global_id(0) + 1] = 0; }"), 4);
}

TEST_F(Defaults, BadLeak) {
  std::cout << "line: " << __LINE__ + 1 << "\n";
  clCreateBuffer(cl::Context::getDefault()(), 0, 4, nullptr, nullptr);
}

TEST_F(Defaults, BadExitWithAPendingRead) {
  std::vector<int> values(1 << 20);
  const cl::Buffer buffer(values.begin(), values.end(), false);
  cl::enqueueReadBuffer(buffer, CL_FALSE, 0, values.size() * sizeof(int), values.data());
  FAIL();
}

TEST_F(Defaults, LosesTheDevice) {
  Twice();
  rig().simulator().LoseDevice();
  EXPECT_THROW(Twice(), cl::Error);
  rig().Suppress("*");
}

TEST_F(Defaults, StartsLikeANewSimulator) {
  EXPECT_THAT(rig().simulator().History(), testing::IsEmpty());
  EXPECT_THAT(rig().simulator().HeldObjects(), testing::IsEmpty());
  EXPECT_THAT(Twice(), Each(2));
}

class Large : public Statics {
  clrig::SimulatorOptions Options() const override {
    return {.devices = {clrig::Profile::BuiltIn("nvidia-h100")}};
  }
};

TEST_F(Large, Group) { EXPECT_THAT(Twice(512, 512), Each(2)); }
TEST_F(Defaults, BadGroup) { Twice(512, 512); }

TEST(Repeats, OnEachSchedule) {
  clrig::ForEachSchedule([](clrig::Rig& rig) {
    const clrig::ScopedApi scope(rig.api());
    EXPECT_THAT(Twice(), Each(2));
  });
}

TEST(Repeats, WithEachFault) {
  const clrig::SweepCounts counts = clrig::SweepFaults([](clrig::Rig& rig) {
    const clrig::ScopedApi scope(rig.api());
    const cl::Buffer buffer(CL_MEM_READ_WRITE, 4);
    cl::CommandQueue::getDefault().enqueueFillBuffer(buffer, 1, 0, 4);
    cl::finish();
  });
  EXPECT_GT(counts.handled, 0);
}

// Each of these runs twice.
class Kept : public Statics, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(Twice, Kept, testing::Values(1, 2));

TEST_P(Kept, InTheHeap) {
  struct Runtime {
    cl::Platform platform = cl::Platform::getDefault();
    std::map<std::string, cl::Kernel> kernels = {{"twice", Build(kTwice)}};
  };
  static const auto runtime = std::make_unique<Runtime>();
  EXPECT_THAT(Launch(runtime->kernels.at("twice"), 4), Each(2));
}

// As Boost.Compute's cache does, also for a context that each test makes and releases.
TEST_P(Kept, InACacheOfPrograms) {
  static std::map<cl_context, std::shared_ptr<cl::Program>> programs;
  const cl::Context context(CL_DEVICE_TYPE_ALL);
  programs[context()] = std::make_shared<cl::Program>(context, kTwice, true);
  EXPECT_EQ(programs[context()]->getInfo<CL_PROGRAM_NUM_KERNELS>(), 1);
}

TEST_P(Kept, OnlyTheDevice) {
  static const cl::Device device = cl::Context(CL_DEVICE_TYPE_ALL).getInfo<CL_CONTEXT_DEVICES>()[0];
  const cl::Context context(device);
  EXPECT_EQ(context.getInfo<CL_CONTEXT_NUM_DEVICES>(), 1);
}

TEST_P(Kept, ByTheRuntime) {
  static const clrig::Context context(clrig::FindDevices(api()).front());
  static const clrig::Queue queue(context, context.Devices().front());
  static const clrig::Buffer<int> buffer(context, 1);
  if (GetParam() == 2) {
    EXPECT_THAT(queue.Read(buffer), Each(1));
  }
  queue.Fill(buffer, GetParam());  // nothing waits for it in this test
  queue.Flush();
}

TEST_P(Kept, WithABodyOfEachTest) {
  const int value = GetParam();
  rig().DefineKernel("k", [&value](std::span<int> values) { std::ranges::fill(values, value); });
  static const cl::Kernel kernel = Build("kernel void k(global int* x) {}");
  EXPECT_THAT(Launch(kernel, 4), Each(value));
}

TEST_P(Kept, ByAThread) {
  thread_local const std::list<cl::Kernel> kernels = {Build(kTwice), Build(kTwice), Build(kTwice)};
  for (const cl::Kernel& kernel : kernels) EXPECT_THAT(Launch(kernel, 4), Each(2));
}

// The spare bytes of its blocks hold pointers to whatever was freed before.
TEST_F(Statics, BadLeakBesideALog) {
  static std::map<std::string, std::vector<std::string>> lines;
  Twice();
  clCreateBuffer(cl::Context::getDefault()(), 0, 4, nullptr, nullptr);
  lines[std::to_string(lines.size())].emplace_back("a line that is too long for a string itself");
}

class Global : public Statics {
 protected:
  static inline cl_context context_ = nullptr;
  static inline cl_mem buffer_ = nullptr;
  static inline cl_program program_ = nullptr;

  static void MakeContext() {
    context_ = clCreateContextFromType(nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr);
  }
};

TEST_F(Global, NeverReleased) { MakeContext(); }
TEST_F(Global, BadIfItReplacesAnother) { MakeContext(); }

TEST_F(Global, LostAtExit) {
  static std::vector<cl_context> contexts;
  contexts.push_back(
      clCreateContextFromType(nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr));
}

TEST_F(Global, BadBuffer) {
  MakeContext();
  buffer_ = clCreateBuffer(context_, 0, 4, nullptr, nullptr);
  clReleaseContext(context_);
}

TEST_F(Global, BadProgram) {
  MakeContext();
  const char* source = kTwice;
  program_ = clCreateProgramWithSource(context_, 1, &source, nullptr, nullptr);
  clReleaseContext(context_);
}

TEST_F(Global, BadListOfBuffers) {
  static std::vector<cl_mem> buffers;
  MakeContext();
  buffers.push_back(clCreateBuffer(context_, 0, 4, nullptr, nullptr));
  clReleaseContext(context_);
}

TEST_F(Global, SetsUp) {
  MakeContext();
  buffer_ = clCreateBuffer(context_, 0, 4, nullptr, nullptr);
}

TEST_F(Global, BadTearDown) { clReleaseContext(context_); }

TEST_F(Statics, OwnedPastTheirContext) {
  static const cl::CommandQueue queue{cl::Context(CL_DEVICE_TYPE_ALL)};
  static const clrig::Buffer<int> buffer(clrig::Context(clrig::FindDevices(api()).front()), 1);
  static std::vector<cl::Program> cache;
  const cl::Context context(CL_DEVICE_TYPE_ALL);
  const char* source = kTwice;
  cache.emplace_back(clCreateProgramWithSource(context(), 1, &source, nullptr, nullptr));
  EXPECT_EQ(queue.finish(), CL_SUCCESS);
}

TEST_F(Global, SuppressedByItsTest) {
  rig().Suppress("leak");
  MakeContext();
}

TEST_F(Global, ReleasedTwiceAtExit) {
  MakeContext();
  ASSERT_EQ(std::atexit([] {
              clReleaseContext(context_);
              clReleaseContext(context_);
            }),
            0);
}

class Both : public clrig::BackendTest {};
CLRIG_INSTANTIATE_ON_BACKENDS(Both);

TEST_P(Both, Defaults) {
  const clrig::ScopedApi scope(api());
  EXPECT_THAT(Twice(), Each(2));
}

TEST(Places, OfTheDefaultContext) {
  clrig::Simulator simulator;
  clrig::Checker checker(simulator);
  const clrig::ScopedApi scope(checker);
  std::cout << "line: " << __LINE__ + 1 << "\n";
  cl::Context::getDefault();
  std::cout << checker.TakeFinalFindings().at(0);
}

}  // namespace
