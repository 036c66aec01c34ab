// The parts of the format beyond buffers and steps, with real kernels on the simulator and on POCL.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/mock/mock_api.h"
#include "clrig/fakes/sim/simulator.h"
#include "clrig/tests/support/pocl.h"
#include "clrig/tests/tools/golden/case_files.h"
#include "clrig/tools/golden/checked_case.h"

namespace clrig::internal::golden {
namespace {

using test::Replaced;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kSource = R"(
  typedef struct { char c; float3 v; struct { short s[3]; } inner; } Odd;
  typedef struct __attribute__((packed)) { char c; int i; } Packed;
  kernel void odd(Odd a, Packed b, global float* y) {
    y[0] = a.c; y[1] = a.v.z; y[2] = a.inner.s[2]; y[3] = b.i;
  }
  kernel void halve(read_only image2d_t in, sampler_t how, write_only image2d_t out) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, how, (float2)(2 * at.x + 1, at.y + 0.5f)));
  }
#ifdef DEPTHS
  kernel void redden(read_only image2d_t in, write_only image2d_depth_t out) {
    write_imagef(out, (int2)0, read_imagef(in, (int2)0).x);
  }
#endif
  kernel void add(global float* y, float a) { y[get_global_id(0)] += a; })";

constexpr std::string_view kAdd = R"(source = "k.cl"
buffers.y = { type = "float2", data = [1, 2] }
steps = [{ kernel = "add", global = 2, args = ["y", 1] }]
expect.y = { data = [2, 3] }
)";

constexpr std::string_view kImages = R"(source = "k.cl"
buffers.in = { type = "uchar", image = "2d", normalized = true, shape = [2, 2], data = [[0, 255], [51, 51]] }
buffers.out = { type = "float", image = "2d", shape = [2, 1] }
expect.out = { data = [0.5, 0.2], abs = 0.01 }
[[steps]]
kernel = "halve"
global = [1, 2]
args = { in = "in", out = "out", how = { sampler = { filter = "linear" } } }
)";

constexpr std::string_view kRace = R"(source = "k.cl"
queues = ["a", "b"]
buffers.y = { type = "float", data = [1] }
steps = [{ kernel = "add", global = 1, args = ["y", 1], queue = "a", name = "first" },
         { kernel = "add", global = 1, args = ["y", 1], queue = "b" }]
expect.y = [3]
)";

// For each case: its outcome, the rules of its findings, and its problems.
std::vector<std::string> RunOn(Api& api, std::string_view text, const Watchers& watchers = {}) {
  test::WriteFile("k.cl", kSource);
  CheckedRunner runner(api, {}, watchers);
  std::vector<std::string> outcomes;
  for (const CaseId& id : ListCases(test::WriteCase(text))) {
    const CheckedResult checked = runner.Run(id);
    constexpr std::array kNames = {"passed", "failed", "invalid", "skipped"};
    std::string outcome = kNames.at(static_cast<size_t>(checked.result.outcome));
    for (const Finding& finding : checked.findings)
      outcome +=
          " [" + finding.rule + ":" + std::to_string(finding.calls.back().stack.at(0).line) + "]";
    for (const GoldenProblem& problem : checked.result.problems)
      outcome += " " + std::to_string(problem.line) + ": " + problem.message;
    outcomes.push_back(outcome);
  }
  return outcomes;
}

Simulator& SharedSimulator() {
  test::PreparePocl();
  static Simulator simulator({.engine = KernelEngine::kPocl});
  return simulator;
}

std::vector<std::string> RunAll(std::string_view text) {
  return RunOn(SharedSimulator(), text,
               {.schedules = {Schedule::Late(), Schedule::Eager(), Schedule::Seeded(1)}});
}

std::string One(std::string_view text) { return RunAll(text).at(0); }
std::string With(std::string_view text, std::string_view more) {
  return std::string(more) + '\n' + std::string(text);
}

void ExpectPassesOnBoth(std::string_view text) {
  EXPECT_EQ(One(text), "passed");
  EXPECT_THAT(RunOn(test::PoclApi(), text), ElementsAre("passed"));
}

