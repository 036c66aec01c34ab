// BinaryRuntime on two mock devices, call by call.

#include "clrig/runtime/binary_runtime.h"

#include <chrono>
#include <optional>
#include <thread>

#include "tests/runtime/mock/fixture.h"

namespace clrig::test {
namespace {

using testing::AnyNumber;
using testing::StrEq;

class MockUnprepared : public MockTest {
 public:
  MockUnprepared() {
    EXPECT_CALL(api, clGetPlatformIDs).WillRepeatedly(ReturnList({platform.get()}));
    EXPECT_CALL(api, clGetDeviceIDs(platform.get(), CL_DEVICE_TYPE_ACCELERATOR, _, _, _))
        .WillRepeatedly(ReturnList(raw_devices));
    Answer(CL_PLATFORM_NAME, "Cards");
    Answer(CL_PLATFORM_VENDOR, "Acme");
    Answer<cl_bool>(CL_DEVICE_AVAILABLE, CL_TRUE);
  }

  void Prepare() {
    EXPECT_CALL(api, clCreateContext)
        .With(HasDevices(testing::Eq(raw_devices)))
        .WillOnce(ReturnNewHandle());
    runtime->PrepareDevices({"acme", CL_DEVICE_TYPE_ACCELERATOR});
  }

  void CreateKernel() {
    EXPECT_CALL(api, clCreateProgramWithBinary).WillOnce(ReturnNewHandle());
    EXPECT_CALL(api, clBuildProgram);
    EXPECT_CALL(api, clCreateKernel(_, StrEq("vadd"), _)).WillOnce(ReturnHandle(raw_kernel));
    runtime->CreateKernel("vadd", image);
  }

  void CreateQueue(size_t index) {
    EXPECT_CALL(api, clCreateCommandQueue(_, raw_devices[index], CL_QUEUE_PROFILING_ENABLE, _))
        .WillOnce(ReturnHandle(raw_queues[index]));
    EXPECT_CALL(api, clFinish(raw_queues[index]));  // on destruction
    runtime->CreateQueue(index);
  }

