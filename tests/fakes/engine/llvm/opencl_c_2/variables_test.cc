// What the simulator does with a program's variables, beyond their values.

#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "clrig/fakes/gtest/rig.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* kSource = R"(
    global int count = 40;
    global int table[4][8];
    const global int fixed = 1;
    kernel void step(global int* out) { *out = ++count; }
    kernel void put(global int* out, int row) { table[row][1] = 1; }
    kernel void spin(volatile global int* out) { while (count != 0) ++*out; }
    kernel void force(global int* out) { *(global int*)&fixed = 2; }
    kernel void keep(global int* out) { int unset[2]; count = unset[*out]; }
    kernel void branch(global int* out) { if (count) *out = 1; })";

SimulatorOptions Full(size_t devices = 1) {
  return {.devices = std::vector(devices, Profile::BuiltIn("full"))};
}

struct Built {
  explicit Built(SimulatorOptions options = Full()) : rig(std::move(options)) {
    program.Build({"-cl-std=CL2.0"});
  }

  Kernel KernelFor(const char* name) {
    Kernel kernel(program, name);
    kernel.SetArg(0, buffers.emplace_back(context, std::vector<int>(1)));
    return kernel;
  }

  int Step(size_t device = 0) {
    const Queue own(context, devices.at(device));
    own.Launch(KernelFor("step"), 1);
    return own.Read(buffers.back()).front();
  }

  void Run(const Kernel& kernel) const {
    const Queue own(context, devices.front());
    own.Launch(kernel, 1);
    rig.api().clFinish(own.get());
  }

  // Those of two launches in no set order.
  std::vector<Finding> FindingsOfRivals(const Kernel& one, const Kernel& other) {
    const Queue queue(context, devices.front(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    queue.Launch(one, 1);
    queue.Launch(other, 1);
    queue.Finish();
    return rig.TakeFindings();
  }

  Kernel Put(int row) {
    Kernel kernel = KernelFor("put");
    kernel.SetArg(1, row);
    return kernel;
  }

  Finding OnlyFinding() {
    const std::vector<Finding> findings = rig.TakeFindings();
    EXPECT_EQ(findings.size(), 1U);
    return findings.at(0);
  }

  Rig rig;
  std::vector<Device> devices = FindDevices(rig.api());
  Context context{devices};
  Program program = Program::FromSource(context, kSource);
  std::vector<Buffer<int>> buffers;
};

TEST(ProgramVariables, HaveACopyOnEachDevice) {
  Built built(Full(2));
  EXPECT_EQ(built.Step(0), 41);
  EXPECT_EQ(built.Step(0), 42);
  EXPECT_EQ(built.Step(1), 41);
}

TEST(ProgramVariables, StartAfreshInANewBuild) {
  Built built;
  built.Step();
  built.program.Build({"-cl-std=CL2.0"});
  EXPECT_EQ(built.Step(), 41);
}

TEST(ProgramVariables, OutlastTheHelperProcess) {
  SimulatorOptions options = Full();
  options.kernel_time_limit = std::chrono::milliseconds(100);
  Built built(options);
  built.Step();
  built.Run(built.KernelFor("spin"));
  EXPECT_THAT(built.OnlyFinding().message, HasSubstr("time limit"));
  EXPECT_EQ(built.Step(), 42);
}

TEST(ProgramVariables, WorkWithoutChecksAndOnAllCores) {
  SimulatorOptions options = Full();
  options.check_kernels = false;
  options.all_cores = true;
  Built built(options);
  built.Step();
  EXPECT_EQ(built.Step(), 42);
}

TEST(ProgramVariables, AreSummedAndLimited) {
  Built built;
  EXPECT_EQ(built.program.BuildInfo<CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE>(built.devices[0]),
            136U);
  built.rig.Suppress("build-failed");
  const Program large = Program::FromSource(built.context, "global char vast[(64 << 20) + 1];");
  EXPECT_THROW(large.Build({"-cl-std=CL2.0"}), Error);
  EXPECT_THAT(large.BuildLog(built.devices[0]),
              HasSubstr("global variable \"vast\" has 67108865 bytes, but "
                        "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE is 67108864"));
}

TEST(ProgramVariables, AreSharedByLinkedParts) {
  Built built;
  const auto compiled = [&](const char* source) {
    Program part = Program::FromSource(built.context, source);
    part.Compile({}, {"-cl-std=CL2.0"});
    return part;
  };
  built.program =
      Program::Link(built.context,
                    {compiled("int count = 7; static int own = 10; void add() { count += own; }"),
                     compiled("extern int count; static int own = 100; void add();"
                              "kernel void step(global int* out) { add(); *out = count + own; }")});
  built.Step();
  EXPECT_EQ(built.Step(), 127);
}

TEST(ProgramVariables, AreNamedInFindings) {
  Built built;
  built.Run(built.Put(4));
  Finding finding = built.OnlyFinding();
  EXPECT_THAT(finding.message,
              HasSubstr("wrote at byte 132 of global variable \"table\", which has 128 bytes"));
  EXPECT_THAT(finding.objects.at(0).name, HasSubstr("table[4][1]"));
  built.Run(built.KernelFor("force"));
  finding = built.OnlyFinding();
  EXPECT_EQ(finding.rule, "read-only-written");
  EXPECT_THAT(finding.message, HasSubstr("global variable \"fixed\""));
}

TEST(ProgramVariables, CarryAnUndefinedValueToALaterLaunch) {
  Built built;
  built.Run(built.KernelFor("keep"));
  EXPECT_THAT(built.rig.TakeFindings(), IsEmpty());
  built.Run(built.KernelFor("branch"));
  EXPECT_THAT(built.OnlyFinding().message, HasSubstr("private variable \"unset\""));
}

TEST(ProgramVariables, RaceBetweenLaunchesThatTouchTheSameBytes) {
  Built built;
  EXPECT_THAT(built.FindingsOfRivals(built.Put(0), built.Put(1)), IsEmpty());
  EXPECT_THAT(built.FindingsOfRivals(built.Put(0), built.KernelFor("step")), IsEmpty());
  const std::vector<Finding> findings =
      built.FindingsOfRivals(built.KernelFor("step"), built.KernelFor("branch"));
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].rule, "read-write-race");
  EXPECT_EQ(findings[0].objects.at(0).name, "global variable \"count\"");
}

}  // namespace
}  // namespace clrig
