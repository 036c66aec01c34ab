// The rules that need no real time: schedules, polling, callbacks, failures and the virtual clock.

#include <pthread.h>

#include <set>
#include <stdexcept>
#include <thread>

#include <gtest/gtest.h>

#include "clrig/tests/fakes/sim/scheduling/host.h"

namespace clrig::test {
namespace {

constexpr cl_int kGivenUp = -42;

TEST(Eager, RunsACommandAsSoonAsItMayAndTheOldestFirst) {
  Host host(Schedule::Eager());
  cl_command_queue queue = host.NewQueue(kOutOfOrder);
  cl_event gate = host.NewUserEvent();
  host.Note(queue, 1, {gate});
  host.Note(queue, 2, {gate});
  host.Note(queue, 3);
  EXPECT_EQ(host.Ran(), Order{3});
  host.Set(gate);
  EXPECT_EQ(host.Ran(), (Order{3, 1, 2}));
}

TEST(Late, RunsOnlyWhatAWaitNeeds) {
  Host host;
  cl_command_queue one = host.NewQueue();
  cl_command_queue other = host.NewQueue();
  cl_event first = host.Note(one, 1);
  host.Note(one, 2);
  host.Flush(one);
  cl_event third = host.Note(other, 3, {first});
  host.Note(other, 4);
  EXPECT_EQ(host.Ran(), Order{});
  Ok(host.Wait(third));
  EXPECT_EQ(host.Ran(), (Order{1, 3}));
}

TEST(Late, RunsTheNewestReadyCommandFirst) {
  Host host;
  cl_command_queue queue = host.NewQueue(kOutOfOrder);
  host.Note(queue, 1);
  host.Note(queue, 2);
  host.Barrier(queue);
  host.Note(queue, 3);
  host.Note(queue, 5, {host.Note(queue, 4)});
  host.Finish(queue);
  EXPECT_EQ(host.Ran(), (Order{2, 1, 4, 5, 3}));
}

TEST(Late, AMarkerHoldsNothingBack) {
  Host host;
  cl_command_queue queue = host.NewQueue(kOutOfOrder);
  host.Note(queue, 1);
  cl_event marker = host.Marker(queue);
  Ok(host.Wait(host.Note(queue, 2)));
  EXPECT_EQ(host.Ran(), Order{2});
  Ok(host.Wait(marker));
  EXPECT_EQ(host.Ran(), (Order{2, 1}));
}

TEST(Late, RunsAQueueThatIsReleasedWithItsContext) {
  Host host;
  cl_command_queue queue = host.NewQueue();
  host.Note(queue, 1);
  Ok(host.api().clReleaseCommandQueue(queue));
  EXPECT_EQ(host.Ran(), Order{});
  Ok(host.api().clReleaseContext(host.context()));
  EXPECT_EQ(host.Ran(), Order{1});
}

TEST(Polling, RunsFlushedWorkSoonAndUnflushedWorkMuchLater) {
  Host host;
  cl_command_queue queue = host.NewQueue();
  cl_event flushed = host.Note(queue, 1);
  host.Flush(queue);
  cl_event unflushed = host.Note(queue, 2);
  EXPECT_EQ(host.Poll(flushed), CL_SUBMITTED);
  EXPECT_EQ(host.Poll(unflushed), CL_QUEUED);
  EXPECT_EQ(1 + host.PollToEnd(flushed), 3);
  EXPECT_EQ(host.Ran(), Order{1});
  EXPECT_EQ(1 + host.PollToEnd(unflushed), 64);
  EXPECT_FALSE(host.api().PauseRanOut());
}

TEST(Polling, TakesASeededNumberOfCalls) {
  const auto polls = [](uint64_t seed) {
    Host host(Schedule::Seeded(seed));
    cl_command_queue queue = host.NewQueue();
    cl_event event = host.Note(queue, 1);
    host.Flush(queue);
    return host.PollToEnd(event);
  };
  std::set<int> counts;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    EXPECT_EQ(polls(seed), polls(seed));
    counts.insert(polls(seed));
  }
  EXPECT_EQ(counts, (std::set{1, 2, 3, 4, 5, 6, 7, 8}));
}

TEST(Callbacks, FireOnceForEachStatusOnAnotherThread) {
  OnSchedules([](const Schedule& schedule) {
    Host host(schedule);
    cl_command_queue queue = host.NewQueue();
    cl_event gate = host.NewUserEvent();
    cl_event event = host.Note(queue, 1, {gate});
    Order reached;
    const auto record = [&, caller = std::this_thread::get_id()](cl_int status) {
      EXPECT_NE(std::this_thread::get_id(), caller);
      EXPECT_EQ(host.Ran().size(), status == CL_COMPLETE ? 1U : 0U);
      reached.push_back(status);
    };
    for (const cl_int status : {CL_COMPLETE, CL_RUNNING, CL_SUBMITTED})
      host.On(event, status, record);
    EXPECT_EQ(reached, Order{});
    host.Flush(queue);
    EXPECT_EQ(reached, Order{CL_SUBMITTED});
    host.Set(gate);
    host.Finish(queue);
    EXPECT_EQ(reached, (Order{CL_SUBMITTED, CL_RUNNING, CL_COMPLETE}));

    host.On(event, CL_RUNNING, [&](cl_int status) { reached = {status}; });
    EXPECT_EQ(reached, Order{CL_RUNNING});
    EXPECT_FALSE(host.api().PauseRanOut());
  });
}

TEST(Callbacks, MaySetTheUserEventThatTheHostWaitsOrPollsFor) {
  OnSchedules([](const Schedule& schedule) {
    for (const int way : {0, 1, 2}) {
      Host host(schedule);
      cl_command_queue producer = host.NewQueue();
      cl_command_queue consumer = host.NewQueue();
      cl_event gate = host.NewUserEvent();
      cl_event gated = host.Note(consumer, 2, {gate});
      host.On(host.Note(producer, 1), CL_COMPLETE, [&](cl_int) { host.Set(gate); });
      host.Flush(producer);
      host.Flush(consumer);
      if (way > 0) host.PollToEnd(way == 1 ? gated : gate);
      host.Finish(consumer);
      EXPECT_EQ(host.Ran(), (Order{1, 2}));
      EXPECT_FALSE(host.api().PauseRanOut());
    }
  });
}

TEST(Callbacks, MayEnqueueTheNextStage) {
  OnSchedules([](const Schedule& schedule) {
    Host host(schedule);
    cl_command_queue queue = host.NewQueue();
    cl_event done = host.NewUserEvent();
    std::function<void(int)> start = [&](int stage) {
      if (stage == 5) return host.Set(done);
      host.On(host.Note(queue, stage), CL_COMPLETE, [&, stage](cl_int) { start(stage + 1); });
      host.Flush(queue);
    };
    start(0);
    Ok(host.Wait(done));
    EXPECT_EQ(host.Ran(), (Order{0, 1, 2, 3, 4}));
    EXPECT_FALSE(host.api().PauseRanOut());
  });
}

TEST(Callbacks, ThatEnqueueForEverDoNotHoldUpAFailingAllocation) {
  Host host;
  cl_command_queue queue = host.NewQueue();
  std::function<void(cl_int)> again = [&](cl_int) {
    host.On(host.Marker(queue), CL_COMPLETE, again);
  };
  again(CL_COMPLETE);
  const size_t size = Profile().Get<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  cl_int code = CL_SUCCESS;
  while (code == CL_SUCCESS) {
    cl_mem buffer = host.NewBuffer(size);
    code = host.api().clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, 0, nullptr, nullptr);
  }
  EXPECT_EQ(code, CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

TEST(Callbacks, OneThatThrowsIsReportedAndTheNextStillRuns) {
  Host host;
  cl_event event = host.NewUserEvent();
  bool next_ran = false;
  host.On(event, CL_COMPLETE, [](cl_int) { throw std::runtime_error("no luck"); });
  host.On(event, CL_COMPLETE, [&](cl_int) { next_ran = true; });
  host.Set(event);
  EXPECT_TRUE(next_ran);
  EXPECT_EQ(host.api().TakeFailures(), std::vector<std::string>{"a callback threw: no luck"});
}

TEST(Failure, CancelsDependantsAloneAndFiresTheirCallbacks) {
  OnSchedules([](const Schedule& schedule) {
    Host host(schedule);
    cl_command_queue one = host.NewQueue();
    cl_command_queue other = host.NewQueue(kOutOfOrder, 1);
    cl_event gate = host.NewUserEvent();
    host.Note(one, 1);
    cl_event direct = host.Note(one, 2, {gate, gate});
    cl_event behind = host.Note(one, 3);
    host.Flush(one);
    cl_event across = host.Note(other, 4, {behind});
    cl_event apart = host.Note(other, 5);
    Order reached;
    for (cl_event event : {gate, direct, behind, across})
      host.On(event, CL_COMPLETE, [&](cl_int status) { reached.push_back(status); });

    host.Set(gate, kGivenUp);
    EXPECT_EQ(host.Wait(across), kCancelled);
    Ok(host.Wait(apart));
    EXPECT_EQ(reached, (Order{kGivenUp, kCancelled, kCancelled, kCancelled}));
    const Order ran = host.Ran();
    EXPECT_EQ(std::set(ran.begin(), ran.end()), (std::set{1, 5}));
    EXPECT_EQ(host.Wait(host.Note(other, 6, {gate})), kCancelled);
  });
}

TEST(Failure, DoesNotWaitForAnotherUserEvent) {
  OnSchedules([](const Schedule& schedule) {
    Host host(schedule);
    cl_command_queue queue = host.NewQueue();
    cl_event failing = host.NewUserEvent();
    cl_event forgotten = host.NewUserEvent();
    cl_event event = host.Note(queue, 1, {forgotten, failing, failing});
    host.Set(failing, kGivenUp);
    EXPECT_EQ(host.Wait(event), kCancelled);
    Ok(host.api().clReleaseEvent(event));
    host.Set(forgotten);
    EXPECT_EQ(host.Ran(), Order{});
    EXPECT_EQ(host.api().History().size(), 1U);
  });
}

// Whether the failure came before the next command was enqueued is the schedule's secret.
TEST(Failure, CancelsWhatFollowsInItsQueueUntilTheHostKnows) {
  OnSchedules([](const Schedule& schedule) {
    for (const cl_command_queue_properties properties : {{}, kOutOfOrder}) {
      Host host(schedule);
      host.api().DefineKernel("throws", [] { throw std::runtime_error("no luck"); });
      cl_command_queue queue = host.NewQueue(properties);
      host.Barrier(queue, {host.Launch(queue, {}, "throws")});
      EXPECT_EQ(host.Wait(host.Note(queue, 1)), kCancelled);
      Ok(host.Wait(host.Note(queue, 2)));
      EXPECT_EQ(host.Ran(), Order{2});
      EXPECT_EQ(host.api().TakeFailures().size(), 1U);
    }
  });
}

TEST(Failure, ThatACallbackReportsLetsItTryAgain) {
  OnSchedules([](const Schedule& schedule) {
    Host host(schedule);
    cl_command_queue queue = host.NewQueue();
    cl_event gate = host.NewUserEvent();
    host.On(host.Note(queue, 1, {gate}), CL_COMPLETE, [&](cl_int) { host.Note(queue, 3); });
    host.Note(queue, 2);
    host.Set(gate, kGivenUp);
    host.Finish(queue);
    EXPECT_EQ(host.Ran(), Order{3});
  });
}

// Queued, submitted, started and ended.
std::array<cl_ulong, 4> TimesOf(Host& host, cl_event event) {
  std::array<cl_ulong, 4> times{};
  for (cl_uint i = 0; i < times.size(); ++i) {
    Ok(host.api().clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + i, sizeof(cl_ulong),
                                          &times[i], nullptr));
  }
  return times;
}

TEST(VirtualTime, GivesAKernelItsDurationAndKeepsTheOrder) {
  OnSchedules([](const Schedule& schedule) {
    Host host(schedule);
    constexpr std::chrono::nanoseconds kDay = std::chrono::hours(24);
    host.api().DefineKernel("slow", [] {}, {.duration = kDay});
    cl_command_queue queue = host.NewQueue(CL_QUEUE_PROFILING_ENABLE);
    const EventList events = {host.Launch(queue, {}, "slow"), host.Launch(queue, {}, "slow")};
    host.Finish(queue);
    cl_ulong previous_end = 0;
    for (cl_event event : events) {
      const auto [queued, submitted, start, end] = TimesOf(host, event);
      EXPECT_LT(queued, submitted);
      EXPECT_LT(submitted, start);
      EXPECT_LT(previous_end, start);
      EXPECT_EQ(std::chrono::nanoseconds(end - start), kDay);
      previous_end = end;
    }
  });
}

TEST(VirtualTime, NeverWraps) {
  Host host;
  host.api().DefineKernel("endless", [] {}, {.duration = std::chrono::nanoseconds::max()});
  cl_command_queue queue = host.NewQueue();
  for (int i = 0; i < 5; ++i) host.Launch(queue, {}, "endless");
  host.Finish(queue);
  std::chrono::nanoseconds previous_end{};
  for (const CommandRecord& record : host.api().History()) {
    EXPECT_LT(previous_end, record.start);
    EXPECT_LE(record.start, record.end);
    previous_end = record.end;
  }
  EXPECT_GT(previous_end, std::chrono::years(100));
}

// Sanitizers make each link up to a hundred times slower, and its stack frames larger.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr size_t kLinks = 10'000;
#else
constexpr size_t kLinks = 100'000;
#endif

// Runs `use` on a chain of markers behind a user event, with a stack of a few bytes for each link.
// The chain alone holds its events.
void WithLongChain(void (*use)(Host& host, cl_event gate, cl_event last)) {
  std::function<void()> test = [&] {
    Host host;
    const std::array queues = {host.NewQueue(), host.NewQueue(kOutOfOrder, 1)};
    cl_event gate = host.NewUserEvent();
    cl_event last = host.Marker(queues[0], {gate});
    for (size_t i = 1; i < kLinks; ++i)
      Ok(host.api().clReleaseEvent(std::exchange(last, host.Marker(queues[i % 2], {last}))));
    for (cl_command_queue queue : queues) host.Flush(queue);
    use(host, gate, last);
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, size_t{256} << 10), 0);
  const auto run = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &test), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST(LongChain, CompletesWithoutRecursion) {
  WithLongChain([](Host& host, cl_event gate, cl_event last) {
    host.Set(gate);
    Ok(host.Wait(last));
    EXPECT_EQ(host.api().History().size(), host.api().options().history_limit);
  });
}

TEST(LongChain, IsCancelledWithoutRecursion) {
  WithLongChain([](Host& host, cl_event gate, cl_event last) {
    host.Set(gate, kGivenUp);
    EXPECT_EQ(host.Poll(last), kCancelled);
  });
}

TEST(LongChain, IsDroppedWithoutRecursion) {
  WithLongChain([](Host& host, cl_event gate, cl_event last) {
    EXPECT_EQ(host.Poll(last), CL_SUBMITTED);
    Ok(host.api().clReleaseEvent(gate));
    Ok(host.api().clReleaseEvent(last));
  });
}

}  // namespace
}  // namespace clrig::test