  std::vector<cl_device_id> raw_devices = {device.get(), NewHandle<cl_device_id>()};
  std::vector<cl_command_queue> raw_queues = {NewHandle<cl_command_queue>(),
                                              NewHandle<cl_command_queue>()};
  cl_kernel raw_kernel = NewHandle<cl_kernel>();
  Binary image = Binary(5);
  const std::vector<int> in = {1, 2};
  std::vector<int> out = {0, 0};
  // They outlive the runtime's threads: TSan cannot see how libstdc++ counts an exception's owners.
  std::vector<std::shared_future<void>> awaited;
  std::optional<BinaryRuntime> runtime{std::in_place, table};
};

TEST_F(MockUnprepared, PrepareDevicesMustComeFirstAndOnce) {
  const std::vector<std::function<void()>> calls = {
      [&] { runtime->DeviceCount(); },        [&] { runtime->CreateKernel("vadd", image); },
      [&] { runtime->CreateQueue(0); },       [&] { runtime->CreateBuffer(out); },
      [&] { runtime->Bind("vadd", 0, out); }, [&] { runtime->BindValue("vadd", 0, 1); },
      [&] { runtime->Launch("vadd", 0); },    [&] { runtime->Await(0).get(); }};
  for (const auto& call : calls) EXPECT_THAT(ErrorOf(call), HasSubstr("call PrepareDevices first"));

  EXPECT_THAT(ErrorOf([&] { runtime->PrepareDevices({"other"}); }),
              HasSubstr("no platform matching"));
  Prepare();
  EXPECT_EQ(runtime->DeviceCount(), 2U);
  EXPECT_THAT(ErrorOf([&] { runtime->PrepareDevices(); }), HasSubstr("prepared already"));
}

TEST_F(MockUnprepared, UnknownNamesAndIndicesAreExplained) {
  Prepare();
  EXPECT_THAT(ErrorOf([&] { runtime->Bind("vadd", 0, out); }),
              HasSubstr(R"(no kernel is named "vadd"; call CreateKernel first)"));
  CreateKernel();
  EXPECT_THAT(ErrorOf([&] { runtime->Launch("vadd", 1); }),
              HasSubstr("device 1 has no queue; call CreateQueue first"));
  EXPECT_THAT(ErrorOf([&] { runtime->Await(1).get(); }), HasSubstr("device 1 has no queue"));
  EXPECT_THAT(ErrorOf([&] { runtime->CreateQueue(2); }),
              HasSubstr("no device has index 2; PrepareDevices found 2 devices"));
  CreateQueue(1);
  EXPECT_EQ(
      ErrorOf([&] { runtime->Launch("vad", 1); }),
      R"(clrig::BinaryRuntime::Launch failed with CL_INVALID_KERNEL_NAME: no kernel is named "vad"; CreateKernel has made "vadd")");
}

TEST_F(MockUnprepared, KernelsProgramsAndQueuesAreMadeOnce) {
  Prepare();
  CreateKernel();
  CreateQueue(0);
  EXPECT_EQ(runtime->CreateKernel("vadd", Binary(image)).get(), raw_kernel);
  EXPECT_EQ(runtime->CreateQueue(0).get(), raw_queues[0]);
  EXPECT_CALL(api, clCreateKernel(_, StrEq("vmul"), _)).WillOnce(ReturnNewHandle());
  runtime->CreateKernel("vmul", image);
  EXPECT_THAT(ErrorOf([&] { runtime->CreateKernel("vadd", Binary(6)); }),
              HasSubstr("already made from another binary"));
  EXPECT_THAT(ErrorOf([&] { runtime->CreateQueue(0, {.profiling = false}); }),
              HasSubstr("already has a queue with profiling on"));
  EXPECT_CALL(api, clCreateCommandQueue(_, raw_devices[1], 0, _))
      .WillOnce(FailWith(CL_OUT_OF_RESOURCES));
  EXPECT_EQ(CodeOf([&] { runtime->CreateQueue(1, {.profiling = false}); }), "CL_OUT_OF_RESOURCES");
}

TEST_F(MockUnprepared, EachDeviceGetsItsOwnEntryAndReportsItsOwnStatus) {
  Prepare();
  const auto expect = [&](const Binary& first, const Binary& second) {
    const auto sizes = testing::Truly(
        [&](const size_t* given) { return given[0] == first.size() && given[1] == second.size(); });
    const auto pointers = testing::Truly([&](const unsigned char** given) {
      return given[0] == static_cast<const void*>(first.data()) &&
             given[1] == static_cast<const void*>(second.data());
    });
    EXPECT_CALL(api, clCreateProgramWithBinary(_, _, _, sizes, pointers, _, _))
        .With(HasDevices(testing::Eq(raw_devices)))
        .WillOnce(RejectBinaries({CL_SUCCESS, CL_INVALID_BINARY}));
  };
  expect(image, image);
  EXPECT_THAT(Caught<BinaryError>([&] { runtime->CreateKernel("vadd", image); }).statuses(),
              ElementsAre(CL_SUCCESS, CL_INVALID_BINARY));
  const std::vector<Binary> each = {Binary(3), Binary(4)};
  expect(each[0], each[1]);
  EXPECT_THAT(ErrorOf([&] { runtime->CreateKernel("vadd", each); }),
              HasSubstr("device 0 (Chip) accepted a binary of 3 bytes; device 1 (Chip) refused a "
                        "binary of 4 bytes with CL_INVALID_BINARY"));
  CreateKernel();
}

// Every call succeeds unless a test says otherwise.
class MockBinaryRuntime : public MockUnprepared {
 public:
  MockBinaryRuntime() {
    Prepare();
    CreateKernel();
    CreateQueue(0);
    CreateQueue(1);
    AllowWaits();
    EXPECT_CALL(api, clCreateBuffer).WillRepeatedly(ReturnNewHandle());
    EXPECT_CALL(api, clSetKernelArg(raw_kernel, _, _, _)).Times(AnyNumber());
    EXPECT_CALL(api, clEnqueueWriteBuffer).WillRepeatedly(ReturnNewEvent());
    EXPECT_CALL(api, clEnqueueNDRangeKernel).WillRepeatedly(ReturnNewEvent());
    EXPECT_CALL(api, clEnqueueReadBuffer).WillRepeatedly(ReturnNewEvent());
    EXPECT_CALL(api, clEnqueueMarkerWithWaitList).WillRepeatedly(ReturnNewEvent());
    EXPECT_CALL(api, clFlush).Times(AnyNumber());
  }

