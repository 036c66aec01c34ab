// POCL shares host memory and forgives a missing dependency, so the calls are pinned here.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/mock/mock_api.h"
#include "clrig/tests/tools/golden/case_files.h"
#include "clrig/tools/golden/golden.h"

namespace clrig {
namespace {

using test::Replaced;
using testing::_;
using testing::AllOf;
using testing::AnyNumber;
using testing::ElementsAre;
using testing::InSequence;
using testing::Not;
using testing::StartsWith;

// A driver whose kernels take one argument that it cannot describe. It counts references.
class RunnerOnMock : public testing::Test {
 public:
  RunnerOnMock() {
    test::WriteFile("k.cl", "kernel void k(global int* x) {}");
    DescribeDevice();
    ON_CALL(api, clCreateContext).WillByDefault([this](auto, auto, auto, auto, auto, cl_int* code) {
      return Create(NewHandle<cl_context>(), code);
    });
    ON_CALL(api, clCreateProgramWithSource)
        .WillByDefault([this](auto, auto, auto, auto, cl_int* code) {
          return Create(NewHandle<cl_program>(), code);
        });
    ON_CALL(api, clCreateProgramWithBinary)
        .WillByDefault([this](auto, auto, auto, auto, auto, auto, cl_int* code) {
          return Create(NewHandle<cl_program>(), code);
        });
    ON_CALL(api, clCreateKernel).WillByDefault([this](auto, auto, cl_int* code) {
      return Create(NewHandle<cl_kernel>(), code);
    });
    ON_CALL(api, clCreateBuffer).WillByDefault([this](auto, auto, auto, auto, cl_int* code) {
      return Create(x, code);
    });
    ON_CALL(api, clCreateCommandQueue).WillByDefault([this](auto, auto, auto, cl_int* code) {
      return Create(references.contains(first_queue) ? second_queue : first_queue, code);
    });
    ON_CALL(api, clEnqueueMarkerWithWaitList)
        .WillByDefault([this](auto, auto, auto, cl_event* event) {
          *event = NewEvent();
          return CL_SUCCESS;
        });
    CountReferences();
  }

  ~RunnerOnMock() override {
    for (const auto& [handle, count] : references) EXPECT_EQ(count, 0) << handle;
  }

  // An event that a command will return.
  cl_event NewEvent() { return Create(NewHandle<cl_event>(), nullptr); }

  // "passed", or "LINE: MESSAGE" for each problem.
  std::string Run(std::string_view text) {
    std::string problems;
    for (const GoldenProblem& problem : RunGoldenCase(api, test::WriteCase(text)).problems) {
      problems += std::to_string(problem.line) + ": " + problem.message;
    }
    return problems.empty() ? "passed" : problems;
  }

  std::map<void*, int> references;
  testing::NiceMock<MockApi> api;
  cl_mem x = NewHandle<cl_mem>();
  cl_command_queue first_queue = NewHandle<cl_command_queue>();
  cl_command_queue second_queue = NewHandle<cl_command_queue>();
  const std::vector<cl_int> result = {3, 4};

 private:
  template <class Raw>
  Raw Create(Raw handle, cl_int* code) {
    if (code != nullptr) *code = CL_SUCCESS;
    ++references[handle];
    return handle;
  }

  void DescribeDevice() {
    auto* const platform = NewHandle<cl_platform_id>();
    ON_CALL(api, clGetPlatformIDs).WillByDefault(ReturnList({platform}));
    ON_CALL(api, clGetPlatformInfo).WillByDefault(ReturnInfo("mock"));
    ON_CALL(api, clGetDeviceIDs).WillByDefault(ReturnList({NewHandle<cl_device_id>()}));
    ON_CALL(api, clGetDeviceInfo)
        .With(Queries(CL_DEVICE_AVAILABLE))
        .WillByDefault(ReturnInfo<cl_bool>(CL_TRUE));
    ON_CALL(api, clGetDeviceInfo)
        .With(Queries(CL_DEVICE_PLATFORM))
        .WillByDefault(ReturnInfo<cl_platform_id>(platform));
    ON_CALL(api, clGetKernelInfo)
        .With(Queries(CL_KERNEL_NUM_ARGS))
        .WillByDefault(ReturnInfo<cl_uint>(1));
    ON_CALL(api, clGetKernelArgInfo).WillByDefault(FailWith(CL_KERNEL_ARG_INFO_NOT_AVAILABLE));
  }

