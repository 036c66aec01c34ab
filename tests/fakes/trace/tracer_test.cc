#include "clrig/fakes/trace/tracer.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include <gmock/gmock.h>

#include "clrig/fakes/sim/simulator.h"
#include "clrig/fakes/trace/log_reader.h"
#include "clrig/fakes/trace/timeline_file.h"
#include "clrig/tests/fakes/trace/host.h"
#include "clrig/tests/support/disguise.h"

namespace clrig::internal::trace {
namespace {

using test::Host;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using std::chrono_literals::operator""h;
using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""us;
using Look = Slice::Look;

constexpr cl_command_queue_properties kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

// Counts what a tracer must not do.
class QueryCounter final : public ForwardingApi {
 public:
  using ForwardingApi::ForwardingApi;

  cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void* value,
                                 size_t* size_ret) override {
    const cl_int code = target().clGetEventProfilingInfo(event, name, size, value, size_ret);
    if (code != CL_SUCCESS) ++refused_queries;
    return code;
  }

  int refused_queries = 0;
};

struct Traced {
  explicit Traced(bool real = false, const Schedule& schedule = {}, const std::string& folder = "")
      : simulator({.schedule = schedule, .pause = 1h}),
        tracer(counter, Prepare(real), std::make_unique<Log>(folder)) {}

  Api& Prepare(bool real) {
    for (const char* name : {"a", "b", "c"}) simulator.DefineKernel(name, [] {}, {.duration = 7us});
    simulator.DefineKernel("bad", [] { throw std::runtime_error("no luck"); });
    if (real) return disguise;
    return simulator;
  }

  cl_event Launch(cl_command_queue queue, const char* name, const test::Events& after = {}) {
    return host.Launch(queue, host.Kernel(name), after);
  }

  Timeline Draw() const { return LayOut(LogOf(tracer).Copy(), {}, {}); }

  Simulator simulator;
  QueryCounter counter{simulator};
  test::Disguise disguise{counter};
  Tracer tracer;
  Host host{tracer};
};

Slice Named(const Timeline& timeline, const std::string& name) {
  const auto slice = std::ranges::find(timeline.slices, name, &Slice::name);
  if (slice == timeline.slices.end()) throw std::runtime_error("no slice is named " + name);
  return *slice;
}

std::vector<std::string> Arrows(const Timeline& timeline, Arrow::Kind kind) {
  std::vector<std::string> arrows;
  for (const Arrow& arrow : timeline.arrows) {
    if (arrow.kind == kind)
      arrows.push_back(timeline.slices[arrow.from].name + " > " + timeline.slices[arrow.to].name);
  }
  return arrows;
}

// Returns all that the program can see of the schedule.
std::vector<cl_ulong> PollAndProfile(Api& api) {
  Host host(api);
  std::vector<cl_event> events;
  std::vector<cl_ulong> seen;
  cl_command_queue queue = host.Queue(kOutOfOrder | CL_QUEUE_PROFILING_ENABLE);
  for (const char* name : {"a", "b", "c"}) events.push_back(host.Launch(queue, host.Kernel(name)));
  api.clFlush(queue);
  for (cl_event event : events) {
    for (cl_int status = CL_QUEUED; status != CL_COMPLETE; seen.push_back(status))
      api.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &status, nullptr);
    api.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &seen.emplace_back(), nullptr);
    api.clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, 4, &seen.emplace_back(), nullptr);
  }
  return seen;
}

TEST(Tracer, ChangesNothingAndDrawsOneScheduleOneWay) {
  std::vector<std::string> pages;
  for (const Schedule& schedule : {Schedule::Eager(), Schedule::Late(), Schedule::Seeded(5)}) {
    Traced plain(false, schedule);
    const std::vector<cl_ulong> expected = PollAndProfile(plain.simulator);
    for (int i = 0; i < 2; ++i) {
      Traced traced(false, schedule);
      EXPECT_EQ(PollAndProfile(traced.tracer), expected);
      Timeline timeline = traced.Draw();
      std::ranges::fill(timeline.sites, Finding::Call());
      pages.push_back(ToTraceEvents(timeline));
    }
    EXPECT_EQ(pages.back(), pages[pages.size() - 2]);
  }
  EXPECT_NE(pages[0], pages[2]);
}

