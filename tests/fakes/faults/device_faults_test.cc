#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clrig/fakes/gtest/rig.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Property;
using testing::Throws;

constexpr const char* kLaunch = "clEnqueueNDRangeKernel";

auto FailsWith(cl_int code) { return Throws<Error>(Property(&Error::code, code)); }

struct Host {
  explicit Host(Rig& rig, size_t index = 0) : device(FindDevices(rig.api()).at(index)) {
    rig.DefineKernel("add", [](std::span<int> sum) { ++sum[0]; });
    program.Build();
    kernel = Kernel(program, "add");
    kernel.SetArgs(sum);
  }

  Event Launch() const {
    Event event;
    queue.Launch(kernel, 1, {.event = &event});
    return event;
  }

  std::vector<std::string> notices;
  Device device;
  Context context{device,
                  {.on_error = [this](std::string_view text) { notices.emplace_back(text); }}};
  Queue queue{context, device};
  Program program = Program::FromSource(context, "kernel void add() {}");
  Buffer<int> sum{context, std::vector{0}};
  Kernel kernel;
};

TEST(LateFailure, TurnsTheEventNegativeFailsDependantsAndTellsTheContext) {
  ForEachSchedule([](Rig& rig) {
    const Host host(rig);
    const Queue other(host.context, host.device);
    rig.Inject(Fault::Nth(kLaunch, 2).Late().WithCode(CL_OUT_OF_HOST_MEMORY));
    const Event first = host.Launch();
    const Event second = host.Launch();
    host.queue.Flush();
    Event dependant;
    other.Marker({.after = {second}, .event = &dependant});
    EXPECT_THROW(dependant.Wait(), Error);
    EXPECT_EQ(first.Status(), CL_COMPLETE);
    EXPECT_EQ(second.Status(), CL_OUT_OF_HOST_MEMORY);
    EXPECT_EQ(dependant.Status(), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_THAT(host.notices, ElementsAre(R"(kernel "add" is terminated by the device)"));
    EXPECT_THAT(host.queue.Read(host.sum), ElementsAre(1));
  });
}

TEST(LateFailure, IsReportedOnceByFinishIfNothingElseHasShownIt) {
  ForEachSchedule([](Rig& rig) {
    const Host host(rig);
    rig.Inject(Fault::From(kLaunch, 1).Late());
    host.Launch();
    EXPECT_THAT([&] { host.queue.Finish(); }, FailsWith(CL_OUT_OF_RESOURCES));
    EXPECT_NO_THROW(host.queue.Finish());
    EXPECT_THROW(host.Launch().Wait(), Error);
    EXPECT_NO_THROW(host.queue.Finish());
  });
}

TEST(LateFailure, LeavesTheHostsOwnCancellationsAlone) {
  Rig rig;
  const Host host(rig);
  rig.Inject(Fault::Nth(kLaunch, 1).Late());
  EXPECT_THROW(host.Launch().Wait(), Error);
  const UserEvent gate(host.context);
  host.queue.Marker({.after = {gate}});
  gate.Fail(-1);
  EXPECT_NO_THROW(host.queue.Finish());
}

TEST(LateFailure, OfAMapLeavesTheBufferFree) {
  Rig rig;
  const Host host(rig);
  rig.Inject(Fault::Nth("clEnqueueMapBuffer", 1).Late());
  cl_event map = nullptr;
  rig.api().clEnqueueMapBuffer(host.queue.get(), host.sum.get(), CL_FALSE, CL_MAP_WRITE, 0,
                               sizeof(int), 0, nullptr, &map, nullptr);
  EXPECT_THROW(Event(rig.api(), map, Ownership::kAdopt).Wait(), Error);
  host.queue.Write(host.sum, std::vector{5});
  EXPECT_THAT(rig.TakeFindings(), IsEmpty());
}

TEST(LateFailure, OfAFreeAllowsOneMore) {
  Rig rig;
  const Host host(rig);
  rig.Inject(Fault::Nth("clEnqueueSVMFree", 1).Late());
  void* svm = rig.api().clSVMAlloc(host.context.get(), 0, 4, 0);
  rig.api().clEnqueueSVMFree(host.queue.get(), 1, &svm, nullptr, nullptr, 0, nullptr, nullptr);
  EXPECT_THROW(host.queue.Finish(), Error);
  rig.api().clSVMFree(host.context.get(), svm);
  EXPECT_THAT(rig.TakeFindings(), IsEmpty());
  rig.api().clSVMFree(host.context.get(), svm);
  EXPECT_THAT(rig.TakeFindings(), ElementsAre(IsError("double-release")));
}

TEST(Hang, IsNoDeadlockIfItsCallbackWillEndTheWait) {
  Rig rig({.kernel_time_limit = std::chrono::milliseconds(700)});
  const Host host(rig);
  rig.Inject(Fault::Nth(kLaunch, 1).Hanging());
  const UserEvent done(host.context);
  auto called = host.Launch().OnComplete([&done](cl_int /*status*/) { done.Complete(); });
  host.queue.Flush();
  EXPECT_NO_THROW(done.Wait());
  called.get();
}

TEST(Hang, LeavesTheCommandRunningAndOtherQueuesWorking) {
  Rig rig({.kernel_time_limit = {}});
  const Host host(rig);
  rig.Inject(Fault::Nth(kLaunch, 1).Hanging());
  const Event hung = host.Launch();
  host.queue.Flush();
  for (int i = 0; i < 20; ++i) hung.Status();
  EXPECT_EQ(hung.Status(), CL_RUNNING);
  const Queue other(host.context, host.device);
  EXPECT_THAT(other.Read(Buffer(host.context, std::vector{7})), ElementsAre(7));
  rig.simulator().LoseDevice();
  EXPECT_EQ(hung.Status(), CL_OUT_OF_RESOURCES);
}

TEST(Hang, EndsAtTheKernelTimeLimit) {
  Rig rig({.kernel_time_limit = std::chrono::milliseconds(20)});
  const Host host(rig);
  rig.Inject(Fault::Nth(kLaunch, 1).Hanging());
  const Event hung = host.Launch();
  EXPECT_THROW(hung.Wait(), Error);
  EXPECT_EQ(hung.Status(), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(host.queue.Read(host.sum), ElementsAre(0));
}

TEST(FirstUse, RefusesTheFirstCommandOrEach) {
  Rig rig;
  rig.Inject(Fault::Nth("clCreateBuffer", 1).AtFirstUse());
  rig.Inject(Fault::From("clCreateBuffer", 2).AtFirstUse());
  const Host host(rig);
  EXPECT_THAT([&] { host.Launch(); }, FailsWith(CL_MEM_OBJECT_ALLOCATION_FAILURE));
  host.Launch();
  EXPECT_THAT(host.queue.Read(host.sum), ElementsAre(1));
  const Buffer<int> lasting(host.context, 1);
  for (int i = 0; i < 2; ++i)
    EXPECT_THAT([&] { host.queue.Fill(lasting, 0); }, FailsWith(CL_MEM_OBJECT_ALLOCATION_FAILURE));
}

TEST(FirstUse, ReachesThroughASubBuffer) {
  Rig rig;
  const Host host(rig);
  rig.Inject(Fault::Nth("clCreateBuffer", 1).AtFirstUse());
  const Buffer<int> parent(host.context, 2);
  EXPECT_THROW(host.queue.Fill(parent.SubBuffer(0, 1), 0), Error);
}

TEST(BadBuild, HasAStatusALogAndItsCallback) {
  Rig rig;
  const Host host(rig);
  const Program program = Program::FromSource(host.context, "kernel void add() {}");
  rig.Inject(Fault::Nth("clBuildProgram", 1).WithLog("ptxas: out of registers"));
  bool was_called = false;
  auto built = program.BuildAsync({}, [&](const Program& /*program*/) { was_called = true; });
  EXPECT_THAT([&] { built.get(); },
              testing::ThrowsMessage<BuildError>(HasSubstr("out of registers")));
  EXPECT_TRUE(was_called);
  EXPECT_EQ(program.BuildStatus(host.device), CL_BUILD_ERROR);
  EXPECT_THAT([&] { Kernel(program, "add"); }, FailsWith(CL_INVALID_PROGRAM_EXECUTABLE));
  EXPECT_NO_THROW(program.Build());
}

TEST(LostDevice, FailsEverythingUntilItIsListedAndItsObjectsAreMadeAnew) {
  Rig rig;
  const Host host(rig);
  const UserEvent gate(host.context);
  host.queue.Barrier({.after = {gate}});
  const Event pending = host.Launch();
  rig.Inject(Fault::Nth("clFinish", 1).LosingTheDevice());
  EXPECT_THAT([&] { host.queue.Finish(); }, FailsWith(CL_OUT_OF_RESOURCES));
  EXPECT_LT(pending.Status(), 0);
  EXPECT_THAT(host.notices, ElementsAre(HasSubstr("is lost")));
  gate.Complete();
  EXPECT_FALSE(host.device.Info<CL_DEVICE_AVAILABLE>());
  EXPECT_THAT([&] { Buffer<int>(host.context, 1); }, FailsWith(CL_OUT_OF_RESOURCES));
  EXPECT_THAT([&] { return Context(host.device); }, FailsWith(CL_DEVICE_NOT_AVAILABLE));

  const Host anew(rig);
  EXPECT_TRUE(anew.device.Info<CL_DEVICE_AVAILABLE>());
  anew.Launch();
  EXPECT_THAT(anew.queue.Read(anew.sum), ElementsAre(1));
  EXPECT_THAT([&] { host.Launch(); }, FailsWith(CL_OUT_OF_RESOURCES));
}

TEST(LostDevice, TellsItsContextsOldestFirst) {
  Rig rig;
  const Device device = FindDevices(rig.api()).front();
  std::vector<int> told;
  std::vector<Context> contexts;
  contexts.reserve(4);
  for (int i = 0; i < 4; ++i) {
    contexts.emplace_back(
        device, ContextOptions{.on_error = [&told, i](std::string_view) { told.push_back(i); }});
  }
  rig.simulator().LoseDevice();
  EXPECT_THAT(told, ElementsAre(0, 1, 2, 3));
}

TEST(LostDevice, LeavesTheOthersAlone) {
  Rig rig({.devices = {Profile(), Profile()}});
  const Host first(rig, 0);
  const Host second(rig, 1);
  rig.Inject(Fault::Nth(kLaunch, 1).LosingTheDevice());
  EXPECT_THROW(second.Launch(), Error);
  first.Launch();
  EXPECT_THAT(first.queue.Read(first.sum), ElementsAre(1));
  EXPECT_THAT(first.notices, IsEmpty());
  EXPECT_TRUE(first.device.Info<CL_DEVICE_AVAILABLE>());
  EXPECT_THROW(rig.simulator().LoseDevice(2), std::invalid_argument);
}

}  // namespace
}  // namespace clrig