TEST(Format, DataIsReadOnceForAllSchedules) {
  const std::string data = test::WriteFile("once.csv", "1\n2\n");
  Simulator simulator;
  simulator.DefineKernel("add", [&](std::span<float> y, float a) {
    std::filesystem::remove(data);
    for (float& value : y) value += a;
  });
  test::WriteFile("add.cl", "kernel void add(global float* y, float a) {}");
  EXPECT_THAT(RunOn(simulator, R"(source = "add.cl"
      buffers.y = { type = "float", data = "once.csv" }
      steps = [{ kernel = "add", global = 2, args = ["y", { type = "float", value = 1 }] }]
      expect.y = [2, 3])",
                    {.checker = false, .schedules = UsualSchedules()}),
              ElementsAre("passed"));
  EXPECT_EQ(simulator.Launches().size(), 3);
}

TEST(Format, ALargeBufferIsComparedToItsLastValue) {
  const auto adding_at = [](const std::string& index, const std::string& amount) {
    return RunOn(SharedSimulator(),
                 R"(source = "k.cl"
      buffers.y = { type = "float4", count = 1100003, fill = 1 }
      steps = [{ kernel = "add", global = 1, offset = )" +
                     index + ", args = ['y', " + amount + R"(] }]
      expect.y = { fill = 1, abs = 0.5 })",
                 {.checker = false})
        .at(0);
  };
  EXPECT_EQ(adding_at("4400010", "0.25"), "passed");
  EXPECT_THAT(adding_at("4400010", "1"), HasSubstr("first: y[1100002].s2"));
  EXPECT_THAT(adding_at("275004", "1"), HasSubstr("first: y[68751].s0"));
}

TEST(Format, ImagesAndSamplers) {
  ExpectPassesOnBoth(kImages);
  ExpectPassesOnBoth(Replaced(kImages, "[[steps]]", "[[steps]]\nwrite = \"in\"\n[[steps]]") +
                     "[[steps]]\nread = \"out\"\n");
  EXPECT_THAT(One(Replaced(kImages, "linear", "nearest")),
              StartsWith("failed 4: buffer \"out\": 1 of 2"));
  EXPECT_THAT(One(Replaced(kImages, "linear", "linaer")), HasSubstr("did you mean \"linear\""));
  EXPECT_THAT(One(Replaced(kImages, "\"uchar\"", "\"uchar3\"")), HasSubstr("1, 2 or 4 channels"));
  EXPECT_THAT(One(Replaced(kImages, "[2, 1]", "[2]")), HasSubstr("needs a \"shape\" of 2 sizes"));
  EXPECT_THAT(One(Replaced(kImages, "\"2d\", shape = [2, 1]", "\"1d_array\", shape = [2, 1]")),
              HasSubstr("it is an image2d_t, but \"out\" is an image1d_array_t"));
  EXPECT_THAT(One(Replaced(kImages, "image = \"2d\", shape = [2, 1]", "count = 2")),
              HasSubstr("a buffer with \"image\""));
}

TEST(Format, ChannelOrdersAndDepths) {
  const std::string text = R"(source = "k.cl"
options = "-DDEPTHS"
buffers.in = { type = "uchar4", image = "2d", order = "sBGRA", normalized = true, shape = [1, 1], data = [0, 0, 188, 0] }
buffers.out = { type = "float", image = "2d_depth", shape = [1, 1] }
steps = [{ kernel = "redden", global = 1, args = ["in", "out"] }]
expect.out = { data = [0.5], abs = 0.01 }
)";
  EXPECT_EQ(One(text), "passed");
  EXPECT_THAT(One(Replaced(text, "sBGRA", "sRGBA")), StartsWith("failed"));
  EXPECT_THAT(One(Replaced(text, "sBGRA", "RG")), HasSubstr("order RG cannot be uchar4"));
  EXPECT_THAT(One(Replaced(text, "\"float\"", "\"float2\"")), HasSubstr("a depth has 1 channel"));
}