TEST(Tracer, DescribesImagesRectanglesAndEachQueuesOrder) {
  Traced run;
  Api& api = run.tracer;
  cl_device_id device = nullptr;
  api.clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  const std::array<cl_queue_properties, 3> list = {CL_QUEUE_PROPERTIES, kOutOfOrder, 0};
  cl_command_queue listed =
      api.clCreateCommandQueueWithProperties(run.host.context, device, list.data(), nullptr);
  const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
  cl_mem image = api.clCreateImage2D(run.host.context, 0, &format, 4, 4, 0, nullptr, nullptr);
  const cl_buffer_region half = {512, 512};
  cl_mem part =
      api.clCreateSubBuffer(run.host.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, nullptr);
  const std::array<size_t, 3> origin = {0, 0, 0};
  const std::array<size_t, 3> region = {3, 2, 1};
  std::array<char, 24> bytes{};
  api.clEnqueueReadImage(listed, image, CL_TRUE, origin.data(), region.data(), 0, 0, bytes.data(),
                         0, nullptr, nullptr);
  api.clEnqueueReadBufferRect(run.host.Queue(), part, CL_TRUE, origin.data(), origin.data(),
                              region.data(), 0, 0, 0, 0, bytes.data(), 0, nullptr, nullptr);

  const Timeline timeline = run.Draw();
  std::vector<std::string> commands;
  for (const Slice& slice : timeline.slices) {
    if (slice.kind == Slice::Kind::kMemory)
      commands.push_back(slice.detail + ", " + timeline.lanes[slice.lane].note);
  }
  EXPECT_THAT(commands, UnorderedElementsAre("image 1, 3 × 2 pixels, out of order",
                                             "sub-buffer 1, 3 × 2 bytes, in order"));
}

TEST(Tracer, ShowsWhatRanWhenAndForWhom) {
  Traced run;
  cl_command_queue first = run.host.Queue();
  cl_command_queue second = run.host.Queue();
  run.Launch(second, "a", {run.host.Write(first)});
  run.host.BlockingRead(second);

  const Timeline timeline = run.Draw();
  const Slice kernel = Named(timeline, "a");
  EXPECT_EQ(timeline.lanes[kernel.lane].name, "queue 2");
  EXPECT_EQ(kernel.end - kernel.begin, 7000);
  EXPECT_EQ(kernel.detail, "64 work-items");
  EXPECT_THAT(timeline.sites[kernel.site].stack.at(0).file, HasSubstr("host.h"));
  EXPECT_EQ(Named(timeline, "write").detail, "buffer 1, 1024 bytes");
  // On the late schedule, all of it runs within the blocking call.
  EXPECT_LT(Named(timeline, "ReadBuffer").begin, Named(timeline, "write").begin);
  EXPECT_LT(Named(timeline, "write").end, kernel.begin);
  EXPECT_LT(Named(timeline, "read").end, Named(timeline, "ReadBuffer").end);
  EXPECT_THAT(Arrows(timeline, Arrow::Kind::kWaitList), ElementsAre("write > a"));
  EXPECT_THAT(Arrows(timeline, Arrow::Kind::kQueueOrder), ElementsAre("a > read"));
  EXPECT_THAT(Arrows(timeline, Arrow::Kind::kHostWait), ElementsAre("read > ReadBuffer"));
}

TEST(Tracer, OrdersAnOutOfOrderQueueOnlyByBarriersAndMarkers) {
  Traced run;
  cl_command_queue queue = run.host.Queue(kOutOfOrder);
  run.host.Write(queue);
  run.Launch(queue, "a");
  run.tracer.clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr);
  run.Launch(queue, "b");
  run.tracer.clEnqueueMarkerWithWaitList(queue, 0, nullptr, nullptr);
  run.Launch(queue, "c");
  run.tracer.clFinish(queue);

  const Timeline timeline = run.Draw();
  EXPECT_THAT(Arrows(timeline, Arrow::Kind::kQueueOrder), IsEmpty());
  EXPECT_THAT(Arrows(timeline, Arrow::Kind::kBarrier),
              UnorderedElementsAre("write > barrier", "a > barrier", "barrier > b", "b > marker",
                                   "barrier > c"));
  EXPECT_THAT(Arrows(timeline, Arrow::Kind::kHostWait),
              UnorderedElementsAre("marker > Finish", "c > Finish"));
}

TEST(Tracer, TellsFailedCancelledAndPendingCommandsApart) {
  Traced run;
  cl_command_queue queue = run.host.Queue();
  run.Launch(queue, "bad");
  run.Launch(queue, "a");
  run.tracer.clFinish(queue);
  run.Launch(queue, "b", {run.host.UserEvent()});
  run.host.UserEvent();
  EXPECT_EQ(run.simulator.TakeFailures().size(), 1);

  const Timeline timeline = run.Draw();
  EXPECT_EQ(Named(timeline, "bad").status, "failed: CL_OUT_OF_RESOURCES");
  EXPECT_THAT(Named(timeline, "a").status, HasSubstr("never ran: cancelled"));
  EXPECT_THAT(Named(timeline, "b").status, HasSubstr("never ran: it had not ended"));
  EXPECT_GT(Named(timeline, "b").begin, timeline.end);
  EXPECT_EQ(Named(timeline, "user event 1").status, "never set");
  EXPECT_EQ(Named(timeline, "user event 1").end, timeline.end);
  EXPECT_EQ(Named(timeline, "user event 2").row, 1);
  EXPECT_LT(Named(timeline, "user event 2").end, timeline.end);
}

