// Platforms, devices, queries, queues and events on a working device. Needs no OpenCL C.

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "clrig/tests/runtime/device/fixture.h"

namespace clrig::test {
namespace {

using Platforms = DeviceTest;

TEST_F(Platforms, ListTheirDevicesAnewOnEveryCall) {
  const Platform platform = device.GetPlatform();
  EXPECT_EQ(std::ranges::count(Platform::All(api), platform), 1);
  EXPECT_EQ(std::ranges::count(platform.AvailableDevices(), device), 1);
  EXPECT_EQ(std::ranges::count(platform.Devices(device.Info<CL_DEVICE_TYPE>()), device), 1);
  EXPECT_TRUE(platform.Devices(CL_DEVICE_TYPE_CUSTOM).empty());
  CLRIG_EXPECT_CONTAINS(ErrorOf([&] { FindDevices(api, {"no such vendor"}); }),
                        platform.Info<CL_PLATFORM_NAME>());
}

using WaitLists = DeviceTest;

TEST_F(WaitLists, RefuseAnEmptyEventWhateverTheDriverWouldDo) {
  CLRIG_EXPECT_CONTAINS(ErrorOf([&] { queue.Marker({.after = {Event()}}); }),
                        "the event in a wait list is empty");
}

using Queries = DeviceTest;

// A result type of the wrong size would be refused, or be filled only in part.
template <class T>
void ExpectFits(const char* name, cl_int code, size_t size) {
  if (code == CL_INVALID_VALUE) return;  // from a later version, or an absent extension
  ASSERT_EQ(code, CL_SUCCESS) << name;
  if constexpr (requires(T list) { list.resize(0); }) {
    EXPECT_EQ(size % sizeof(typename T::value_type), 0U) << name;
  } else {
    EXPECT_EQ(size, sizeof(T)) << name;
  }
}

TEST_F(Queries, HaveTheSizesThatTheDriverGives) {
  const Buffer<cl_int> buffer(context, 4);
  const UserEvent event(context);
  event.Complete();
  int answered = 0;
  const auto check = [&](auto get_info, auto* object, cl_uint parameter, const char* name,
                         auto* fits) {
    if (parameter == CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) return;  // POCL gives half a bitfield
    size_t size = 0;
    const cl_int code = (api.*get_info)(object, parameter, 0, nullptr, &size);
    answered += code == CL_SUCCESS ? 1 : 0;
    fits(name, code, size);
  };
#define CLRIG_PLATFORM(name, T) \
  check(&Api::clGetPlatformInfo, device.GetPlatform().get(), name, #name, &ExpectFits<T>);
#define CLRIG_DEVICE(name, T) \
  check(&Api::clGetDeviceInfo, device.get(), name, #name, &ExpectFits<T>);
#define CLRIG_CONTEXT(name, T) \
  check(&Api::clGetContextInfo, context.get(), name, #name, &ExpectFits<T>);
#define CLRIG_MEMORY(name, T) \
  check(&Api::clGetMemObjectInfo, buffer.get(), name, #name, &ExpectFits<T>);
#define CLRIG_EVENT(name, T) check(&Api::clGetEventInfo, event.get(), name, #name, &ExpectFits<T>);
  CLRIG_PLATFORM_PARAMETERS(CLRIG_PLATFORM)
  CLRIG_DEVICE_PARAMETERS(CLRIG_DEVICE)
  CLRIG_CONTEXT_PARAMETERS(CLRIG_CONTEXT)
  CLRIG_MEMORY_PARAMETERS(CLRIG_MEMORY)
  CLRIG_EVENT_PARAMETERS(CLRIG_EVENT)
  EXPECT_GT(answered, 90);
}

TEST_F(Queries, GiveScalarsStringsAndArrays) {
  EXPECT_EQ(device.Info<CL_DEVICE_MAX_WORK_ITEM_SIZES>().size(),
            device.Info<CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS>());
  const std::string version = device.Info<CL_DEVICE_VERSION>();
  EXPECT_TRUE(version.starts_with("OpenCL "));
  EXPECT_NE(version.back(), '\0');
  EXPECT_TRUE(context.Devices() == std::vector{device});
  EXPECT_EQ(queue.Info<CL_QUEUE_CONTEXT>(), context.get());
  EXPECT_EQ(CodeOf([&] { device.InfoAs<cl_uint>(0); }), "CL_INVALID_VALUE");
}

using Devices = DeviceTest;

TEST_F(Devices, ArePartitionedOrRefuseCleanly) {
  const auto ways = device.Info<CL_DEVICE_PARTITION_PROPERTIES>();
  const cl_uint units = device.Info<CL_DEVICE_MAX_COMPUTE_UNITS>();
  EXPECT_THROW(device.PartitionByCounts({units, 1}), Error);
  if (std::ranges::count(ways, CL_DEVICE_PARTITION_EQUALLY) == 0) {
    EXPECT_THROW(device.PartitionEqually(1), Error);
    return;
  }
  const std::vector<Device> parts = device.PartitionEqually(1);
  ASSERT_EQ(parts.size(), units);
  const Device& part = parts.back();
  EXPECT_EQ(part.Info<CL_DEVICE_PARENT_DEVICE>(), device.get());
  EXPECT_EQ(part.Info<CL_DEVICE_MAX_COMPUTE_UNITS>(), 1U);
  const Context own(part);
  EXPECT_EQ(Queue(own, part).Read(Buffer(own, Iota(3))), Iota(3));
}

using Extensions = DeviceTest;

TEST_F(Extensions, FissionWorksOrIsNamedAsMissing) {
  const auto partition = [&] { return device.PartitionExt({CL_DEVICE_PARTITION_EQUALLY_EXT, 1}); };
  if (device.HasExtension("cl_ext_device_fission")) {
    const Device part = partition().at(0);
    EXPECT_EQ(part.Info<CL_DEVICE_MAX_COMPUTE_UNITS>(), 1U);
  } else {
    EXPECT_EQ(Caught<MissingExtensionError>(partition).extension(), "cl_ext_device_fission");
  }
}

TEST_F(Extensions, MigrationWorksOrIsNamedAsMissing) {
  const Buffer buffer(context, Iota(3));
  const auto migrate = [&] { queue.MigrateExt({buffer}); };
  if (device.HasExtension("cl_ext_migrate_memobject")) {
    migrate();
  } else {
    EXPECT_EQ(Caught<MissingExtensionError>(migrate).extension(), "cl_ext_migrate_memobject");
  }
  EXPECT_EQ(queue.Read(buffer), Iota(3));
}

TEST_F(Extensions, TheGlQueryFindsNoDeviceWithoutAContextOrIsNamedAsMissing) {
  const Platform platform = device.GetPlatform();
  const auto ask = [&] { EXPECT_FALSE(platform.CurrentGlDevice({}).has_value()); };
  if (platform.HasExtension("cl_khr_gl_sharing")) {
    const std::string code = CodeOf(ask);
    EXPECT_TRUE(code == "CL_SUCCESS" || code == "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR") << code;
  } else {
    EXPECT_EQ(Caught<MissingExtensionError>(ask).extension(), "cl_khr_gl_sharing");
  }
}

using Queues = DeviceTest;

TEST_F(Queues, HaveThePropertiesThatTheyWereMadeWith) {
  constexpr cl_command_queue_properties kProfiling = CL_QUEUE_PROFILING_ENABLE;
  EXPECT_EQ(queue.Info<CL_QUEUE_PROPERTIES>(), 0U);
  EXPECT_EQ(Queue(context, device, kProfiling).Info<CL_QUEUE_PROPERTIES>(), kProfiling);
  EXPECT_EQ(Queue::WithProperties(context, device, {CL_QUEUE_PROPERTIES, kProfiling})
                .Info<CL_QUEUE_PROPERTIES>(),
            kProfiling);
}

TEST_F(Queues, SetAPropertyOrRefuseCleanly) {
  const std::string code =
      CodeOf([&] { EXPECT_EQ(queue.SetProperty(CL_QUEUE_PROFILING_ENABLE, true), 0U); });
  if (code == "CL_SUCCESS") {
    EXPECT_NE(queue.Info<CL_QUEUE_PROPERTIES>(), 0U);
  } else {
    EXPECT_EQ(code, "CL_INVALID_OPERATION");
    EXPECT_EQ(queue.Info<CL_QUEUE_PROPERTIES>(), 0U);
  }
}

TEST_F(Queues, GoInAndOutAsRawHandles) {
  cl_command_queue raw = api.clCreateCommandQueue(context.get(), device.get(), 0, nullptr);
  Queue adopted(api, raw, Ownership::kAdopt);
  {
    const Queue retained(api, raw, Ownership::kRetain);
    EXPECT_EQ(retained.Info<CL_QUEUE_REFERENCE_COUNT>(), 2U);
  }
  EXPECT_EQ(adopted.Info<CL_QUEUE_REFERENCE_COUNT>(), 1U);
  EXPECT_EQ(api.clReleaseCommandQueue(adopted.Detach()), CL_SUCCESS);
}

TEST_F(Queues, ABarrierAndAMarkerOrderAnOutOfOrderQueue) {
  const auto out_of_order =
      device.Info<CL_DEVICE_QUEUE_ON_HOST_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  const Queue loose(context, device, out_of_order);
  const Buffer<cl_int> from(context, 2);
  const Buffer to(context, Ints{0, 0});
  const UserEvent gate(context);
  Event copied;
  loose.Fill(from, 7, {.after = {gate}});
  loose.Barrier();
  loose.Copy(from, to);
  loose.Marker({.event = &copied});
  loose.Flush();
  EXPECT_GT(copied.Status(), CL_COMPLETE);
  gate.Complete();
  EXPECT_EQ(queue.Read(to, {.after = {copied}}), (Ints{7, 7}));
  loose.Finish();
}

using Events = DeviceTest;

TEST_F(Events, AreWaitedForAndProfiled) {
  const Queue profiled(context, device, CL_QUEUE_PROFILING_ENABLE);
  const Buffer<cl_int> buffer(context, 4096);
  std::vector<Event> events(2);
  profiled.Fill(buffer, 1, {.event = events.data()});
  queue.Marker({.event = &events[1]});
  WaitAll(events);
  EXPECT_EQ(events[0].Status(), CL_COMPLETE);
  EXPECT_EQ(events[0].Info<CL_EVENT_COMMAND_TYPE>(), cl_command_type{CL_COMMAND_FILL_BUFFER});
  EXPECT_LE(events[0].ProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(),
            events[0].ProfilingInfo<CL_PROFILING_COMMAND_START>());
  EXPECT_GE(events[0].Duration().count(), 0);
  EXPECT_EQ(CodeOf([&] { events[1].Duration(); }), "CL_PROFILING_INFO_NOT_AVAILABLE");
}

TEST_F(Events, ACallbackRunsWhenItsCommandEndsAndMayThrow) {
  const UserEvent gate(context);
  Event reached;
  queue.Marker({.after = {gate}, .event = &reached});
  cl_int status = CL_QUEUED;
  std::future<void> called = reached.OnComplete([&](cl_int given) { status = given; });
  std::future<void> thrown =
      reached.OnComplete([](cl_int) { throw std::range_error("from the callback"); });
  queue.Flush();
  EXPECT_EQ(called.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  gate.Complete();
  reached.Wait();
  called.get();
  EXPECT_EQ(status, CL_COMPLETE);
  EXPECT_THROW(thrown.get(), std::range_error);
}

TEST_F(Events, AFailedUserEventFailsWhatWaitsForIt) {
  // A queue need not work after one of its commands has failed.
  const Queue doomed(context, device);
  const Buffer<cl_int> buffer(context, 4);
  const UserEvent gate(context);
  Event filled;
  doomed.Fill(buffer, 1, {.after = {gate}, .event = &filled});
  gate.Fail(-1234);
  EXPECT_EQ(gate.Status(), -1234);
  EXPECT_EQ(CodeOf([&] { filled.Wait(); }), "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST");
  EXPECT_LT(filled.Status(), 0);
  EXPECT_EQ(CodeOf([&] { gate.Complete(); }), "CL_INVALID_OPERATION");
}

}  // namespace
}  // namespace clrig::test