TEST(Format, StructsAreLaidOutAsTheCompilerDoes) {
  const std::string text = R"(source = "k.cl"
buffers.y = { type = "float", count = 4 }
expect.y = [-1, 4, 7, 9]
[[steps]]
kernel = "odd"
global = 1
args.y = "y"
args.a.struct = [{ type = "char", value = -1 }, { type = "float3", value = [2, 3, 4] },
                 { struct = [{ type = "short", count = 3, value = [5, 6, 7] }] }]
args.b = { packed = true, struct = [{ type = "char", value = 8 }, { type = "int", value = 9 }] }
)";
  ExpectPassesOnBoth(text);
  EXPECT_THAT(One(Replaced(text, "true", "false")),
              AllOf(StartsWith("failed"), HasSubstr("CL_INVALID_ARG_SIZE")));
  EXPECT_THAT(One(Replaced(text, "value = 8", "value = 800")), StartsWith("invalid 10:"));
}

TEST(Format, OptionsAndIncludes) {
  const std::filesystem::path folder =
      std::filesystem::path(test::WriteFile("beside.h", "#define B 20")).parent_path();
  std::filesystem::create_directory(folder / "my headers é");
  test::WriteFile("my headers é/far.h", "#define C 300");
  test::WriteFile("sum.cl",
                  "#include \"beside.h\"\n#include <far.h>\nkernel void sum(global int* y) { *y = "
                  "A + B + C; }");
  const std::string text = R"(source = "sum.cl"
options = ["-DA=1", "-cl-mad-enable"]
include = "my headers é"
buffers.y = { type = "int", count = 1 }
steps = [{ kernel = "sum", global = 1, args = ["y"] }]
expect.y = [321]
)";
  ExpectPassesOnBoth(text);
  EXPECT_THAT(One(Replaced(text, "my headers", "no headers")), StartsWith("invalid 3:"));
}

TEST(Format, EachComponentMayHaveItsOwnBounds) {
  EXPECT_EQ(One(Replaced(kAdd, "[2, 3]", "[2, 3.5], abs = [0, 0.5]")), "passed");
  EXPECT_THAT(One(Replaced(kAdd, "[2, 3]", "[2, 3.5], abs = [0.5, 0]")),
              HasSubstr("y[0].s1 expected 3.5"));
  EXPECT_THAT(One(Replaced(kAdd, "[2, 3]", "[2, 3], ulps = [1]")),
              HasSubstr("has 1 bounds, but float2 has 2"));
}

TEST(Format, SeveralCasesShareTheFilesKeysAndOneBuild) {
  const std::string text = std::string(kAdd) + R"(
[[cases]]
name = "as it is"
[[cases]]
name = "broken"
step = 1
[[cases]]
name = "other data"
buffers.y = { type = "float2", data = [5, 6] }
expect.y = [6, 8]
)";
  EXPECT_THAT(RunAll(text), ElementsAre("passed", StartsWith("invalid 10: unknown key \"step\""),
                                        StartsWith("failed 14:")));
  EXPECT_THAT(RunAll(Replaced(text, "broken", "as it is")),
              ElementsAre(HasSubstr("two cases are called")));

  testing::NiceMock<MockApi> api(SharedSimulator());
  EXPECT_CALL(api, clBuildProgram).Times(1);
  const GoldenResult result = RunGoldenCase(api, test::WriteCase(text));
  EXPECT_EQ(result.outcome, GoldenOutcome::kInvalid);
  EXPECT_THAT(result.problems.at(1).message, StartsWith("case \"other data\": "));
}