TEST(Tracer, LogsRefusedCallsWithoutTrustingTheirArguments) {
  Traced run;
  Api& api = run.tracer;
  cl_command_queue queue = run.host.Queue();
  const size_t items = 1;
  EXPECT_EQ(api.clEnqueueNDRangeKernel(queue, run.host.Kernel("a"), 99, nullptr, &items, nullptr, 0,
                                       nullptr, nullptr),
            CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(api.clEnqueueMarkerWithWaitList(queue, 3, nullptr, nullptr),
            CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(api.clEnqueueCopyImage(nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, 0, nullptr,
                                   nullptr),
            CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(api.clCreateKernel(run.host.program, nullptr, nullptr), nullptr);

  const Timeline timeline = run.Draw();
  EXPECT_EQ(timeline.commands, 0);
  EXPECT_EQ(Named(timeline, "NDRangeKernel").look, Look::kFailed);
  EXPECT_EQ(timeline.slices.back().status, "CL_INVALID_VALUE");
}

TEST(Tracer, NamesKernelsHoweverTheyWereMade) {
  Traced run;
  Host host(run.tracer, "kernel void a() {}");
  cl_kernel kernel = nullptr;
  ASSERT_EQ(run.tracer.clCreateKernelsInProgram(host.program, 1, &kernel, nullptr), CL_SUCCESS);
  cl_kernel clone = run.tracer.clCloneKernel(kernel, nullptr);
  run.tracer.clRetainKernel(clone);
  run.tracer.clReleaseKernel(clone);
  host.Launch(host.Queue(), clone);
  EXPECT_EQ(Named(run.Draw(), "a").kind, Slice::Kind::kKernel);
}

TEST(Tracer, GivesEachThreadALaneAndKeepsRowsFreeOfOverlap) {
  Traced run;
  const auto work = [&run] {
    cl_command_queue queue = run.host.Queue();
    for (int i = 0; i < 50; ++i) {
      cl_event gate = run.host.UserEvent();
      run.Launch(queue, "a", {gate, run.host.UserEvent()});
      run.tracer.clSetUserEventStatus(gate, CL_COMPLETE);
    }
  };
  std::thread other(work);
  work();
  other.join();

  Timeline timeline = run.Draw();
  EXPECT_EQ(std::ranges::count(timeline.lanes, true, &Lane::host), 2);
  EXPECT_EQ(timeline.commands, 100);
  std::ranges::sort(timeline.slices, {}, &Slice::begin);
  std::map<std::pair<size_t, size_t>, uint64_t> ends;
  for (const Slice& slice : timeline.slices)
    ASSERT_LE(std::exchange(ends[{slice.lane, slice.row}], slice.end), slice.begin);
}

TEST(Tracer, MarksOnlyTheCallThatAFindingMeans) {
  Traced run;
  run.host.Write(run.host.Queue());
  const Chunks chunks = LogOf(run.tracer).Copy();
  const Finding::Call call = {.function = "clEnqueueWriteBuffer",
                              .serial = ReadLogs(chunks).at(0).calls.back().began.serial};
  Finding finding{.calls = {call, call, call, call}};
  finding.calls[1].queue = "queue 1";
  finding.calls[2].function = "clEnqueueReadBuffer";
  finding.calls[3].stack = {{.file = "other.cc", .line = 1}};

  const Timeline timeline = LayOut(chunks, {finding}, {});
  std::vector<std::string> marked;
  for (const auto& slice : timeline.marks.at(0).slices)
    marked.push_back(slice ? timeline.slices[*slice].name : "");
  EXPECT_THAT(marked, ElementsAre("WriteBuffer", "write", "", ""));
}

TEST(OverARealDriver, PlacesCommandsWithinWhatTheHostSaw) {
  Traced run(true);
  cl_command_queue first = run.host.Queue();
  cl_command_queue second = run.host.Queue();
  run.Launch(first, "a");
  cl_event last = run.Launch(second, "b", {run.host.Write(first)});
  run.Launch(second, "c");
  std::this_thread::sleep_for(1ms);
  run.tracer.clWaitForEvents(1, &last);

  const Timeline timeline = run.Draw();
  uint64_t time = Named(timeline, "NDRangeKernel").begin;
  for (const char* name : {"a", "write", "b"}) {
    const Slice slice = Named(timeline, name);
    EXPECT_EQ(slice.look, Look::kEstimated) << name;
    EXPECT_LE(std::exchange(time, slice.end), slice.begin) << name;
    EXPECT_EQ(slice.latest, Named(timeline, "WaitForEvents").end) << name;
  }
  EXPECT_LE(time, Named(timeline, "WaitForEvents").end);
  EXPECT_EQ(Named(timeline, "c").status, "not seen to end");
  EXPECT_THAT(timeline.notes, ElementsAre(HasSubstr("not measured")));
}

TEST(OverARealDriver, MeasuresOnlyWhatTheProgramProfilesAndSawEnd) {
  Traced run(true);
  cl_command_queue profiling = run.host.Queue(CL_QUEUE_PROFILING_ENABLE);
  cl_command_queue plain = run.host.Queue();
  run.tracer.clReleaseEvent(run.Launch(profiling, "a"));
  const test::Events held = {run.Launch(profiling, "b"), run.Launch(plain, "c")};
  std::this_thread::sleep_for(1ms);
  for (cl_command_queue queue : {profiling, plain}) run.tracer.clFinish(queue);
  for (cl_event event : held) run.tracer.clReleaseEvent(event);

  const Timeline timeline = run.Draw();
  EXPECT_EQ(run.counter.refused_queries, 0);
  EXPECT_EQ(Named(timeline, "a").look, Look::kEstimated);
  EXPECT_EQ(Named(timeline, "b").end - Named(timeline, "b").begin, 7000);
  EXPECT_EQ(Named(timeline, "c").look, Look::kEstimated);
}

std::string NewFolder() {
  std::string folder = testing::TempDir() + "/XXXXXX";
  return mkdtemp(folder.data());
}

TEST(Log, KeepsTheFirstAndTheLatestCalls) {
  const std::string folder = NewFolder();
  Log log(folder);
  constexpr uint64_t kCalls = 3 * kCallsKeptAtEachEnd;
  for (uint64_t serial = 1; serial <= kCalls; ++serial) {
    log.Append({.serial = serial, .detail = serial == kCallsKeptAtEachEnd + 1 ? "left out" : ""},
               {});
    // The first command ends among the calls that are left out.
    if (serial == kCallsKeptAtEachEnd + 5) log.Append(Ran{.serial = 1});
  }
  const Chunks chunks = ReadChunks(folder);
  EXPECT_EQ(chunks.size(), log.Copy().size());
  const auto holds_a_left_out_call = [](const std::string& chunk) {
    return chunk.find("left out") != std::string::npos;
  };
  EXPECT_FALSE(std::ranges::any_of(chunks, holds_a_left_out_call));
  const std::vector<ProcessLog> logs = ReadLogs(chunks);
  const std::vector<Call>& calls = logs.at(0).calls;
  EXPECT_EQ(logs[0].omitted, kCallsKeptAtEachEnd);
  EXPECT_TRUE(calls.front().ran);
  EXPECT_EQ(calls.at(kCallsKeptAtEachEnd - 1).began.serial, kCallsKeptAtEachEnd);
  EXPECT_EQ(calls.at(kCallsKeptAtEachEnd).began.serial, kCalls - kCallsKeptAtEachEnd + 1);
}

TEST(Log, BreaksOffWithoutHarmWhenItsFolderGoes) {
  const std::string folder = NewFolder();
  Traced run(false, {}, folder);
  cl_command_queue queue = run.host.Queue();
  run.Launch(queue, "a");
  ASSERT_EQ(std::rename(folder.c_str(), (folder + "-gone").c_str()), 0);
  for (int i = 0; i < 2000; ++i) run.tracer.clFlush(queue);
  EXPECT_EQ(run.tracer.clFinish(queue), CL_SUCCESS);

  const Timeline timeline = run.Draw();
  EXPECT_THAT(timeline.notes, ElementsAre(HasSubstr("breaks off")));
  EXPECT_EQ(Named(timeline, "a").status, "not seen to end");
}

TEST(Log, IsReadAsFarAsItMakesSense) {
  Traced run;
  run.host.BlockingRead(run.host.Queue());
  const std::string chunk = LogOf(run.tracer).Copy().at(0);
  std::vector<std::string> notes;
  for (size_t size = 0; size < chunk.size(); size += chunk.size() / 20)
    notes = LayOut({chunk.substr(0, size)}, {}, {}).notes;
  EXPECT_THAT(notes, ElementsAre(HasSubstr("breaks off")));
}

TEST(WriteTimeline, NamesWhatIsWrongWithThePath) {
  const Traced run;
  EXPECT_THROW(run.tracer.WriteTimeline(testing::TempDir() + "/run.svg"), std::invalid_argument);
  EXPECT_THROW(run.tracer.WriteTimeline(NewFolder() + "/missing/run.html"), std::system_error);
}

}  // namespace
}  // namespace clrig::internal::trace
