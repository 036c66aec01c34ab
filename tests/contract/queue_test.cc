// Contexts and queues, the order of commands, and the features that both backends lack.

#include "clrig/tests/contract/host.h"

namespace clrig::contract {
namespace {

constexpr cl_command_queue_properties kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

class Contexts : public ContractTest {
 protected:
  cl_context Create(const std::vector<cl_context_properties>& properties) {
    return cl->clCreateContext(properties.data(), 1, &device, nullptr, nullptr, &error);
  }
  cl_context FromType(cl_device_type type, void* user_data = nullptr) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, Platform(), 0};
    return cl->clCreateContextFromType(properties, type, nullptr, user_data, &error);
  }
  cl_context_properties Platform() { return reinterpret_cast<cl_context_properties>(platform); }
};
CLRIG_INSTANTIATE_ON_BACKENDS(Contexts);

TEST_P(Contexts, ReportHowTheyWereMade) {
  ExpectInfo<cl_uint>(context, CL_CONTEXT_NUM_DEVICES, 1);
  ExpectList(context, CL_CONTEXT_DEVICES, {device});
  ExpectList<cl_context_properties>(context, CL_CONTEXT_PROPERTIES, {});
  ExpectList<cl_context_properties>(
      Own(Create({CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, CL_CONTEXT_PLATFORM, Platform(), 0})),
      CL_CONTEXT_PROPERTIES,
      {CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, CL_CONTEXT_PLATFORM, Platform(), 0});
  ExpectList(Own(FromType(CL_DEVICE_TYPE_ALL)), CL_CONTEXT_DEVICES, {device});
  ExpectList(Own(FromType(CL_DEVICE_TYPE_DEFAULT)), CL_CONTEXT_DEVICES, {device});
  Expect(CL_INVALID_VALUE, cl->clGetContextInfo(context, kUnknown, 0, nullptr, nullptr));
}

TEST_P(Contexts, IgnoreDuplicateDevices) {
  devices = {device, device};
  ExpectList(NewContext(), CL_CONTEXT_DEVICES, {device});
}

TEST_P(Contexts, RefuseBadArguments) {
  Expect(CL_INVALID_PROPERTY, Create({kUnknown, 0, 0}));
  Expect(OrPocl(CL_INVALID_PROPERTY, CL_SUCCESS), Create({CL_CONTEXT_INTEROP_USER_SYNC, 7, 0}));
  Expect(CL_INVALID_PROPERTY,
         Create({CL_CONTEXT_PLATFORM, Platform(), CL_CONTEXT_PLATFORM, Platform(), 0}));
  Expect(CL_INVALID_PLATFORM, Create({CL_CONTEXT_PLATFORM, 0, 0}));
  Expect(CL_INVALID_VALUE, cl->clCreateContext(nullptr, 0, &device, nullptr, nullptr, &error));
  Expect(CL_INVALID_VALUE, cl->clCreateContext(nullptr, 1, nullptr, nullptr, nullptr, &error));
  Expect(CL_INVALID_VALUE, cl->clCreateContext(nullptr, 1, &device, nullptr, this, &error));
  Expect(CL_INVALID_VALUE, FromType(CL_DEVICE_TYPE_ALL, this));
  if (UnlessPocl("returns a context along with the error")) {
    Expect(CL_INVALID_DEVICE_TYPE, FromType(kUnknown));
    Expect(CL_DEVICE_NOT_FOUND, FromType(CL_DEVICE_TYPE_CUSTOM));
  }
  EXPECT_EQ(cl->clCreateContext(nullptr, 0, nullptr, nullptr, nullptr, nullptr), nullptr);
}

template <cl_int kEntry>
void CL_CALLBACK Note(cl_context /*context*/, void* log) {
  static_cast<Log*>(log)->Add(kEntry);
}

TEST_P(Contexts, CallDestructorsInReverseOnceTheirObjectsHaveGone) {
  Log log;
  context = NewContext();
  Ok(cl->clRetainContext(context));
  ExpectInfo<cl_uint>(context, CL_CONTEXT_REFERENCE_COUNT, 2);
  Ok(cl->clReleaseContext(context));
  ExpectInfo<cl_uint>(context, CL_CONTEXT_REFERENCE_COUNT, 1);
  Ok(cl->clSetContextDestructorCallback(context, Note<1>, &log));
  Ok(cl->clSetContextDestructorCallback(context, Note<2>, &log));
  Expect(CL_INVALID_VALUE, cl->clSetContextDestructorCallback(context, nullptr, nullptr));

  queue = NewQueue();
  cl_mem buffer = BufferOf({1, 2});
  Release(context);
  EXPECT_EQ(Read(buffer), (Bytes{1, 2}));
  ExpectList(Info<cl_context>(buffer, CL_MEM_CONTEXT), CL_CONTEXT_DEVICES, {device});
  Release(queue);
  EXPECT_EQ(log.Now(), Ints{});
  Release(buffer);
  EXPECT_EQ(log.Await(2), (Ints{2, 1}));
}

