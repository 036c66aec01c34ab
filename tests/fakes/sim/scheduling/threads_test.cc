// Hosts that sleep, hold locks or have several threads. Load on the machine can only slow these
// tests down, and a broken rule shows as a hang.

#include <algorithm>
#include <atomic>
#include <barrier>
#include <latch>
#include <memory>
#include <span>
#include <thread>

#include <gtest/gtest.h>

#include "clrig/tests/fakes/sim/scheduling/host.h"

namespace clrig::test {
namespace {

// Sleeps, without a word to OpenCL.
void SleepUntil(const std::function<bool()>& condition) {
  while (!condition()) std::this_thread::sleep_for(kShortPause);
}

void OnThreads(int count, const std::function<void(int)>& body) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) threads.emplace_back(body, i);
}

TEST(Pause, EndsTheSleepOfAHostThatAwaitsACallback) {
  OnSchedules([](const Schedule& schedule) {
    std::atomic<int> called = 0;
    Host host(schedule, kShortPause);
    cl_command_queue queue = host.NewQueue();
    // Between rounds the background thread goes idle, and must be woken.
    for (int round = 1; round <= 3; ++round) {
      host.On(host.Note(queue, round), CL_COMPLETE, [&](cl_int) { ++called; });
      host.Flush(queue);
      SleepUntil([&] { return called == round; });
    }
    EXPECT_EQ(host.Ran(), (Order{1, 2, 3}));
    EXPECT_TRUE(schedule != Schedule::Late() || host.api().PauseRanOut());
  });
}

TEST(Pause, EndsTheSleepOfAHostThatForgotToFlush) {
  std::atomic<bool> called = false;
  Host host(Schedule::Late(), kShortPause);
  host.Note(host.NewQueue(), 1);
  host.On(host.Note(host.NewQueue(), 2), CL_COMPLETE, [&](cl_int) { called = true; });
  SleepUntil([&] { return called.load(); });
  EXPECT_EQ(host.Ran(), Order{2});
  EXPECT_TRUE(host.api().PauseRanOut());
}

TEST(Pause, RunsFlushedWorkThatHasNoCallback) {
  Host host(Schedule::Late(), kShortPause);
  cl_command_queue queue = host.NewQueue();
  host.Note(queue, 1);
  host.Flush(queue);
  host.Note(queue, 2);
  SleepUntil([&] { return host.api().PauseRanOut() && !host.Ran().empty(); });
  EXPECT_EQ(host.Ran(), Order{1});
}

TEST(Pause, ServesACallbackWhileTheHostKeepsBusyElsewhere) {
  std::atomic<bool> called = false;
  Host host(Schedule::Late(), kShortPause);
  cl_command_queue queue = host.NewQueue();
  cl_command_queue elsewhere = host.NewQueue();
  host.On(host.Note(queue, 1), CL_COMPLETE, [&](cl_int) { called = true; });
  host.Flush(queue);
  while (!called) Ok(host.Wait(host.Marker(elsewhere)));
  EXPECT_TRUE(host.api().PauseRanOut());
}

TEST(Pause, DoesNotRunOutDuringASlowKernel) {
  Host host(Schedule::Late(), kShortPause);
  cl_command_queue queue = host.NewQueue();
  cl_event event = host.Note(queue, 1);
  bool ran_out = true;
  host.api().DefineKernel("slow", [&] {
    host.On(event, CL_COMPLETE, [](cl_int) {});
    host.Flush(queue);
    std::this_thread::sleep_for(100 * kShortPause);
    ran_out = host.api().PauseRanOut();
  });
  Ok(host.Wait(host.Launch(host.NewQueue(), {}, "slow")));
  EXPECT_FALSE(ran_out);
}

TEST(Pause, DoesNotRunOutWhenNothingCanRun) {
  Host host(Schedule::Late(), kShortPause);
  cl_command_queue queue = host.NewQueue();
  host.On(host.Note(queue, 1, {host.NewUserEvent()}), CL_COMPLETE, [](cl_int) {});
  host.Flush(queue);
  std::this_thread::sleep_for(50 * kShortPause);
  EXPECT_FALSE(host.api().PauseRanOut());
}

