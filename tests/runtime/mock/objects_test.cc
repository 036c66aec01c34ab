// Handles, queries, platforms, devices, contexts, queues and events, call by call.

#include <chrono>
#include <stdexcept>
#include <utility>

#include "tests/runtime/mock/fixture.h"

namespace clrig::test {
namespace {

using testing::Throw;

// Matches a pointer to these values.
template <class T>
testing::Matcher<const T*> PointsAt(std::vector<T> values) {
  return testing::Truly([values = std::move(values)](const T* list) {
    return std::equal(values.begin(), values.end(), list);
  });
}

template <class Raw>
cl_context_properties AsProperty(Raw raw) {
  return reinterpret_cast<cl_context_properties>(raw);
}

using MockHandle = MockTest;

TEST_F(MockHandle, ACopyRetainsAMoveDoesNotAndEachReleasesOnce) {
  auto* const raw = NewHandle<cl_command_queue>();
  const InSequence in_order;
  EXPECT_CALL(api, clRetainCommandQueue(raw));
  EXPECT_CALL(api, clReleaseCommandQueue(raw)).Times(2);
  Queue adopted(api, raw, Ownership::kAdopt);
  const Queue copy = adopted;
  const Queue moved = std::move(adopted);
  EXPECT_TRUE(copy == moved);
}

TEST_F(MockHandle, DetachHandsTheReferenceToTheCaller) {
  cl_command_queue raw = queue.Detach();
  EXPECT_EQ(ErrorOf([&] { queue.Flush(); }),
            "clrig::Handle::api failed with CL_INVALID_OPERATION: the queue is empty: it was never "
            "created, or was moved from");
  queue = Queue(table, raw, Ownership::kAdopt);
}

TEST_F(MockHandle, AFailedRetainThrowsAndReleasesNothing) {
  EXPECT_CALL(api, clRetainCommandQueue).WillOnce(FailWith(CL_INVALID_COMMAND_QUEUE));
  EXPECT_EQ(ErrorOf([&] { const Queue copy = queue; }),
            "clRetainCommandQueue failed with CL_INVALID_COMMAND_QUEUE: queue");
}

TEST_F(MockHandle, DestructorsSurviveAFailingOrThrowingTable) {
  static_assert(std::is_nothrow_destructible_v<Queue> && std::is_nothrow_move_assignable_v<Queue>);
  EXPECT_CALL(api, clReleaseCommandQueue).WillOnce(FailWith(CL_OUT_OF_HOST_MEMORY));
  EXPECT_CALL(api, clReleaseContext).WillOnce(Throw(std::runtime_error("lost")));
  queue = {};
  context = {};
}

using MockQuery = MockTest;

TEST_F(MockQuery, TheParameterGivesTheType) {
  static_assert(std::is_same_v<decltype(device.Info<CL_DEVICE_NAME>()), std::string>);
  static_assert(std::is_same_v<decltype(device.Info<CL_DEVICE_VENDOR_ID>()), cl_uint>);
  EXPECT_CALL(api, clGetDeviceInfo(device.get(), CL_DEVICE_LOCAL_MEM_SIZE, 8, NotNull(), nullptr))
      .WillOnce(ReturnInfo<cl_ulong>(1ULL << 40));
  AnswerArray<size_t>(CL_DEVICE_MAX_WORK_ITEM_SIZES, {4, 5, 6});
  AnswerArray<cl_context_properties>(CL_CONTEXT_PROPERTIES, {});
  Answer<cl_uint>(CL_QUEUE_REFERENCE_COUNT, 7);
  EXPECT_EQ(device.Info<CL_DEVICE_LOCAL_MEM_SIZE>(), 1ULL << 40);
  EXPECT_EQ(device.Info<CL_DEVICE_NAME>(), "Chip");
  EXPECT_THAT(device.Info<CL_DEVICE_MAX_WORK_ITEM_SIZES>(), ElementsAre(4, 5, 6));
  EXPECT_TRUE(context.Info<CL_CONTEXT_PROPERTIES>().empty());
  EXPECT_EQ(queue.Info<CL_QUEUE_REFERENCE_COUNT>(), 7U);
  EXPECT_EQ(platform.InfoAs<std::string>(CL_PLATFORM_VERSION), "OpenCL 3.0 mock");
}

TEST_F(MockQuery, AStringEndsAtItsTerminatorOrAtItsSize) {
  AnswerArray<char>(CL_DEVICE_VENDOR, {'a', '\0', '\0', 'x'});
  AnswerArray<char>(CL_DEVICE_PROFILE, {'a', 'b'});
  EXPECT_EQ(device.Info<CL_DEVICE_VENDOR>(), "a");
  EXPECT_EQ(device.Info<CL_DEVICE_PROFILE>(), "ab");
}

TEST_F(MockQuery, AFailureOfEitherCallNamesTheParameter) {
  EXPECT_CALL(api, clGetDeviceInfo)
      .WillOnce(FailWith(CL_INVALID_DEVICE))
      .WillOnce(ReturnInfo("Chip"))
      .WillOnce(FailWith(CL_OUT_OF_RESOURCES));
  const auto ask = [&] { device.Info<CL_DEVICE_NAME>(); };
  EXPECT_EQ(ErrorOf(ask), "clGetDeviceInfo failed with CL_INVALID_DEVICE: CL_DEVICE_NAME");
  const Error error = Caught(ask);
  EXPECT_EQ(error.call(), "clGetDeviceInfo");
  EXPECT_EQ(error.code(), CL_OUT_OF_RESOURCES);
}

using MockPlatform = MockTest;

TEST_F(MockPlatform, NoPlatformIsAClearError) {
  EXPECT_CALL(api, clGetPlatformIDs).WillOnce(FailWith(CL_PLATFORM_NOT_FOUND_KHR));
  EXPECT_THAT(ErrorOf([&] { FindDevices(table); }), HasSubstr("no OpenCL platform is installed"));
}

TEST_F(MockPlatform, FindsDevicesByNameOrVendorAndSaysWhatElseThereIs) {
  EXPECT_CALL(api, clGetPlatformIDs).WillRepeatedly(ReturnList({platform.get()}));
  EXPECT_CALL(api, clGetDeviceIDs).WillRepeatedly(FailWith(CL_DEVICE_NOT_FOUND));
  EXPECT_CALL(api, clGetDeviceIDs(platform.get(), CL_DEVICE_TYPE_GPU, _, _, _))
      .WillRepeatedly(ReturnList({device.get()}));
  Answer(CL_PLATFORM_NAME, "Fast Lane");
  Answer(CL_PLATFORM_VENDOR, "Acme");
  Answer<cl_bool>(CL_DEVICE_AVAILABLE, CL_TRUE);
  EXPECT_TRUE(FindDevices(table, {"LANE", CL_DEVICE_TYPE_GPU}).at(0) == device);
  EXPECT_TRUE(FindDevices(table, {"acme", CL_DEVICE_TYPE_GPU}).at(0) == device);
  EXPECT_EQ(
      ErrorOf([&] { FindDevices(table, {"other"}); }),
      R"(clrig::FindDevices failed with CL_INVALID_PLATFORM: no platform matching "other"; the platforms are "Fast Lane" by "Acme")");
  EXPECT_THAT(ErrorOf([&] { FindDevices(table, {"acme", CL_DEVICE_TYPE_CPU}); }),
              HasSubstr("CL_DEVICE_NOT_FOUND: no available CPU device on any platform matching"));
}

TEST_F(MockPlatform, ABrokenPlatformIsAnErrorOnlyIfNoOtherHasTheDevice) {
  auto* const broken = NewHandle<cl_platform_id>();
  EXPECT_CALL(api, clGetPlatformIDs).WillRepeatedly(ReturnList({broken, platform.get()}));
  EXPECT_CALL(api, clGetDeviceIDs).WillRepeatedly(ReturnList({device.get()}));
  EXPECT_CALL(api, clGetDeviceIDs(broken, _, _, _, _))
      .WillRepeatedly(FailWith(CL_OUT_OF_RESOURCES));
  Answer(CL_PLATFORM_NAME, "Fast Lane");
  Answer(CL_PLATFORM_VENDOR, "Acme");
  Answer<cl_bool>(CL_DEVICE_AVAILABLE, CL_TRUE);
  EXPECT_TRUE(FindDevices(table).at(0) == device);
  Answer<cl_bool>(CL_DEVICE_AVAILABLE, CL_FALSE);
  EXPECT_THAT(ErrorOf([&] { FindDevices(table); }), HasSubstr("CL_OUT_OF_RESOURCES"));
}

TEST_F(MockPlatform, AsksAgainAfterADeviceHasBecomeUnavailable) {
  auto* const lost = NewHandle<cl_device_id>();
  const auto both = ReturnList({lost, device.get()});
  EXPECT_CALL(api, clGetDeviceIDs)
      .WillOnce(both)
      .WillOnce(both)
      .WillOnce(both)
      .WillOnce(ReturnList({device.get()}))  // gone between the count and the list
      .WillOnce(FailWith(CL_OUT_OF_HOST_MEMORY));
  Answer<cl_bool>(CL_DEVICE_AVAILABLE, CL_TRUE);
  EXPECT_CALL(api, clGetDeviceInfo(lost, CL_DEVICE_AVAILABLE, _, _, _))
      .WillOnce(ReturnInfo<cl_bool>(CL_FALSE));
  EXPECT_TRUE(platform.AvailableDevices() == std::vector{device});
  EXPECT_TRUE(platform.Devices() == std::vector{device});
  EXPECT_EQ(CodeOf([&] { platform.Devices(); }), "CL_OUT_OF_HOST_MEMORY");
}

TEST_F(MockPlatform, UnloadsTheCompilerInBothForms) {
  EXPECT_CALL(api, clUnloadPlatformCompiler(platform.get()))
      .WillOnce(Return(CL_SUCCESS))
      .WillOnce(FailWith(CL_INVALID_PLATFORM));
  EXPECT_CALL(api, clUnloadCompiler())
      .WillOnce(Return(CL_SUCCESS))
      .WillOnce(FailWith(CL_INVALID_OPERATION));
  platform.UnloadCompiler();
  UnloadCompiler(table);
  EXPECT_EQ(CodeOf([&] { platform.UnloadCompiler(); }), "CL_INVALID_PLATFORM");
  EXPECT_EQ(CodeOf([&] { UnloadCompiler(table); }), "CL_INVALID_OPERATION");
}

using MockDevice = MockTest;

TEST_F(MockDevice, PartitionsInEachWayAndReleasesTheParts) {
  auto* const part = NewHandle<cl_device_id>();
  const auto expect = [&](std::vector<cl_device_partition_property> properties) {
    EXPECT_CALL(api, clCreateSubDevices(device.get(), PointsAt(std::move(properties)), _, _, _))
        .Times(2)
        .WillRepeatedly(ReturnList({part}));
    EXPECT_CALL(api, clReleaseDevice(part)).RetiresOnSaturation();
  };
  expect({CL_DEVICE_PARTITION_EQUALLY, 4, 0});
  EXPECT_EQ(device.PartitionEqually(4).at(0).get(), part);
  expect({CL_DEVICE_PARTITION_BY_COUNTS, 3, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0});
  EXPECT_EQ(device.PartitionByCounts({3, 1}).size(), 1U);
  expect({CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA, 0});
  EXPECT_EQ(device.PartitionByAffinity(CL_DEVICE_AFFINITY_DOMAIN_NUMA).size(), 1U);

  EXPECT_CALL(api, clCreateSubDevices).WillOnce(FailWith(CL_DEVICE_PARTITION_FAILED));
  EXPECT_EQ(CodeOf([&] { device.PartitionEqually(9); }), "CL_DEVICE_PARTITION_FAILED");
  EXPECT_EQ(CodeOf([&] { device.PartitionByCounts({1, 0}); }), "CL_INVALID_DEVICE_PARTITION_COUNT");
}

using MockExtension = MockTest;

TEST_F(MockExtension, AnAbsentOneIsNamedAndNeverCalled) {
  Answer(CL_DEVICE_EXTENSIONS, "cl_ext_device_fission2 xcl_ext_migrate_memobject cl_khr_gl");
  EXPECT_CALL(api, clGetDeviceIDs).WillRepeatedly(ReturnList({device.get()}));
  using Missing = MissingExtensionError;
  EXPECT_EQ(Caught<Missing>([&] { device.PartitionExt({}); }).extension(), "cl_ext_device_fission");
  EXPECT_EQ(Caught<Missing>([&] { queue.MigrateExt({}); }).extension(), "cl_ext_migrate_memobject");
  EXPECT_STREQ(Caught<Missing>([&] { platform.GlDevices({}); }).what(),
               "clGetGLContextInfoKHR failed with CL_INVALID_OPERATION: the extension "
               "cl_khr_gl_sharing is not available");
}

TEST_F(MockExtension, FissionCountsItsDevicesThroughItsOwnCalls) {
  Answer(CL_DEVICE_EXTENSIONS, "cl_khr_fp64  cl_ext_device_fission ");
  auto* const part = NewHandle<cl_device_id>();
  const auto list = ReturnList({part});
  const auto properties =
      PointsAt<cl_device_partition_property_ext>({CL_DEVICE_PARTITION_EQUALLY_EXT, 2, 0});
  EXPECT_CALL(api, clCreateSubDevicesEXT(device.get(), properties, _, _, _))
      .WillOnce(list)
      .WillOnce(list)
      .WillOnce(FailWith(CL_DEVICE_PARTITION_FAILED_EXT));
  EXPECT_CALL(api, clRetainDeviceEXT(part));
  EXPECT_CALL(api, clReleaseDeviceEXT(part)).Times(2);
  const auto partition = [&] { return device.PartitionExt({CL_DEVICE_PARTITION_EQUALLY_EXT, 2}); };
  const Device copy = partition().at(0);
  EXPECT_EQ(copy.get(), part);
  EXPECT_EQ(CodeOf(partition), "CL_DEVICE_PARTITION_FAILED_EXT");
}

TEST_F(MockExtension, MigratesWhenOnlyThePlatformAdvertisesIt) {
  Answer(CL_PLATFORM_EXTENSIONS, "cl_ext_migrate_memobject");
  const auto memory = New<Memory>();
  Pin(
      EXPECT_CALL(api, clEnqueueMigrateMemObjectEXT(queue.get(), 1, testing::Pointee(memory.get()),
                                                    CL_MIGRATE_MEM_OBJECT_HOST_EXT, _, _, _))
          .With(WaitsFor(gate.get())),
      [&] { queue.MigrateExt({memory}, CL_MIGRATE_MEM_OBJECT_HOST_EXT, sync); },
      "clEnqueueMigrateMemObjectEXT", "1 memory object");
}

TEST_F(MockExtension, AsksAboutAGlContextOnItsOwnPlatform) {
  Answer(CL_PLATFORM_EXTENSIONS, "cl_khr_gl_sharing");
  const auto properties = PointsAt<cl_context_properties>(
      {CL_GL_CONTEXT_KHR, 7, CL_CONTEXT_PLATFORM, AsProperty(platform.get()), 0});
  EXPECT_CALL(api, clGetGLContextInfoKHR(properties, CL_DEVICES_FOR_GL_CONTEXT_KHR, _, _, _))
      .WillRepeatedly(ReturnInfo<cl_device_id>(device.get()));
  EXPECT_CALL(api, clGetGLContextInfoKHR(properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, _, _, _))
      .WillOnce(ReturnInfoArray<cl_device_id>({}))
      .WillOnce(FailWith(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR));
  const auto current = [&] { return platform.CurrentGlDevice({CL_GL_CONTEXT_KHR, 7}); };
  EXPECT_TRUE(platform.GlDevices({CL_GL_CONTEXT_KHR, 7}) == std::vector{device});
  EXPECT_FALSE(current().has_value());
  EXPECT_EQ(CodeOf(current), "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR");
  EXPECT_THAT(ErrorOf([&] { platform.GlDevices({CL_GL_CONTEXT_KHR, 7, 0}); }),
              HasSubstr("without a terminator"));
}

using MockContext = MockTest;

TEST_F(MockContext, NamesItsPlatform) {
  const auto properties =
      PointsAt<cl_context_properties>({CL_CONTEXT_PLATFORM, AsProperty(platform.get()), 0});
  EXPECT_CALL(api,
              clCreateContext(properties, 1, testing::Pointee(device.get()), nullptr, nullptr, _))
      .WillOnce(ReturnNewHandle())
      .WillOnce(FailWith(CL_DEVICE_NOT_AVAILABLE));
  EXPECT_TRUE(Context(device).Devices() == std::vector{device});
  EXPECT_EQ(ErrorOf([&] { const Context made(device); }),
            "clCreateContext failed with CL_DEVICE_NOT_AVAILABLE: 1 device");
  EXPECT_EQ(CodeOf([&] { const Context made(device, {.properties = {1}}); }),
            "CL_INVALID_PROPERTY");
  EXPECT_EQ(CodeOf([&] { const Context made(std::vector<Device>{}); }), "CL_INVALID_VALUE");
}

TEST_F(MockContext, ItsErrorCallbackThrowsIntoNoDriverAndEndsWithIt) {
  raw::ContextCallback notify = nullptr;
  void* user_data = nullptr;
  EXPECT_CALL(api, clCreateContext)
      .WillOnce(testing::DoAll(testing::SaveArg<3>(&notify), testing::SaveArg<4>(&user_data),
                               ReturnNewHandle()));
  std::string messages;
  const auto on_error = [&](std::string_view message) {
    messages += message;
    throw std::runtime_error("from the callback");
  };
  Context reporting(device, {.on_error = on_error});
  notify("early", nullptr, 0, user_data);
  reporting = {};
  notify("late", nullptr, 0, user_data);
  EXPECT_EQ(messages, "early");
}

using MockQueue = MockTest;

TEST_F(MockQueue, IsCreatedInEitherForm) {
  EXPECT_CALL(api, clCreateCommandQueue(context.get(), device.get(), CL_QUEUE_PROFILING_ENABLE, _))
      .WillOnce(ReturnNewHandle())
      .WillOnce(FailWith(CL_INVALID_QUEUE_PROPERTIES));
  EXPECT_CALL(api, clCreateCommandQueueWithProperties(
                       context.get(), device.get(),
                       PointsAt<cl_queue_properties>({CL_QUEUE_PROPERTIES, 1, 0}), _))
      .WillOnce(ReturnNewHandle())
      .WillOnce(FailWith(CL_INVALID_QUEUE_PROPERTIES));
  const auto old_form = [&] { return Queue(context, device, CL_QUEUE_PROFILING_ENABLE); };
  const auto new_form = [&] {
    return Queue::WithProperties(context, device, {CL_QUEUE_PROPERTIES, 1});
  };
  EXPECT_TRUE(old_form() && new_form());
  EXPECT_EQ(CodeOf(old_form), "CL_INVALID_QUEUE_PROPERTIES");
  EXPECT_EQ(CodeOf(new_form), "CL_INVALID_QUEUE_PROPERTIES");
  Answer(CL_PLATFORM_VERSION, "OpenCL 1.2 old");
  EXPECT_THAT(ErrorOf(new_form),
              HasSubstr(R"(it needs OpenCL 2.0, and the platform is "OpenCL 1.2 old")"));
}

TEST_F(MockQueue, SetsAPropertyOrSaysWhatToDoInstead) {
  EXPECT_CALL(api, clSetCommandQueueProperty(queue.get(), CL_QUEUE_PROFILING_ENABLE, CL_TRUE, _))
      .WillOnce(testing::DoAll(testing::SetArgPointee<3>(1), Return(CL_SUCCESS)))
      .WillOnce(FailWith(CL_INVALID_OPERATION));
  const auto set = [&] { return queue.SetProperty(CL_QUEUE_PROFILING_ENABLE, true); };
  EXPECT_EQ(set(), 1U);
  EXPECT_THAT(ErrorOf(set), HasSubstr("create one with the properties instead"));
}

TEST_F(MockQueue, FlushesAndFinishes) {
  EXPECT_CALL(api, clFlush(queue.get()))
      .WillOnce(Return(CL_SUCCESS))
      .WillOnce(FailWith(CL_OUT_OF_RESOURCES));
  EXPECT_CALL(api, clFinish(queue.get()))
      .WillOnce(Return(CL_SUCCESS))
      .WillOnce(FailWith(CL_OUT_OF_RESOURCES));
  queue.Flush();
  queue.Finish();
  EXPECT_EQ(ErrorOf([&] { queue.Flush(); }), "clFlush failed with CL_OUT_OF_RESOURCES: the queue");
  EXPECT_EQ(ErrorOf([&] { queue.Finish(); }),
            "clFinish failed with CL_OUT_OF_RESOURCES: the queue");
}

TEST_F(MockQueue, EnqueuesMarkersAndBarriers) {
  Pin(
      EXPECT_CALL(api, clEnqueueMarkerWithWaitList(queue.get(), _, _, _))
          .With(WaitsFor(gate.get())),
      [&] { queue.Marker(sync); }, "clEnqueueMarkerWithWaitList", "a marker");
  Pin(
      EXPECT_CALL(api, clEnqueueBarrierWithWaitList(queue.get(), _, _, _))
          .With(WaitsFor(gate.get())),
      [&] { queue.Barrier(sync); }, "clEnqueueBarrierWithWaitList", "a barrier");
}

TEST_F(MockQueue, AWaitListMayBeEmptyLongOrHoldTheOutputEvent) {
  std::vector<cl_event> many(20);
  std::ranges::generate(many, NewHandle<cl_event>);
  const InSequence in_order;
  EXPECT_CALL(api, clEnqueueBarrierWithWaitList(queue.get(), 0, nullptr, nullptr));
  EXPECT_CALL(api, clEnqueueBarrierWithWaitList).With(HasWaitList(testing::Eq(many)));
  EXPECT_CALL(api, clEnqueueBarrierWithWaitList)
      .With(WaitsFor(gate.get()))
      .WillOnce(ReturnEvent(raw_done));
  EXPECT_CALL(api, clReleaseEvent(gate.get()));
  EXPECT_CALL(api, clReleaseEvent(raw_done));
  queue.Barrier();
  queue.Barrier({.after = many});
  queue.Barrier({.after = {gate}, .event = &gate});
}

using MockEvent = MockTest;

TEST_F(MockEvent, AFailedWaitNamesTheEventAndItsStatus) {
  const std::vector<Event> events = {New<Event>(), gate};
  EXPECT_CALL(api, clWaitForEvents)
      .With(WaitsFor(events[0].get(), gate.get()))
      .WillOnce(Return(CL_SUCCESS))
      .WillOnce(FailWith(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
  Answer<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS, CL_COMPLETE);
  EXPECT_CALL(api, clGetEventInfo(gate.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, _, _, _))
      .WillOnce(ReturnInfo<cl_int>(CL_OUT_OF_RESOURCES));
  WaitAll({});
  WaitAll(events);
  EXPECT_THAT(ErrorOf([&] { WaitAll(events); }),
              HasSubstr(": event 1 ended with CL_OUT_OF_RESOURCES"));
}

TEST_F(MockEvent, Profiles) {
  Answer<cl_ulong>(CL_PROFILING_COMMAND_START, 100);
  Answer<cl_ulong>(CL_PROFILING_COMMAND_END, 350);
  EXPECT_EQ(gate.Duration().count(), 250);
  EXPECT_CALL(api, clGetEventProfilingInfo).WillOnce(FailWith(CL_PROFILING_INFO_NOT_AVAILABLE));
  EXPECT_EQ(ErrorOf([&] { gate.Duration(); }),
            "clGetEventProfilingInfo failed with CL_PROFILING_INFO_NOT_AVAILABLE: "
            "CL_PROFILING_COMMAND_START");
}

TEST_F(MockEvent, ACallbackGetsTheStatusAndItsExceptionGoesToTheFuture) {
  EXPECT_CALL(api, clSetEventCallback(gate.get(), CL_RUNNING, _, _)).WillOnce(RunCallback());
  EXPECT_CALL(api, clSetEventCallback(gate.get(), CL_COMPLETE, _, _))
      .WillOnce(RunCallback(CL_OUT_OF_RESOURCES));
  std::vector<cl_int> statuses;
  gate.OnStatus(CL_RUNNING, [&](cl_int status) { statuses.push_back(status); }).get();
  std::future<void> thrown = gate.OnComplete([&](cl_int status) {
    statuses.push_back(status);
    throw std::range_error("from the callback");
  });
  EXPECT_THROW(thrown.get(), std::range_error);
  EXPECT_THAT(statuses, ElementsAre(CL_RUNNING, CL_OUT_OF_RESOURCES));
}

TEST_F(MockEvent, ACallbackIsDestroyedOnceItHasRunOrBeenRefused) {
  EXPECT_CALL(api, clSetEventCallback).WillOnce(RunCallback()).WillOnce(FailWith(CL_INVALID_VALUE));
  const auto captured = std::make_shared<int>();
  const auto add = [&] { return gate.OnComplete([captured](cl_int) {}); };
  const std::future<void> kept = add();
  EXPECT_EQ(CodeOf(add), "CL_INVALID_VALUE");
  EXPECT_TRUE(kept.valid());
  EXPECT_EQ(captured.use_count(), 1);
}

TEST_F(MockEvent, AUserEventCompletesOrFails) {
  EXPECT_CALL(api, clCreateUserEvent(context.get(), _))
      .WillOnce(ReturnHandle(raw_done))
      .WillOnce(FailWith(CL_INVALID_CONTEXT));
  EXPECT_CALL(api, clSetUserEventStatus(raw_done, CL_COMPLETE));
  EXPECT_CALL(api, clSetUserEventStatus(raw_done, -1234)).WillOnce(FailWith(CL_INVALID_OPERATION));
  const UserEvent event(context);
  event.Complete();
  EXPECT_EQ(
      ErrorOf([&] { event.Fail(-1234); }),
      "clSetUserEventStatus failed with CL_INVALID_OPERATION: setting a user event to error -1234");
  EXPECT_THAT(ErrorOf([&] { event.Fail(CL_COMPLETE); }), HasSubstr("needs a negative code, not 0"));
  EXPECT_EQ(CodeOf([&] { const UserEvent refused(context); }), "CL_INVALID_CONTEXT");
}

}  // namespace
}  // namespace clrig::test