  void CountReferences() {
    const auto add = [this](int change) {
      return [this, change](void* handle) {
        references[handle] += change;
        return CL_SUCCESS;
      };
    };
    ON_CALL(api, clRetainContext).WillByDefault(add(1));
    ON_CALL(api, clRetainProgram).WillByDefault(add(1));
    ON_CALL(api, clRetainKernel).WillByDefault(add(1));
    ON_CALL(api, clRetainMemObject).WillByDefault(add(1));
    ON_CALL(api, clRetainCommandQueue).WillByDefault(add(1));
    ON_CALL(api, clRetainEvent).WillByDefault(add(1));
    ON_CALL(api, clReleaseContext).WillByDefault(add(-1));
    ON_CALL(api, clReleaseProgram).WillByDefault(add(-1));
    ON_CALL(api, clReleaseKernel).WillByDefault(add(-1));
    ON_CALL(api, clReleaseMemObject).WillByDefault(add(-1));
    ON_CALL(api, clReleaseCommandQueue).WillByDefault(add(-1));
    ON_CALL(api, clReleaseEvent).WillByDefault(add(-1));
  }
};

constexpr std::string_view kOneStep = R"(source = "k.cl"
buffers.x = { type = "int", data = [1, 2] }
steps = [{ kernel = "k", global = [2, 4], local = [1, 2], offset = [0, 8], args = ["x"] }]
expect.x = [3, 4])";

constexpr std::string_view kStaleX =
    R"(4: buffer "x" has no result: nothing copies it back after a kernel has run)";

TEST_F(RunnerOnMock, UploadsBindsLaunchesWaitsAndCopiesBack) {
  cl_event ran = NewEvent();
  const InSequence in_order;
  EXPECT_CALL(api, clCreateBuffer(_, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, _, _, _))
      .With(HasData<cl_int>(ElementsAre(1, 2)));
  EXPECT_CALL(api, clSetKernelArg).With(SetsArg(0, x));
  EXPECT_CALL(api, clEnqueueNDRangeKernel)
      .With(
          AllOf(HasGlobalSize(2, 4), HasLocalSize(1, 2), HasGlobalOffset(0, 8), WaitsForNothing()))
      .WillOnce(ReturnEvent(ran));
  EXPECT_CALL(api, clWaitForEvents).With(WaitsFor(ran));
  EXPECT_CALL(api, clEnqueueReadBuffer).With(IsBlocking()).WillOnce(ReturnData(result));
  EXPECT_EQ(Run(kOneStep), "passed");
}

TEST_F(RunnerOnMock, TransfersNothingThatIsTurnedOff) {
  EXPECT_CALL(api, clCreateBuffer(_, CL_MEM_READ_WRITE, 8, nullptr, _));
  EXPECT_CALL(api, clEnqueueWriteBuffer).Times(0);
  EXPECT_CALL(api, clEnqueueNDRangeKernel).WillOnce(ReturnEvent(NewEvent()));
  EXPECT_CALL(api, clEnqueueReadBuffer).Times(0);
  EXPECT_EQ(Run(Replaced(kOneStep, "[1, 2]", "[1, 2], upload = false, copy_back = false")),
            kStaleX);
}

TEST_F(RunnerOnMock, NeedsPositionsAndTypesWhenTheProgramGivesNone) {
  EXPECT_EQ(Run(Replaced(kOneStep, R"(["x"])", R"({ x = "x" })")),
            R"(3: the program does not name the arguments of kernel "k"; give "args" as an array)");
}

constexpr std::string_view kTwoQueues = R"(source = "k.cl"
queues = ["transfer", "compute"]
buffers.x = { type = "int", data = [1, 2] }
steps = [
  { name = "up", write = "x", queue = "transfer" },
  { kernel = "k", global = 2, args = ["x"], queue = "compute", after = "up" },
  { read = "x", queue = "transfer", after = "k" },
]
expect.x = [3, 4])";

