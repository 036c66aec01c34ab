// Planted bugs with their correct twins, and correct programs that lean on all that is promised.

#include <array>
#include <functional>
#include <future>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include "clrig/fakes/gtest/rig.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// One int at a time, through the C calls.
struct Host {
  explicit Host(Rig& rig) : api(rig.api()) {}
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() {
    Finish();
    for (cl_event event : events) api.clReleaseEvent(event);
    for (cl_mem buffer : buffers) api.clReleaseMemObject(buffer);
  }

  cl_mem New(cl_mem_flags flags = 0, int* host = nullptr) {
    return buffers.emplace_back(
        api.clCreateBuffer(context.get(), flags, sizeof(int), host, nullptr));
  }
  cl_mem Holding(int value) { return New(CL_MEM_COPY_HOST_PTR, &value); }

  cl_event Read(cl_mem from, int& to) {
    api.clEnqueueReadBuffer(queue.get(), from, CL_FALSE, 0, sizeof(int), &to, 0, nullptr,
                            &events.emplace_back());
    return events.back();
  }
  void Write(const int& from, cl_mem to, cl_event after = nullptr) const {
    api.clEnqueueWriteBuffer(queue.get(), to, CL_FALSE, 0, sizeof(int), &from,
                             after == nullptr ? 0 : 1, after == nullptr ? nullptr : &after,
                             nullptr);
  }
  int Fetch(cl_mem from) {
    int value = -1;
    Read(from, value);
    Finish();
    return value;
  }
  void Finish() const { api.clFinish(queue.get()); }

  Api& api;
  Context context{FindDevices(api)};
  Queue queue{context, context.Devices().front()};
  std::vector<cl_mem> buffers;
  std::vector<cl_event> events;
};

using Test = std::function<void(Host&)>;

std::vector<std::string> FailuresOf(const Test& test) {
  testing::TestPartResultArray results;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(
        testing::ScopedFakeTestPartResultReporter::INTERCEPT_ALL_THREADS, &results);
    ForEachSchedule([&](Rig& rig) {
      Host host(rig);
      test(host);
    });
  }
  std::vector<std::string> failures;
  failures.reserve(static_cast<size_t>(results.size()));
  for (int i = 0; i < results.size(); ++i)
    failures.emplace_back(results.GetTestPartResult(i).message());
  return failures;
}

auto IsFinding(const std::string& rule, const std::string& schedule) {
  return AllOf(HasSubstr("error[" + rule + "]"), HasSubstr("for_each_schedule_test.cc:"),
               HasSubstr("repeat: --clrig_schedule=" + schedule));
}

TEST(Planted, AReadThatIsNotWaitedFor) {
  const auto test = [](bool waits) {
    return [waits](Host& host) {
      int value = 0;
      host.Fetch(host.Holding(1));
      host.Read(host.Holding(7), value);
      if (waits) host.Finish();
      EXPECT_EQ(value, 7);
      host.Finish();
    };
  };
  EXPECT_THAT(FailuresOf(test(true)), IsEmpty());
  EXPECT_THAT(FailuresOf(test(false)),
              ElementsAre(HasSubstr("pass --clrig_schedule=eager,late-reads"),
                          AllOf(IsFinding("read-not-waited", "eager,late-reads:2"),
                                HasSubstr("under eager, the test passes"))));
}

TEST(Planted, TwoBugsThatEachFailTheTest) {
  const auto failures = FailuresOf([](Host& host) {
    static int shared = 0;
    shared = 0;
    const int seven = 7;
    host.Write(seven, host.New(CL_MEM_USE_HOST_PTR, &shared));
    host.Finish();
    const int unwritten = host.Fetch(host.New());
    EXPECT_EQ(shared + unwritten, 7);
  });
  EXPECT_THAT(failures,
              ElementsAre(HasSubstr("pass --clrig_schedule=eager"),
                          IsFinding("host-ptr-not-mapped", "eager,poison=0,zero-copy,discrete:1"),
                          IsFinding("uninitialized-memory", "eager,poison=0,zero-copy,poison:2")));
}

TEST(Planted, AMaximumThatForgivesTheUsualPoison) {
  EXPECT_THAT(
      FailuresOf([](Host& host) { EXPECT_EQ(std::max(host.Fetch(host.New()), 7), 7); }),
      ElementsAre(testing::_, IsFinding("uninitialized-memory", "eager,poison=7f7f7f7f:1")));
}