  // The next kernel does not end until `release` is set.
  void HoldNextKernel(std::promise<void>& release) {
    auto* const ran = NewHandle<cl_event>();
    EXPECT_CALL(api, clEnqueueNDRangeKernel).WillOnce(ReturnEvent(ran)).RetiresOnSaturation();
    EXPECT_CALL(api, clWaitForEvents)
        .With(WaitsFor(ran))
        .WillRepeatedly([released = release.get_future().share()] {
          released.wait();
          return CL_SUCCESS;
        });
  }

  void FailNextKernel() {
    EXPECT_CALL(api, clEnqueueNDRangeKernel).WillOnce(ReturnEvent(raw_done)).RetiresOnSaturation();
    ExpectWait(raw_done, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    Answer<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS, CL_OUT_OF_RESOURCES);
  }

  std::string ErrorOfAwait() {
    awaited.emplace_back(runtime->Await(0));
    return ErrorOf([&] { awaited.back().get(); });
  }

  static cl_mem RawOf(const HostBuffer& buffer) { return buffer.device_buffer().get(); }
};

TEST_F(MockBinaryRuntime, ALaunchUploadsRunsAndReadsBackEachAfterTheOneBefore) {
  auto* const raw_in = NewHandle<cl_mem>();
  auto* const raw_out = NewHandle<cl_mem>();
  auto* const first = NewHandle<cl_event>();
  auto* const second = NewHandle<cl_event>();
  auto* const ran = NewHandle<cl_event>();
  const InSequence in_order;
  EXPECT_CALL(api, clCreateBuffer(_, CL_MEM_READ_ONLY, 8, nullptr, _))
      .WillOnce(ReturnHandle(raw_in));
  EXPECT_CALL(api, clSetKernelArg).With(SetsArg(0, raw_in));
  EXPECT_CALL(api, clCreateBuffer(_, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, 8, out.data(), _))
      .WillOnce(ReturnHandle(raw_out));
  EXPECT_CALL(api, clSetKernelArg).With(SetsArg(1, raw_out));
  EXPECT_CALL(api, clSetKernelArg).With(SetsArg(2, 7));
  EXPECT_CALL(api, clSetKernelArg).With(SetsLocalArg(3, 16));
  EXPECT_CALL(api, clEnqueueWriteBuffer(raw_queues[1], raw_in, CL_FALSE, 0, 8, in.data(), 0, _, _))
      .WillOnce(ReturnEvent(first));
  EXPECT_CALL(api,
              clEnqueueWriteBuffer(raw_queues[1], raw_out, CL_FALSE, 0, 8, out.data(), _, _, _))
      .With(WaitsFor(first))
      .WillOnce(ReturnEvent(second));
  EXPECT_CALL(api, clEnqueueNDRangeKernel(raw_queues[1], raw_kernel, _, _, _, _, _, _, _))
      .With(AllOf(HasGlobalSize(1), WaitsFor(second)))
      .WillOnce(ReturnEvent(ran));
  EXPECT_CALL(api, clEnqueueReadBuffer(raw_queues[1], raw_out, CL_FALSE, 0, 8, out.data(), _, _, _))
      .With(WaitsFor(ran))
      .WillOnce(ReturnData<int>({8, 9}, raw_done));
  EXPECT_CALL(api, clFlush(raw_queues[1])).Times(2);
  ExpectWait(raw_done);

  runtime->Bind("vadd", 0, in);
  runtime->Bind("vadd", 1, out, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR);
  runtime->BindValue("vadd", 2, 7);
  runtime->BindLocal("vadd", 3, Local<int>(4));
  EXPECT_EQ(runtime->Launch("vadd", 1).get(), ran);
  runtime->Await(1).get();
  EXPECT_THAT(out, ElementsAre(8, 9));
}

TEST_F(MockBinaryRuntime, WithoutCopyBackTheResultMovesToTheNextDevice) {
  const HostBuffer buffer = runtime->Bind("vadd", 0, out);
  auto* const moved = NewHandle<cl_event>();
  EXPECT_CALL(api, clEnqueueWriteBuffer).WillOnce(ReturnNewEvent());
  EXPECT_CALL(api, clEnqueueNDRangeKernel)
      .With(HasGlobalSize(4, 2))
      .WillOnce(ReturnEvent(raw_done));
  EXPECT_CALL(api, clEnqueueMigrateMemObjects(raw_queues[1], 1, testing::Pointee(RawOf(buffer)), 0,
                                              _, _, _))
      .With(WaitsFor(raw_done))
      .WillOnce(ReturnEvent(moved));
  EXPECT_CALL(api, clEnqueueNDRangeKernel).With(WaitsFor(moved)).WillOnce(ReturnNewEvent());
  EXPECT_CALL(api, clEnqueueReadBuffer)
      .With(HasParam<"command_queue">(raw_queues[1]))
      .WillOnce(ReturnNewEvent());
  EXPECT_CALL(api, clEnqueueReadBuffer).With(HasParam<"command_queue">(raw_queues[0])).Times(0);
  runtime->Launch("vadd", 0, {}, {.range = {4, 2}, .copy_back = false});
  runtime->Launch("vadd", 1);
}

TEST_F(MockBinaryRuntime, AfterAFailedLaunchABufferStartsFromHostMemoryAgain) {
  runtime->Bind("vadd", 0, out);
  const auto launch = [&] { runtime->Launch("vadd", 0, {}, {.copy_back = false}); };
  EXPECT_CALL(api, clEnqueueWriteBuffer).Times(3).WillRepeatedly(ReturnNewEvent());
  EXPECT_CALL(api, clEnqueueMigrateMemObjects).Times(0);
  FailNextKernel();
  launch();  // uploads
  launch();
  EXPECT_THAT(ErrorOfAwait(), HasSubstr("CL_OUT_OF_RESOURCES"));
  launch();  // uploads
  launch();

  // The kernel runs, so repeating the launch on the device's contents would apply it twice.
  EXPECT_CALL(api, clEnqueueReadBuffer).WillOnce(FailWith(CL_OUT_OF_RESOURCES));
  EXPECT_EQ(CodeOf([&] { runtime->Launch("vadd", 0); }), "CL_OUT_OF_RESOURCES");
  launch();  // uploads
}

TEST_F(MockBinaryRuntime, ALaunchsBindingsReplaceWhatWasSetOnTheKernelItself) {
  const Binding seven = runtime->BindValue("vadd", 0, 7);
  runtime->CreateKernel("vadd", image).SetArg(0, 8);
  EXPECT_CALL(api, clSetKernelArg).With(SetsArg(0, 7));
  runtime->Launch("vadd", 0, {seven});
}

TEST_F(MockBinaryRuntime, ABufferBoundTwiceMovesOnce) {
  const HostBuffer buffer = runtime->CreateBuffer(out);
  EXPECT_CALL(api, clEnqueueWriteBuffer).WillOnce(ReturnNewEvent());
  EXPECT_CALL(api, clEnqueueReadBuffer).WillOnce(ReturnNewEvent());
  runtime->Launch("vadd", 0, {runtime->Bind("vadd", 0, buffer), runtime->Bind("vadd", 1, buffer)});
}

TEST_F(MockBinaryRuntime, RefusesBindingsThatWouldLoseAResult) {
  EXPECT_THAT(ErrorOf([&] { runtime->CreateBuffer(in, CL_MEM_READ_WRITE); }),
              HasSubstr("const memory"));
  EXPECT_THAT(ErrorOf([&] { runtime->Bind("vadd", 0, HostBuffer()); }),
              HasSubstr("the host buffer is empty"));
  EXPECT_THAT(ErrorOf([&] {
                runtime->Launch("vadd", 0,
                                {runtime->Bind("vadd", 0, out), runtime->Bind("vadd", 1, out)});
              }),
              HasSubstr("copied back into the same host memory"));
  EXPECT_CALL(api, clCreateKernel).WillOnce(ReturnNewHandle());
  runtime->CreateKernel("vmul", image);
  EXPECT_THAT(ErrorOf([&] { runtime->Launch("vmul", 0, {runtime->Bind("vadd", 0, out)}); }),
              HasSubstr(R"(was given a binding of kernel "vadd")"));

  EXPECT_CALL(api, clCreateContext).WillOnce(ReturnNewHandle());
  BinaryRuntime other(table);
  other.PrepareDevices({.type = CL_DEVICE_TYPE_ACCELERATOR});
  EXPECT_THAT(ErrorOf([&] { runtime->Bind("vadd", 0, other.CreateBuffer(out)); }),
              HasSubstr("belongs to another BinaryRuntime"));
}

TEST_F(MockBinaryRuntime, ARefusedLaunchNamesItsUnboundArgumentsAndWaitsForItsUploads) {
  EXPECT_CALL(api, clEnqueueWriteBuffer).WillOnce(ReturnEvent(raw_done));
  EXPECT_CALL(api, clEnqueueNDRangeKernel).WillOnce(FailWith(CL_INVALID_KERNEL_ARGS));
  ExpectWait(raw_done);
  Answer<cl_uint>(CL_KERNEL_NUM_ARGS, 3);
  EXPECT_CALL(api, clGetKernelArgInfo(_, 0, _, _, _, _)).WillRepeatedly(ReturnInfo("in"));
  EXPECT_CALL(api, clGetKernelArgInfo(_, 2, _, _, _, _))
      .WillOnce(FailWith(CL_KERNEL_ARG_INFO_NOT_AVAILABLE));
  EXPECT_EQ(
      ErrorOf([&] { runtime->Launch("vadd", 0, {runtime->Bind("vadd", 1, out)}); }),
      R"(clrig::BinaryRuntime::Launch failed with CL_INVALID_KERNEL_ARGS: kernel "vadd" on device 0 has nothing bound to argument 0 (in), argument 2)");
}

TEST_F(MockBinaryRuntime, AwaitNeverBlocksAndIsNotHeldUpByLaterLaunches) {
  std::promise<void> first;
  std::promise<void> second;
  HoldNextKernel(second);
  HoldNextKernel(first);  // the newest expectation is used first
  runtime->Launch("vadd", 0);
  for (int i = 0; i < 100; ++i) static_cast<void>(runtime->Await(0));
  std::future<void> earlier = runtime->Await(0);
  runtime->Launch("vadd", 0);
  std::future<void> later = runtime->Await(0);
  runtime->Await(1).get();
  EXPECT_EQ(earlier.wait_for(std::chrono::milliseconds(10)), std::future_status::timeout);
  first.set_value();
  earlier.get();
  EXPECT_EQ(later.wait_for(std::chrono::milliseconds(10)), std::future_status::timeout);
  second.set_value();
  runtime.reset();
  later.get();
}

TEST_F(MockBinaryRuntime, AwaitCarriesAFailureOnceEvenFromALaunchLongRetired) {
  FailNextKernel();
  for (size_t i = 0; i < BinaryRuntime::kMaxPendingLaunches + 2; ++i) runtime->Launch("vadd", 0);
  EXPECT_EQ(
      ErrorOfAwait(),
      R"(clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES: kernel "vadd" on device 0, after the command was accepted)");
  runtime->Await(0).get();
}

TEST_F(MockBinaryRuntime, AnAwaitThatTheDriverRefusesStillWaitsForTheLaunches) {
  EXPECT_CALL(api, clEnqueueNDRangeKernel).WillOnce(ReturnEvent(raw_done));
  EXPECT_CALL(api, clEnqueueMarkerWithWaitList).WillOnce(FailWith(CL_OUT_OF_HOST_MEMORY));
  ExpectWait(raw_done);
  runtime->Launch("vadd", 0);
  EXPECT_EQ(ErrorOfAwait(),
            "clEnqueueMarkerWithWaitList failed with CL_OUT_OF_HOST_MEMORY: a marker");
}

TEST_F(MockBinaryRuntime, AFailedWaitFallsBackOnFinishingTheQueue) {
  EXPECT_CALL(api, clEnqueueMarkerWithWaitList).WillOnce(ReturnEvent(raw_done));
  ExpectWait(raw_done, CL_OUT_OF_HOST_MEMORY);
  Answer<cl_command_queue>(CL_EVENT_COMMAND_QUEUE, raw_queues[0]);
  EXPECT_CALL(api, clFinish(raw_queues[0])).RetiresOnSaturation();
  EXPECT_EQ(ErrorOfAwait(), "clWaitForEvents failed with CL_OUT_OF_HOST_MEMORY: awaiting device 0");
}

TEST_F(MockBinaryRuntime, DestructionFinishesTheQueuesBeforeItReleasesABuffer) {
  auto* const raw_out = RawOf(runtime->Bind("vadd", 0, out));
  runtime->Launch("vadd", 0);
  bool released = false;
  EXPECT_CALL(api, clReleaseMemObject(raw_out))
      .WillOnce(testing::DoAll(testing::Assign(&released, true), Return(CL_SUCCESS)));
  ON_CALL(api, clFinish).WillByDefault([&] {
    EXPECT_FALSE(released);
    return CL_OUT_OF_RESOURCES;
  });
  EXPECT_CALL(api, clWaitForEvents).Times(3);  // since clFinish failed
  runtime.reset();
}

TEST_F(MockBinaryRuntime, TwoThreadsLaunchOneKernelEachWithItsOwnArguments) {
  constexpr int kLaunches = 200;
  int argument = -1;  // the runtime's lock is all that guards it
  EXPECT_CALL(api, clSetKernelArg)
      .WillRepeatedly([&](cl_kernel, cl_uint, size_t, const void* value) {
        argument = *static_cast<const int*>(value);
        std::this_thread::yield();
        return CL_SUCCESS;
      });
  for (const int index : {0, 1}) {
    EXPECT_CALL(api, clEnqueueNDRangeKernel)
        .With(HasParam<"command_queue">(raw_queues[index]))
        .Times(kLaunches)
        .WillRepeatedly(
            testing::DoAll([&, index] { EXPECT_EQ(argument, index); }, ReturnNewEvent()));
  }
  const auto work = [&](int index) {
    for (int i = 0; i < kLaunches; ++i)
      runtime->Launch("vadd", index, {runtime->BindValue("vadd", 0, index)});
    runtime->Await(index).get();
  };
  const std::jthread first(work, 0);
  const std::jthread second(work, 1);
}

}  // namespace
}  // namespace clrig::test