auto OnQueue(cl_command_queue queue) { return HasParam<"command_queue">(queue); }

TEST_F(RunnerOnMock, FlushesAQueueBeforeAnotherWaitsForIt) {
  cl_event written = NewEvent();
  cl_event ran = NewEvent();
  cl_event read = NewEvent();
  EXPECT_CALL(api, clFlush).Times(AnyNumber());
  EXPECT_CALL(api, clWaitForEvents).Times(AnyNumber());
  const InSequence in_order;
  EXPECT_CALL(api, clCreateBuffer(_, CL_MEM_READ_WRITE, _, nullptr, _));
  EXPECT_CALL(api, clEnqueueWriteBuffer)
      .With(AllOf(OnQueue(first_queue), Not(IsBlocking()), HasData<cl_int>(ElementsAre(1, 2)),
                  WaitsForNothing()))
      .WillOnce(ReturnEvent(written));
  EXPECT_CALL(api, clFlush(first_queue));
  EXPECT_CALL(api, clEnqueueNDRangeKernel)
      .With(AllOf(OnQueue(second_queue), WaitsFor(written)))
      .WillOnce(ReturnEvent(ran));
  EXPECT_CALL(api, clFlush(second_queue));
  EXPECT_CALL(api, clEnqueueReadBuffer)
      .With(AllOf(OnQueue(first_queue), Not(IsBlocking()), WaitsFor(ran)))
      .WillOnce(ReturnData(result, read));
  EXPECT_CALL(api, clWaitForEvents).With(WaitsFor(read)).RetiresOnSaturation();
  EXPECT_EQ(Run(kTwoQueues), "passed");
}

TEST_F(RunnerOnMock, AddsNoOrderThatTheCaseLeftOut) {
  EXPECT_CALL(api, clFinish).Times(0);
  const InSequence in_order;
  EXPECT_CALL(api, clEnqueueWriteBuffer).With(Not(IsBlocking())).WillOnce(ReturnEvent(NewEvent()));
  EXPECT_CALL(api, clEnqueueNDRangeKernel)
      .With(WaitsForNothing())
      .WillOnce(ReturnEvent(NewEvent()));
  EXPECT_CALL(api, clEnqueueReadBuffer).WillOnce(ReturnData(result, NewEvent()));
  EXPECT_CALL(api, clWaitForEvents).Times(testing::AtLeast(3));
  EXPECT_EQ(Run(Replaced(kTwoQueues, R"(, after = "up")", "")), "passed");
}