class Queues : public ContractTest {
 protected:
  cl_command_queue Create(const std::vector<cl_queue_properties>& properties) {
    return cl->clCreateCommandQueueWithProperties(context, device, properties.data(), &error);
  }

  // Sets the bytes from `offset` on.
  cl_event Fill(cl_mem buffer, uint8_t value, size_t offset, cl_event after = nullptr) {
    cl_event& event = EventSlot();
    Ok(cl->clEnqueueFillBuffer(queue, buffer, &value, 1, offset,
                               Info<size_t>(buffer, CL_MEM_SIZE) - offset, after == nullptr ? 0 : 1,
                               after == nullptr ? nullptr : &after, &event));
    return event;
  }

  // The command must not end until the gate has opened.
  void ExpectHeldBy(cl_event gate, cl_event command) {
    Ok(cl->clFlush(queue));
    for (int polls = 0; polls < 100; ++polls)
      ASSERT_GT(Info<cl_int>(command, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_RUNNING);
    Ok(cl->clSetUserEventStatus(gate, CL_COMPLETE));
    Ok(cl->clWaitForEvents(1, &command));
  }
};
CLRIG_INSTANTIATE_ON_BACKENDS(Queues);

TEST_P(Queues, ReportHowTheyWereMade) {
  ExpectInfo(queue, CL_QUEUE_CONTEXT, context);
  ExpectInfo(queue, CL_QUEUE_DEVICE, device);
  ExpectInfo<cl_bitfield>(queue, CL_QUEUE_PROPERTIES, 0);
  ExpectList<cl_queue_properties>(queue, CL_QUEUE_PROPERTIES_ARRAY, {});
  ExpectList<cl_queue_properties>(Own(Create({})), CL_QUEUE_PROPERTIES_ARRAY, {});
  ExpectList<cl_queue_properties>(Own(Create({0})), CL_QUEUE_PROPERTIES_ARRAY, {0});
  cl_command_queue profiled = Own(Create({CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}));
  ExpectInfo<cl_bitfield>(profiled, CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE);
  ExpectList<cl_queue_properties>(profiled, CL_QUEUE_PROPERTIES_ARRAY,
                                  {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0});
  Ok(cl->clRetainCommandQueue(queue));
  ExpectInfo<cl_uint>(queue, CL_QUEUE_REFERENCE_COUNT, 2);
  Ok(cl->clReleaseCommandQueue(queue));
  ExpectInfo<cl_uint>(queue, CL_QUEUE_REFERENCE_COUNT, 1);
  Expect(CL_INVALID_VALUE, cl->clGetCommandQueueInfo(queue, kUnknown, 0, nullptr, nullptr));
}

TEST_P(Queues, RefuseBadProperties) {
  Expect(CL_INVALID_VALUE, cl->clCreateCommandQueue(context, device, kUnknown, &error));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS),
         cl->clCreateCommandQueue(context, device, CL_QUEUE_ON_DEVICE, &error));
  Expect(CL_INVALID_VALUE, Create({kUnknown, 0, 0}));
  Expect(CL_INVALID_VALUE, Create({CL_QUEUE_PROPERTIES, kUnknown, 0}));
  Expect(CL_INVALID_VALUE, Create({CL_QUEUE_PROPERTIES, 0, CL_QUEUE_PROPERTIES, 0, 0}));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS), Create({CL_QUEUE_SIZE, 1024, 0}));
  if (UnlessPocl("exits when asked for a device queue")) {
    Expect(CL_INVALID_VALUE, Create({CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0}));
    Expect(CL_INVALID_VALUE, Create({CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE_DEFAULT, 0}));
  }
}

TEST_P(Queues, ChangeTheirPropertiesOrSayThatTheyCannot) {
  cl_command_queue_properties old = kUnknown;
  const cl_int code =
      cl->clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, &old);
  NEEDS(code != CL_INVALID_OPERATION);
  Ok(code);
  EXPECT_EQ(old, 0U);
  cl_event fill = Fill(NewBuffer(4), 1, 0);
  Ok(cl->clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, CL_FALSE, &old));
  EXPECT_EQ(old, cl_bitfield{CL_QUEUE_PROFILING_ENABLE});
  ExpectInfo<cl_bitfield>(queue, CL_QUEUE_PROPERTIES, 0);
  Ok(cl->clFinish(queue));
  Ok(Ask(fill, CL_PROFILING_COMMAND_END));
  Expect(CL_INVALID_VALUE, cl->clSetCommandQueueProperty(queue, kUnknown, CL_TRUE, nullptr));
  Expect(HasOutOfOrderQueues() ? CL_SUCCESS : CL_INVALID_QUEUE_PROPERTIES,
         cl->clSetCommandQueueProperty(queue, kOutOfOrder, CL_TRUE, nullptr));
}