TEST(Planted, ATestThatTakesACommandToBeComplete) {
  const auto failures = FailuresOf([](Host& host) {
    int value = 0;
    cl_int status = 0;
    cl_event read = host.Read(host.Holding(7), value);
    host.api.clFlush(host.queue.get());
    host.api.clGetEventInfo(read, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
                            nullptr);
    EXPECT_EQ(status, CL_COMPLETE);
    host.Finish();
  });
  EXPECT_THAT(failures, ElementsAre(testing::_, IsFinding("depends-on-schedule", "late,eager:2-")));
}

TEST(Planted, AFailureOnEveryScheduleIsShownOnce) {
  EXPECT_THAT(FailuresOf([](Host& host) { EXPECT_EQ(host.Fetch(host.Holding(1)), 2); }),
              ElementsAre(HasSubstr("pass --clrig_schedule=eager")));
}

void ExpectLegal(const Test& test) {
  EXPECT_THAT(FailuresOf(test), IsEmpty());
  for (const char* order : {"eager", "late", "1", "2", "3", "4", "late,eager:2"}) {
    SCOPED_TRACE(order);
    const std::string text = std::string(order) + ",late-reads,early-writes,zero-copy,poison=0";
    Rig rig({.schedule = Schedule::Parse(text).value()});
    Host host(rig);
    test(host);
  }
}

TEST(Legal, AWriteSendsWhatAPendingReadFetches) {
  ExpectLegal([](Host& host) {
    int relay = 0;
    cl_mem to = host.New();
    host.Read(host.Holding(7), relay);
    host.Write(relay, to);
    host.Read(host.Holding(8), relay);
    EXPECT_EQ(host.Fetch(to), 7);
    EXPECT_EQ(relay, 8);
  });
}

TEST(Legal, ASourceIsFilledBeforeAUserEventIsSet) {
  ExpectLegal([](Host& host) {
    int source = 0;
    cl_mem to = host.New();
    cl_event gate =
        host.events.emplace_back(host.api.clCreateUserEvent(host.context.get(), nullptr));
    host.Write(source, to, gate);
    source = 7;
    host.api.clSetUserEventStatus(gate, CL_COMPLETE);
    EXPECT_EQ(host.Fetch(to), 7);
  });
}

TEST(Legal, AWriteSendsWhatAPendingMapShows) {
  ExpectLegal([](Host& host) {
    cl_mem from = host.Holding(7);
    cl_mem to = host.New();
    void* const mapped = host.api.clEnqueueMapBuffer(host.queue.get(), from, CL_FALSE, CL_MAP_READ,
                                                     0, sizeof(int), 0, nullptr, nullptr, nullptr);
    host.Write(*static_cast<int*>(mapped), to);
    host.api.clEnqueueUnmapMemObject(host.queue.get(), from, mapped, 0, nullptr, nullptr);
    EXPECT_EQ(host.Fetch(to), 7);
  });
}

TEST(Legal, AReadFillsARegionThatIsThenUnmapped) {
  ExpectLegal([](Host& host) {
    cl_mem to = host.New();
    void* const mapped = host.api.clEnqueueMapBuffer(host.queue.get(), to, CL_TRUE, CL_MAP_WRITE, 0,
                                                     sizeof(int), 0, nullptr, nullptr, nullptr);
    host.Read(host.Holding(7), *static_cast<int*>(mapped));
    host.api.clEnqueueUnmapMemObject(host.queue.get(), to, mapped, 0, nullptr, nullptr);
    EXPECT_EQ(host.Fetch(to), 7);
  });
}

TEST(Legal, TheCallbackOfALaterCommandUsesARead) {
  ExpectLegal([](Host& host) {
    struct Data {
      std::array<int, 2> values{};
      std::promise<int> seen;
    } data;
    host.Read(host.Holding(7), data.values[0]);
    const auto look = [](cl_event /*event*/, cl_int /*status*/, void* raw) {
      static_cast<Data*>(raw)->seen.set_value(static_cast<Data*>(raw)->values[0]);
    };
    host.api.clSetEventCallback(host.Read(host.Holding(8), data.values[1]), CL_COMPLETE, look,
                                &data);
    host.Finish();
    EXPECT_EQ(data.seen.get_future().get(), 7);
  });
}

}  // namespace
}  // namespace clrig