TEST_F(RunnerOnMock, OrdersADiamondByEventsAlone) {
  cl_event top = NewEvent();
  cl_event left = NewEvent();
  cl_event right = NewEvent();
  cl_event bottom = NewEvent();
  const InSequence in_order;
  EXPECT_CALL(api, clCreateCommandQueue(_, _, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, _));
  EXPECT_CALL(api, clEnqueueNDRangeKernel).With(WaitsForNothing()).WillOnce(ReturnEvent(top));
  EXPECT_CALL(api, clEnqueueNDRangeKernel)
      .With(WaitsFor(top))
      .WillOnce(ReturnEvent(left))
      .WillOnce(ReturnEvent(right));
  EXPECT_CALL(api, clEnqueueNDRangeKernel)
      .With(WaitsFor(left, right))
      .WillOnce(ReturnEvent(bottom));
  for (cl_event event : {top, left, right, bottom})
    EXPECT_CALL(api, clWaitForEvents).With(WaitsFor(event));
  EXPECT_CALL(api, clEnqueueReadBuffer).WillOnce(ReturnData(result));
  ON_CALL(api, clGetDeviceInfo)
      .With(Queries(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES))
      .WillByDefault(
          ReturnInfo<cl_command_queue_properties>(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
  EXPECT_EQ(Run(R"(source = "k.cl"
    queues.main = { out_of_order = true }
    buffers.x = { type = "int", count = 2 }
    steps = [
      { kernel = "bottom", global = 1, args = ["x"], after = ["left", "right"] },
      { kernel = "left", global = 1, args = ["x"], after = "top" },
      { kernel = "right", global = 1, args = ["x"], after = "top" },
      { kernel = "top", global = 1, args = ["x"] },
    ]
    expect.x = [3, 4])"),
            "passed");
}

TEST_F(RunnerOnMock, FinishesEveryQueueWhenAStepIsRefused) {
  const InSequence in_order;
  EXPECT_CALL(api, clEnqueueWriteBuffer).WillOnce(ReturnEvent(NewEvent()));
  EXPECT_CALL(api, clEnqueueNDRangeKernel).WillOnce(ReturnEvent(NewEvent()));
  EXPECT_CALL(api, clEnqueueReadBuffer).WillOnce(FailWith(CL_OUT_OF_RESOURCES));
  EXPECT_CALL(api, clFinish(first_queue));
  EXPECT_CALL(api, clFinish(second_queue));
  EXPECT_CALL(api, clReleaseMemObject(x));
  EXPECT_EQ(Run(kTwoQueues),
            "7: clEnqueueReadBuffer failed with CL_OUT_OF_RESOURCES: 8 bytes at offset 0");
}

TEST_F(RunnerOnMock, ReportsACommandThatFailsAfterItWasAccepted) {
  EXPECT_CALL(api, clEnqueueNDRangeKernel).WillOnce(ReturnEvent(NewEvent()));
  EXPECT_CALL(api, clWaitForEvents)
      .WillOnce(FailWith(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
  ON_CALL(api, clGetEventInfo).WillByDefault(ReturnInfo<cl_int>(CL_OUT_OF_RESOURCES));
  EXPECT_CALL(api, clEnqueueReadBuffer).Times(0);
  EXPECT_EQ(Run(kOneStep),
            "3: clWaitForEvents failed with CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: the "
            "event ended with CL_OUT_OF_RESOURCES");
}

TEST_F(RunnerOnMock, NamesTheLineOfAQueueThatTheDeviceRefuses) {
  EXPECT_CALL(api, clCreateCommandQueue)
      .WillOnce(testing::DoDefault())
      .WillOnce(FailWith(CL_OUT_OF_HOST_MEMORY));
  EXPECT_THAT(Run(kTwoQueues),
              StartsWith("2: clCreateCommandQueue failed with CL_OUT_OF_HOST_MEMORY"));
}

constexpr std::string_view kBinary = R"(binary = "k.bin"
buffers.x = { type = "int", data = [1, 2] }
steps = [{ kernel = "k", args = ["x"], copy_back = true }]
expect.x = [3, 4])";

TEST_F(RunnerOnMock, ChainsABinaryLaunchAndItsCopyBack) {
  test::WriteFile("k.bin", "image");
  cl_event written = NewEvent();
  cl_event ran = NewEvent();
  EXPECT_CALL(api, clCreateProgramWithSource).Times(0);
  const InSequence in_order;
  EXPECT_CALL(api, clEnqueueWriteBuffer)
      .With(HasData<cl_int>(ElementsAre(1, 2)))
      .WillOnce(ReturnEvent(written));
  EXPECT_CALL(api, clEnqueueNDRangeKernel)
      .With(AllOf(HasGlobalSize(1), WaitsFor(written)))
      .WillOnce(ReturnEvent(ran));
  EXPECT_CALL(api, clEnqueueReadBuffer)
      .With(WaitsFor(ran))
      .WillOnce(ReturnData(result, NewEvent()));
  EXPECT_EQ(Run(kBinary), "passed");
}

TEST_F(RunnerOnMock, LeavesABinaryLaunchsResultOnTheDevice) {
  test::WriteFile("k.bin", "image");
  EXPECT_CALL(api, clEnqueueWriteBuffer).WillOnce(ReturnEvent(NewEvent()));
  EXPECT_CALL(api, clEnqueueNDRangeKernel).WillOnce(ReturnEvent(NewEvent()));
  EXPECT_CALL(api, clEnqueueReadBuffer).Times(0);
  EXPECT_EQ(Run(Replaced(kBinary, "true", "false")), kStaleX);
}

}  // namespace
}  // namespace clrig