TEST_P(Queues, RunInOrder) {
  cl_mem buffer = NewBuffer(3);
  cl_event gate = NewUserEvent();
  Fill(buffer, 1, 0, gate);
  Fill(buffer, 2, 1);
  ExpectHeldBy(gate, Fill(buffer, 3, 2));
  EXPECT_EQ(Read(buffer), (Bytes{1, 2, 3}));
}

TEST_P(Queues, WaitForEventsOfOtherQueues) {
  cl_mem buffer = NewBuffer(2);
  cl_event gate = NewUserEvent();
  cl_event first = Fill(buffer, 1, 0, gate);
  Ok(cl->clFlush(queue));
  queue = NewQueue();
  ExpectHeldBy(gate, Fill(buffer, 2, 1, first));
  EXPECT_EQ(Read(buffer), (Bytes{1, 2}));
}

TEST_P(Queues, FinishTheirCommandsAfterRelease) {
  cl_mem buffer = NewBuffer(2);
  cl_event fill = Fill(buffer, 7, 0);
  Release(queue);
  Ok(cl->clWaitForEvents(1, &fill));
  queue = NewQueue();
  EXPECT_EQ(Read(buffer), (Bytes{7, 7}));
}

TEST_P(Queues, FinishEveryCommandThatIsOutOfOrder) {
  NEEDS(HasOutOfOrderQueues());
  queue = NewQueue(kOutOfOrder);
  const auto fills = {Fill(NewBuffer(4), 1, 0), Fill(NewBuffer(4), 2, 0), Fill(NewBuffer(4), 3, 0)};
  Ok(cl->clFinish(queue));
  for (cl_event fill : fills)
    ExpectInfo<cl_int>(fill, CL_EVENT_COMMAND_EXECUTION_STATUS, CL_COMPLETE);
}

TEST_P(Queues, HoldMarkersForEarlierCommandsOrTheirWaitList) {
  NEEDS(HasOutOfOrderQueues());
  queue = NewQueue(kOutOfOrder);
  cl_event& marker = EventSlot();
  cl_event gate = NewUserEvent();
  Fill(NewBuffer(4), 1, 0, gate);
  Ok(cl->clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker));
  ExpectHeldBy(gate, marker);

  cl_event& old_marker = EventSlot();
  gate = NewUserEvent();
  Fill(NewBuffer(4), 1, 0, gate);
  Ok(cl->clEnqueueMarker(queue, &old_marker));
  ExpectHeldBy(gate, old_marker);
  Expect(CL_INVALID_VALUE, cl->clEnqueueMarker(queue, nullptr));

  cl_event& listed = EventSlot();
  gate = NewUserEvent();
  Ok(cl->clEnqueueMarkerWithWaitList(queue, 1, &gate, &listed));
  ExpectHeldBy(gate, listed);
}

TEST_P(Queues, HoldLaterCommandsBehindBarriers) {
  NEEDS(HasOutOfOrderQueues());
  queue = NewQueue(kOutOfOrder);
  cl_mem buffer = NewBuffer(3);
  cl_event gate = NewUserEvent();
  Fill(buffer, 1, 0, gate);
  Ok(cl->clEnqueueBarrierWithWaitList(queue, NO_EVENTS));
  Fill(buffer, 2, 1);
  Ok(cl->clEnqueueBarrier(queue));
  ExpectHeldBy(gate, Fill(buffer, 3, 2));
  EXPECT_EQ(Read(buffer), (Bytes{1, 2, 3}));

  gate = NewUserEvent();
  Ok(cl->clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr));
  ExpectHeldBy(gate, Fill(buffer, 4, 0));
}

TEST_P(Queues, HoldLaterCommandsBehindAnEnqueuedWait) {
  if (!UnlessPocl("aborts in clEnqueueWaitForEvents")) return;
  if (HasOutOfOrderQueues()) queue = NewQueue(kOutOfOrder);
  cl_event gate = NewUserEvent();
  Expect(CL_INVALID_VALUE, cl->clEnqueueWaitForEvents(queue, 0, &gate));
  Expect(CL_INVALID_VALUE, cl->clEnqueueWaitForEvents(queue, 1, nullptr));
  Ok(cl->clEnqueueWaitForEvents(queue, 1, &gate));
  ExpectHeldBy(gate, Fill(NewBuffer(4), 1, 0));
}

