// Events, user events, their callbacks, and profiling.

#include <algorithm>
#include <thread>

#include "clrig/tests/contract/host.h"

namespace clrig::contract {
namespace {

constexpr cl_int kFailure = -1234;

void CL_CALLBACK NoteStatus(cl_event /*event*/, cl_int status, void* log) {
  static_cast<Log*>(log)->Add(status);
}

class Events : public ContractTest {
 protected:
  void SetUp() override {
    ContractTest::SetUp();
    if (!IsSkipped() && !HasFatalFailure()) buffer_ = BufferOf({0});
  }

  cl_event Fill(uint8_t value, const std::vector<cl_event>& after = {}) {
    cl_event& event = EventSlot();
    Ok(cl->clEnqueueFillBuffer(queue, buffer_, &value, 1, 0, 1, after.size(), after.data(),
                               &event));
    return event;
  }
  cl_int Status(cl_event event) { return Info<cl_int>(event, CL_EVENT_COMMAND_EXECUTION_STATUS); }

  cl_mem buffer_ = nullptr;
  Log log_;
};
CLRIG_INSTANTIATE_ON_BACKENDS(Events);

TEST_P(Events, ReportWhereTheyComeFrom) {
  cl_event fill = Fill(1);
  ExpectInfo(fill, CL_EVENT_COMMAND_QUEUE, queue);
  ExpectInfo(fill, CL_EVENT_CONTEXT, context);
  Ok(cl->clWaitForEvents(1, &fill));
  EXPECT_EQ(Status(fill), CL_COMPLETE);
  Expect(CL_INVALID_VALUE, cl->clGetEventInfo(fill, kUnknown, 0, nullptr, nullptr));

  cl_event user = NewUserEvent();
  ExpectInfo<cl_command_queue>(user, CL_EVENT_COMMAND_QUEUE, nullptr);
  ExpectInfo(user, CL_EVENT_CONTEXT, context);
  ExpectInfo<cl_command_type>(user, CL_EVENT_COMMAND_TYPE, CL_COMMAND_USER);
  EXPECT_EQ(Status(user), CL_SUBMITTED);
  Ok(cl->clRetainEvent(user));
  ExpectInfo<cl_uint>(user, CL_EVENT_REFERENCE_COUNT, 2);
  Ok(cl->clReleaseEvent(user));
  ExpectInfo<cl_uint>(user, CL_EVENT_REFERENCE_COUNT, 1);
}

TEST_P(Events, CompleteForAHostThatFlushesAndPolls) {
  cl_event fill = Fill(1);
  Ok(cl->clFlush(queue));
  for (cl_int status = CL_QUEUED; status > CL_COMPLETE; std::this_thread::yield()) {
    const cl_int next = Status(fill);
    ASSERT_LE(next, status);
    status = next;
  }
  EXPECT_EQ(Status(fill), CL_COMPLETE);
}

TEST_P(Events, AreWaitedForInOneContext) {
  cl_event first = Fill(1);
  Ok(cl->clFlush(queue));
  queue = NewQueue();
  cl_event both[] = {Fill(2, {first, first}), first};
  Ok(cl->clWaitForEvents(2, both));
  EXPECT_EQ((Ints{Status(both[0]), Status(both[1])}), Ints(2, CL_COMPLETE));
  Expect(CL_INVALID_VALUE, cl->clWaitForEvents(0, both));
  Expect(CL_INVALID_VALUE, cl->clWaitForEvents(1, nullptr));
  both[1] = Own(cl->clCreateUserEvent(NewContext(), &error));
  Ok(cl->clSetUserEventStatus(both[1], CL_COMPLETE));
  Expect(CL_INVALID_CONTEXT, cl->clWaitForEvents(2, both));
}

TEST_P(Events, OfTheUserAreSetOnce) {
  cl_event user = NewUserEvent();
  Expect(CL_INVALID_VALUE, cl->clSetUserEventStatus(user, CL_RUNNING));
  Ok(cl->clSetUserEventStatus(user, CL_COMPLETE));
  Expect(CL_INVALID_OPERATION, cl->clSetUserEventStatus(user, kFailure));
  Ok(cl->clWaitForEvents(1, &user));
  Expect(CL_INVALID_EVENT, cl->clSetUserEventStatus(Fill(1, {user}), CL_COMPLETE));
  EXPECT_EQ(Read(buffer_), Bytes{1});
}

TEST_P(Events, OfTheUserWakeAnotherThread) {
  cl_event gate = NewUserEvent();
  Fill(5, {gate});
  const std::jthread opener([&] { Ok(cl->clSetUserEventStatus(gate, CL_COMPLETE)); });
  EXPECT_EQ(Read(buffer_), Bytes{5});
}

TEST_P(Events, SetToAnErrorEndTheirDependantsAndStillCallBack) {
  cl_command_queue spare = NewQueue();
  cl_event gate = NewUserEvent();
  cl_event direct = Fill(1, {gate});
  Ok(cl->clFlush(queue));
  queue = NewQueue();
  cl_event indirect = Fill(2, {direct});
  Ok(cl->clFlush(queue));
  Log gate_log;
  Ok(cl->clSetEventCallback(gate, CL_COMPLETE, NoteStatus, &gate_log));
  for (cl_event event : {direct, indirect})
    Ok(cl->clSetEventCallback(event, CL_COMPLETE, NoteStatus, &log_));

  Ok(cl->clSetUserEventStatus(gate, kFailure));
  EXPECT_EQ(Status(gate), kFailure);
  for (cl_event event : {gate, direct, indirect}) {
    Expect(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, cl->clWaitForEvents(1, &event));
    EXPECT_LT(Status(event), 0);
  }
  if (UnlessPocl("never calls back for events that fail")) {
    EXPECT_EQ(gate_log.Await(1), Ints{kFailure});
    EXPECT_EQ(log_.Await(2), (Ints{Status(direct), Status(indirect)}));
  }
  queue = spare;
  EXPECT_EQ(Read(buffer_), Bytes{0});
}

TEST_P(Events, CallBackOnceForEachStatusWhileTheHostSleeps) {
  cl_event gate = NewUserEvent();
  cl_event fill = Fill(1, {gate});
  for (const cl_int status : {CL_COMPLETE, CL_RUNNING, CL_SUBMITTED, CL_COMPLETE})
    Ok(cl->clSetEventCallback(fill, status, NoteStatus, &log_));
  Ok(cl->clFlush(queue));
  EXPECT_LE(log_.Now().size(), 1U);
  Ok(cl->clSetUserEventStatus(gate, CL_COMPLETE));
  Ints statuses = log_.Await(4);
  std::ranges::sort(statuses);
  EXPECT_EQ(statuses, (Ints{CL_COMPLETE, CL_COMPLETE, CL_RUNNING, CL_SUBMITTED}));

  Expect(CL_INVALID_VALUE, cl->clSetEventCallback(fill, CL_QUEUED, NoteStatus, &log_));
  Expect(CL_INVALID_VALUE, cl->clSetEventCallback(fill, CL_COMPLETE, nullptr, nullptr));
}

TEST_P(Events, CallBackForAStatusThatHasPassed) {
  cl_event fill = Fill(1);
  Ok(cl->clFinish(queue));
  Ok(cl->clSetEventCallback(fill, CL_RUNNING, NoteStatus, &log_));
  EXPECT_EQ(log_.Await(1), Ints{CL_RUNNING});
}

TEST_P(Events, CallBackAfterTheirRelease) {
  cl_event gate = NewUserEvent();
  cl_event marker = nullptr;
  Ok(cl->clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker));
  Ok(cl->clSetEventCallback(marker, CL_COMPLETE, NoteStatus, &log_));
  Ok(cl->clReleaseEvent(marker));
  Ok(cl->clSetUserEventStatus(gate, CL_COMPLETE));
  Ok(cl->clFinish(queue));
  EXPECT_EQ(log_.Await(1), Ints{CL_COMPLETE});
}

TEST_P(Events, LetACallbackStartWhatTheHostWaitsFor) {
  struct Relay {
    Api* api;
    cl_event next;
    Log* log;
  } relay = {cl, NewUserEvent(), &log_};
  const auto pass_on = [](cl_event, cl_int status, void* data) {
    const auto [api, next, log] = *static_cast<Relay*>(data);
    log->Add(api->clSetUserEventStatus(next, status));
  };
  Ok(cl->clSetEventCallback(Fill(1), CL_COMPLETE, pass_on, &relay));
  Ok(cl->clFlush(queue));
  queue = NewQueue();
  Fill(2, {relay.next});
  EXPECT_EQ(Read(buffer_), Bytes{2});
  EXPECT_EQ(log_.Await(1), Ints{CL_SUCCESS});
}

TEST_P(Events, HaveTimesThatFollowTheOrderOfCommands) {
  queue = NewQueue(CL_QUEUE_PROFILING_ENABLE);
  cl_event first = Fill(1);
  cl_event second = Fill(2);
  Ok(cl->clFinish(queue));
  for (cl_event event : {first, second}) {
    std::vector<cl_ulong> times;
    for (cl_uint query = CL_PROFILING_COMMAND_QUEUED; query <= CL_PROFILING_COMMAND_END; ++query)
      times.push_back(Info<cl_ulong>(event, query));
    EXPECT_TRUE(std::ranges::is_sorted(times));
    EXPECT_LT(times.front(), times.back());
    ExpectInfo(event, CL_PROFILING_COMMAND_COMPLETE, times.back());
  }
  EXPECT_LE(Info<cl_ulong>(first, CL_PROFILING_COMMAND_END),
            Info<cl_ulong>(second, CL_PROFILING_COMMAND_START));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS),
         cl->clGetEventProfilingInfo(first, kUnknown, 0, nullptr, nullptr));
}

TEST_P(Events, HaveNoTimesUnlessProfiledAndComplete) {
  cl_event plain = Fill(1);
  Ok(cl->clFinish(queue));
  Expect(CL_PROFILING_INFO_NOT_AVAILABLE, Ask(plain, CL_PROFILING_COMMAND_END));
  queue = NewQueue(CL_QUEUE_PROFILING_ENABLE);
  cl_event gate = NewUserEvent();
  cl_event held = Fill(2, {gate});
  Expect(CL_PROFILING_INFO_NOT_AVAILABLE, Ask(held, CL_PROFILING_COMMAND_QUEUED));
  Ok(cl->clSetUserEventStatus(gate, CL_COMPLETE));
  Ok(cl->clFinish(queue));
  Ok(Ask(held, CL_PROFILING_COMMAND_QUEUED));
  Expect(CL_PROFILING_INFO_NOT_AVAILABLE, Ask(gate, CL_PROFILING_COMMAND_END));
}

}  // namespace
}  // namespace clrig::contract