TEST(Format, AMissingExtensionSkips) {
  EXPECT_EQ(One(With(kAdd, "requires = 'cl_intel_subgroups_magic'")),
            "skipped 1: the device lacks cl_intel_subgroups_magic");
  EXPECT_EQ(One(With(kAdd, "requires = ['cl_khr_fp16', 'cl_khr_fp46']")),
            R"(invalid 1: unknown extension "cl_khr_fp46"; did you mean "cl_khr_fp64"?)");
  EXPECT_THAT(One(With(kAdd, "requires = 'cl_intel_subgroup'")),
              HasSubstr(R"(did you mean "cl_intel_subgroups"?)"));
  for (const std::string name : {"cl_khr_doubles", "cl_acme_magic", "cl_KHR_fp64"})
    EXPECT_THAT(One(With(kAdd, "requires = '" + name + "'")),
                StartsWith("invalid 1: unknown extension"));
  EXPECT_EQ(One(With(kAdd, "requires = ['cl_khr_byte_addressable_store']")), "passed");
  EXPECT_THAT(One(With(kAdd, "requires = 'fp64'")), StartsWith("invalid 1:"));
}

TEST(Format, ACaseMayExpectItsBuildToFail) {
  test::WriteFile("bad.cl", "#error too wide");
  ExpectPassesOnBoth("source = 'bad.cl'\nfails.build = 'too wide'");
  EXPECT_THAT(One("source = 'bad.cl'\nfails.build = 'too tall'"),
              HasSubstr("not the failure which the case expects"));
  EXPECT_THAT(One("source = 'k.cl'\nfails.build = true"),
              StartsWith("failed 2: the program builds"));
}

TEST(Format, ACaseMayExpectACode) {
  const std::string huge = Replaced(kAdd, "global = 2", "global = 65536, local = 65536");
  ExpectPassesOnBoth(With(huge, "fails.code = 'CL_INVALID_WORK_GROUP_SIZE'"));
  EXPECT_THAT(One(With(huge, "fails.code = -5")),
              HasSubstr("not the failure which the case expects"));
  EXPECT_THAT(One(With(kAdd, "fails.code = -5")), StartsWith("failed 1: no call fails"));
  EXPECT_THAT(One(With(kAdd, "fails.code = 'CL_OOPS'")), StartsWith("invalid 1:"));
}

TEST(Format, ACaseMayExpectAFinding) {
  const std::string expects = "fails.finding = 'write-write-race'";
  EXPECT_THAT(One(kRace), HasSubstr("[write-write-race:5]"));
  EXPECT_EQ(One(With(kRace, expects)), "passed");
  EXPECT_THAT(One(With(kAdd, expects)), StartsWith("failed 1: the checker does not find"));
  EXPECT_THAT(One(With(kAdd, "fails.finding = 'write-race'")),
              StartsWith("invalid 1: unknown rule"));
  EXPECT_THAT(RunOn(SharedSimulator(), With(kRace, expects), {.checker = false}),
              ElementsAre(StartsWith("skipped")));
}

TEST(Format, EachOfManyCasesGetsItsOwnFindings) {
  std::string text(kRace);
  for (int i = 0; i < 40; ++i) text += "[[cases]]\nname = '" + std::to_string(i) + "'\n";
  EXPECT_THAT(RunAll(text),
              AllOf(testing::SizeIs(40), testing::Each(HasSubstr("[write-write-race:5]"))));
}

TEST(Format, AnotherScheduleFailsACaseWithoutTheChecker) {
  const std::string text = R"(source = "k.cl"
queues = ["a", "b"]
buffers.y = { type = "float", data = [1] }
steps = [{ kernel = "add", global = 1, args = ["y", 1], queue = "b" }, { read = "y", queue = "a" }]
expect.y = [2]
)";
  const auto run = [&text](std::vector<Schedule> schedules) {
    return RunOn(SharedSimulator(), text, {.checker = false, .schedules = std::move(schedules)})
        .at(0);
  };
  EXPECT_EQ(run({Schedule::Eager()}), "passed");
  std::vector<Schedule> schedules = {Schedule::Eager(), Schedule::Late()};
  for (uint64_t seed = 1; seed < 20; ++seed) schedules.push_back(Schedule::Seeded(seed));
  EXPECT_THAT(run(schedules), AllOf(StartsWith("failed"), HasSubstr("with --schedule")));
}

}  // namespace
}  // namespace clrig::internal::golden