TEST(Pause, FreesACallbackThatNeedsTheLockAroundTheHostsCall) {
  OnSchedules(
      [](const Schedule& schedule) {
        std::mutex mutex;
        std::atomic<int> called = 0;
        Host host(schedule, kShortPause);
        cl_command_queue queue = host.NewQueue();
        for (int round = 1; round <= 20; ++round) {
          {
            const std::lock_guard lock(mutex);
            host.On(host.Note(queue, round), CL_COMPLETE, [&](cl_int) {
              const std::lock_guard same(mutex);
              ++called;
            });
            host.Finish(queue);
          }
          SleepUntil([&] { return called == round; });
        }
        EXPECT_TRUE(host.api().PauseRanOut());
      },
      /*seeds=*/1);
}

TEST(Teardown, StopsCallbacksThatEnqueueForEver) {
  OnSchedules([](const Schedule& schedule) {
    std::atomic<int> rounds = 0;
    std::function<void(cl_int)> again;
    {
      Host host(schedule, kShortPause);
      again = [&, queue = host.NewQueue()](cl_int) {
        ++rounds;
        host.On(host.Marker(queue), CL_COMPLETE, again);
        host.Flush(queue);
      };
      again(CL_COMPLETE);
      SleepUntil([&] { return rounds > 5; });
    }
    const int at_teardown = rounds;
    std::this_thread::sleep_for(5 * kShortPause);
    EXPECT_EQ(rounds, at_teardown);
  });
}

TEST(Threads, AWaitEndsWhenAnotherThreadSetsTheUserEvent) {
  OnSchedules([](const Schedule& schedule) {
    Host host(schedule);
    cl_command_queue queue = host.NewQueue();
    cl_event gate = host.NewUserEvent();
    cl_event gated = host.Note(queue, 1, {gate});
    const std::jthread other([&] {
      // The wait flushes, and the lock is not free again until it sleeps.
      SleepUntil([&] { return host.Poll(gated) == CL_SUBMITTED; });
      host.Set(gate);
    });
    Ok(host.Wait(gated));
    EXPECT_EQ(host.Ran(), Order{1});
  });
}

TEST(Threads, AKernelDoesNotLockOutOtherThreadsButRunsAlone) {
  Host host(Schedule::Eager());
  std::latch started(1);
  std::latch may_end(1);
  host.api().DefineKernel("holds", [&] {
    started.count_down();
    may_end.wait();
  });
  const std::jthread other([&] { host.Launch(host.NewQueue(), {}, "holds"); });
  started.wait();
  cl_event event = host.Note(host.NewQueue(), 1);
  EXPECT_EQ(host.Ran(), Order{});
  may_end.count_down();
  Ok(host.Wait(event));
  EXPECT_EQ(host.Ran(), Order{1});
}

constexpr int kThreads = 8;
constexpr int kRounds = 24;

void DefineAdd(Host& host) {
  host.api().DefineKernel("add", [](std::span<int> sum, int term) { sum[0] += term; });
}

cl_mem NewCounter(Host& host) {
  int zero = 0;
  return host.api().clCreateBuffer(host.context(), CL_MEM_COPY_HOST_PTR, sizeof(zero), &zero,
                                   nullptr);
}

int Read(Host& host, cl_command_queue queue, cl_mem counter) {
  int value = -1;
  Ok(host.api().clEnqueueReadBuffer(queue, counter, CL_TRUE, 0, sizeof(value), &value, 0, nullptr,
                                    nullptr));
  return value;
}

// Waits in one of the ways that hosts have.
void Await(Host& host, cl_command_queue queue, cl_event event, int way) {
  host.Flush(queue);
  if (way % 4 == 0) {
    Ok(host.Wait(event));
  } else if (way % 4 == 1) {
    host.Finish(queue);
  } else if (way % 4 == 2) {
    while (host.Poll(event) != CL_COMPLETE) std::this_thread::yield();
  } else {
    const auto called = std::make_shared<std::atomic<bool>>();
    host.On(event, CL_COMPLETE, [called](cl_int) { *called = true; });
    SleepUntil([&] { return called->load(); });
  }
}