// As in the specification's appendix on backwards compatibility.
using AbsentFeatures = ContractTest;
CLRIG_INSTANTIATE_ON_BACKENDS(AbsentFeatures);

TEST_P(AbsentFeatures, Pipes) {
  for (const cl_uint query :
       {CL_DEVICE_PIPE_SUPPORT, CL_DEVICE_MAX_PIPE_ARGS, CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS,
        CL_DEVICE_PIPE_MAX_PACKET_SIZE})
    ExpectInfo<cl_uint>(device, query, 0);
  Expect(CL_INVALID_OPERATION, cl->clCreatePipe(context, 0, 4, 4, nullptr, &error));
  size_t size = 0;
  Expect(CL_INVALID_MEM_OBJECT,
         cl->clGetPipeInfo(NewBuffer(4), CL_PIPE_PACKET_SIZE, 0, nullptr, &size));
}

TEST_P(AbsentFeatures, DeviceQueues) {
  if (UnlessPocl("answers in 4 bytes"))
    ExpectInfo<cl_bitfield>(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 0);
  ExpectInfo<cl_bitfield>(device, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, 0);
  for (const cl_uint query :
       {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE,
        CL_DEVICE_MAX_ON_DEVICE_QUEUES, CL_DEVICE_MAX_ON_DEVICE_EVENTS})
    ExpectInfo<cl_uint>(device, query, 0);
  const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | kOutOfOrder,
                                           0};
  if (UnlessPocl("exits when asked for a device queue"))
    Expect(CL_INVALID_QUEUE_PROPERTIES,
           cl->clCreateCommandQueueWithProperties(context, device, on_device, &error));
  Expect(CL_INVALID_COMMAND_QUEUE, Ask(queue, CL_QUEUE_SIZE));
  ExpectInfo<cl_command_queue>(queue, CL_QUEUE_DEVICE_DEFAULT, nullptr);
  Expect(CL_INVALID_OPERATION, cl->clSetDefaultDeviceCommandQueue(context, device, queue));
}

TEST_P(AbsentFeatures, IntermediateLanguagesAndProgramDestructors) {
  EXPECT_EQ(Text(device, CL_DEVICE_IL_VERSION), "");
  ExpectList<cl_name_version>(device, CL_DEVICE_ILS_WITH_VERSION, {});
  const cl_uint spirv[] = {0x07230203, 0x10000, 0, 1, 0};
  Expect(OrPocl(CL_INVALID_OPERATION, CL_INVALID_VALUE),
         cl->clCreateProgramWithIL(context, spirv, sizeof(spirv), &error));
  cl_program program = Build(kScaleSource);
  ExpectList<char>(program, CL_PROGRAM_IL, {});
  Expect(OrPocl(CL_INVALID_OPERATION, CL_INVALID_PROGRAM),
         cl->clSetProgramSpecializationConstant(program, 0, 4, spirv));
  ExpectInfo<cl_bool>(program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, CL_FALSE);
  ExpectInfo<cl_bool>(program, CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, CL_FALSE);
  Expect(CL_INVALID_OPERATION,
         cl->clSetProgramReleaseCallback(program, [](cl_program, void*) {}, nullptr));
}

TEST_P(AbsentFeatures, SubGroups) {
  ExpectInfo<cl_uint>(device, CL_DEVICE_MAX_NUM_SUB_GROUPS, 0);
  ExpectInfo<cl_bool>(device, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_FALSE);
  EXPECT_FALSE(HasExtension("cl_khr_subgroups"));
  size_t count = 0;
  Expect(CL_INVALID_OPERATION, cl->clGetKernelSubGroupInfo(Scale(nullptr, nullptr, 0), device,
                                                           CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, nullptr,
                                                           sizeof(count), &count, nullptr));
}

TEST_P(AbsentFeatures, UnknownBuiltInKernels) {
  Expect(CL_INVALID_VALUE,
         cl->clCreateProgramWithBuiltInKernels(context, 1, &device, "none", &error));
  Expect(CL_INVALID_VALUE,
         cl->clCreateProgramWithBuiltInKernels(context, 1, &device, nullptr, &error));
  Expect(CL_INVALID_VALUE,
         cl->clCreateProgramWithBuiltInKernels(context, 0, nullptr, "none", &error));
}

TEST_P(AbsentFeatures, GlSharing) {
  EXPECT_FALSE(HasExtension("cl_khr_gl_sharing"));
  const cl_context_properties shared[] = {CL_GL_CONTEXT_KHR, 1, 0};
  Expect(OrPocl(CL_INVALID_PROPERTY, CL_SUCCESS),
         cl->clCreateContext(shared, 1, &device, nullptr, nullptr, &error));
}

}  // namespace
}  // namespace clrig::contract