// Each thread has a queue and a counter of its own, shares another pair with all, and is gated by
// its neighbour's user events.
TEST(Threads, EightShareOneSimulator) {
  OnSchedules(
      [](const Schedule& schedule) {
        Host host(schedule, kShortPause);
        DefineAdd(host);
        cl_command_queue shared_queue = host.NewQueue();
        cl_mem shared_counter = NewCounter(host);
        std::array<std::array<cl_event, kThreads>, kRounds> gates{};
        for (auto& round : gates) std::ranges::generate(round, [&] { return host.NewUserEvent(); });

        OnThreads(kThreads, [&](int thread) {
          cl_command_queue queue = host.NewQueue(thread % 2 == 0 ? 0 : kOutOfOrder, thread / 2 % 2);
          for (int round = 0; round < kRounds; ++round) {
            cl_mem counter = NewCounter(host);
            cl_event gate = gates[round][(thread + 1) % kThreads];
            cl_event own = host.Launch(queue, {gate}, "add", counter, round);
            cl_event shared = host.Launch(shared_queue, {}, "add", shared_counter, 1);
            host.Set(gates[round][thread]);
            Await(host, queue, own, thread + round);
            if (round % 3 == 0) Await(host, shared_queue, shared, thread);
            host.Barrier(queue, {own});
            EXPECT_EQ(Read(host, queue, counter), round);
            Ok(host.api().clReleaseMemObject(counter));
            for (cl_event event : {own, shared}) Ok(host.api().clReleaseEvent(event));
          }
          Ok(host.api().clReleaseCommandQueue(queue));
        });
        EXPECT_EQ(Read(host, shared_queue, shared_counter), kThreads * kRounds);
        EXPECT_EQ(host.api().Launches().size(), size_t{2} * kThreads * kRounds);
      },
      /*seeds=*/3);
}

TEST(Threads, TwoSimulatorsSideBySideDoNotDisturbEachOthersOrder) {
  const auto run = [](uint64_t seed, const std::function<void()>& each_round) {
    Host host(Schedule::Seeded(seed));
    cl_command_queue queue = host.NewQueue(kOutOfOrder);
    for (int round = 0; round < kRounds; ++round) {
      each_round();
      host.Note(queue, 3 * round);
      host.On(host.Note(queue, 3 * round + 1), CL_COMPLETE,
              [&, round](cl_int) { host.Note(queue, 3 * round + 2); });
    }
    host.Finish(queue);
    host.Finish(queue);
    return host.Ran();
  };
  std::array<Order, 2> together;
  std::barrier in_step(2);
  OnThreads(2, [&](int i) { together[i] = run(i, [&] { in_step.arrive_and_wait(); }); });
  EXPECT_EQ(together[0].size(), size_t{3} * kRounds);
  EXPECT_EQ(together[0], run(0, [] {}));
  EXPECT_EQ(together[1], run(1, [] {}));
  EXPECT_NE(together[0], together[1]);
}

TEST(Threads, ACallbackOfOneSimulatorMayDriveAnother) {
  Host first;
  Host second;
  cl_event gate = second.NewUserEvent();
  cl_event gated = second.Note(second.NewQueue(), 2, {gate});
  cl_event event = first.Note(first.NewQueue(), 1);
  first.On(event, CL_COMPLETE, [&](cl_int) { second.Set(gate); });
  EXPECT_EQ(first.Wait(gated), CL_INVALID_EVENT);
  OnThreads(2, [&](int i) { Ok(i == 0 ? second.Wait(gated) : first.Wait(event)); });
  EXPECT_EQ(first.Ran(), Order{1});
  EXPECT_EQ(second.Ran(), Order{2});
}

}  // namespace
}  // namespace clrig::test
