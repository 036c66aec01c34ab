#include "clrig/tests/support/pocl.h"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/runtime/program.h"
#include "clrig/tests/tools/golden/case_files.h"
#include "clrig/tools/golden/golden_tests.h"

namespace clrig {
namespace {

using test::Replaced;

const GoldenOptions kOnPocl = {.device = {.platform = "Portable Computing Language"}};

const std::vector<std::string> kShippedCases = RegisterGoldenTests(
    "Shipped", "testdata/golden",
    [] {
      test::PreparePocl();
      return std::make_unique<SystemApi>();
    },
    kOnPocl);

TEST(ShippedCases, AreOneTestEach) {
  EXPECT_EQ(kShippedCases.size(), FindGoldenCases("testdata/golden").size());
  EXPECT_GE(kShippedCases.size(), 12);
}

constexpr std::string_view kSource = R"(
typedef float real;
typedef struct { int a, b; } pair;
kernel void axmy(float a, global const float* x, global float* y, local int* scratch) {
  size_t i = get_global_id(0);
  y[i] = a * x[i] - y[i];
}
kernel void hidden(real a, global const pair* x, global real* y, local real* scratch) {
  y[get_global_id(0)] = a;
}
kernel void sampled(sampler_t a, global const float* x, global float* y, local int* scratch) {}
kernel void paired(pair a, global const float* x, global float* y, local int* scratch) {}
)";

constexpr std::string_view kCase = R"(source = "k.cl"
buffers.x = { type = "float", data = [1, 2] }
buffers.y = { type = "float", data = [1, 1] }
[[steps]]
kernel = "axmy"
global = 2
args = { a = 3, x = "x", y = "y", scratch = { local_count = 2 } }
[expect]
y = [2, 5])";
constexpr std::string_view kArgs = R"({ a = 3, x = "x", y = "y", scratch = { local_count = 2 } })";

// "passed", or the outcome and the first problem.
std::string Outcome(std::string_view text, std::string_view source = kSource) {
  test::WriteFile("k.cl", source);
  const GoldenResult result = RunGoldenCase(test::PoclApi(), test::WriteCase(text), kOnPocl);
  if (result.outcome == GoldenOutcome::kPassed) return "passed";
  return (result.outcome == GoldenOutcome::kFailed ? "failed " : "invalid ") +
         std::to_string(result.problems.at(0).line) + ": " + result.problems.at(0).message;
}

std::string OutcomeWith(std::string_view from, std::string_view to) {
  return Outcome(Replaced(kCase, from, to));
}

TEST(Harness, BindsByNameInAnyOrderOrByPosition) {
  EXPECT_EQ(Outcome(kCase), "passed");
  EXPECT_EQ(OutcomeWith(kArgs, R"({ scratch = { local_bytes = 8 }, y = "y", x = "x", a = 3.0 })"),
            "passed");
  EXPECT_EQ(OutcomeWith(kArgs, R"([3, "x", "y", { local_count = 2 }])"), "passed");
}

TEST(Harness, FailsOnSwappedBuffers) {
  EXPECT_EQ(OutcomeWith(R"(x = "x", y = "y")", R"(x = "y", y = "x")"),
            "failed 9: buffer \"y\": 2 of 2 values differ\n"
            "  first: y[0] expected 2, actual 1, distance 1 (8388608 ULPs)\n"
            "  worst: y[1] expected 5, actual 1, distance 4 (18874368 ULPs)");
}

TEST(Harness, FailsOnAValueThatIsOneUlpOff) {
  EXPECT_EQ(OutcomeWith("[2, 5]", "[2, 5.0000005]"),
            "failed 9: buffer \"y\": 1 of 2 values differs\n"
            "  first: y[1] expected 5.0000005, actual 5, distance 4.76837e-07 (1 ULP)\n"
            "  worst: y[1] expected 5.0000005, actual 5, distance 4.76837e-07 (1 ULP)");
  EXPECT_EQ(OutcomeWith("[2, 5]", "{ data = [2, 5.0000005], ulps = 1 }"), "passed");
}

TEST(Harness, FailsWithoutACopyBackWhateverTheHostHas) {
  const std::string unchanged = Replaced(kCase, "[2, 5]", "[1, 1]");
  const std::string_view cause =
      R"(: buffer "y" has no result: nothing copies it back after a kernel has run)";
  EXPECT_TRUE(Outcome(Replaced(unchanged, "[1, 1]", "[1, 1], copy_back = false")).ends_with(cause));
  constexpr std::string_view kReadFirst = "[[steps]]\nread = 'y'\n[[steps]]";
  EXPECT_TRUE(Outcome(Replaced(unchanged, "[[steps]]", kReadFirst)).ends_with(cause));
  EXPECT_EQ(Outcome(Replaced(Replaced(kCase, "[[steps]]", kReadFirst), "[expect]",
                             "[[steps]]\nread = 'y'\n[expect]")),
            "passed");
}

TEST(Harness, ChecksArgumentsAgainstTheSignature) {
  EXPECT_EQ(
      OutcomeWith(kArgs, R"(["x", 3, "y", { local_count = 2 }])"),
      R"(invalid 7: argument "a" of kernel "axmy": it is of type float, so it takes a number)");
  EXPECT_EQ(
      OutcomeWith(R"(x = "x")", "x = 0"),
      R"(invalid 7: argument "x" of kernel "axmy": it points to float, so it takes a buffer's name)");
  EXPECT_EQ(
      OutcomeWith(R"("float")", R"("int")"),
      R"(invalid 7: argument "x" of kernel "axmy": it points to float, but buffer "x" holds int)");
  EXPECT_EQ(
      OutcomeWith("{ local_count = 2 }", "2"),
      R"(invalid 7: argument "scratch" of kernel "axmy": it points to local memory, so it takes { local_count = N } or { local_bytes = N })");
  EXPECT_EQ(OutcomeWith("a = 3", "a = [3, 3]"),
            R"(invalid 7: argument "a" of kernel "axmy": it is of type float, but has 2 values)");
  EXPECT_EQ(OutcomeWith("a = 3", R"(a = { type = "int", value = 3 })"),
            R"(invalid 7: argument "a" of kernel "axmy": it is of type float, not int)");
  EXPECT_EQ(OutcomeWith("a = 3, ", ""), R"(invalid 7: argument "a" of kernel "axmy" is missing)");
  EXPECT_EQ(OutcomeWith("scratch", "scrach"),
            R"(invalid 7: kernel "axmy" has no argument "scrach"; did you mean "scratch"?)");
  EXPECT_EQ(OutcomeWith(kArgs, "[3, 4]"), R"(invalid 7: kernel "axmy" takes 4 arguments, not 2)");
  EXPECT_EQ(OutcomeWith("axmy", "axpy"),
            R"(invalid 5: unknown kernel "axpy"; did you mean "axmy"?)");
  EXPECT_EQ(
      OutcomeWith("axmy", "sampled"),
      R"(invalid 7: argument "a" of kernel "sampled": it is a sampler, so it takes { sampler = { ... } })");
  EXPECT_EQ(
      OutcomeWith("axmy", "paired"),
      R"(invalid 7: argument "a" of kernel "paired": its type is not known; state it, as in { type = "float", value = 2 } or { struct = [...] })");
}

TEST(Harness, PassesBuffersOfHalves) {
  constexpr std::string_view kOnHalves = R"(
typedef half stored;
kernel void axmy(float a, global const half* x, global stored* y, local int* scratch) {
  size_t i = get_global_id(0);
  vstore_half(a * vload_half(i, x) - vload_half(i, y), i, y);
})";
  const std::string text = Replaced(kCase, "float", "half");
  EXPECT_EQ(Outcome(Replaced(text, "float", "half"), kOnHalves), "passed");
  EXPECT_EQ(
      Outcome(text, kOnHalves),
      R"(invalid 7: argument "y" of kernel "axmy": it points to stored (half), but buffer "y" holds float)");
}

TEST(Harness, SeesThroughTypedefs) {
  const std::string text = Replaced(Replaced(kCase, "axmy", "hidden"), "[2, 5]", "[3, 3]");
  EXPECT_EQ(Outcome(text), "passed");
  EXPECT_EQ(
      Outcome(Replaced(text, R"("float", data = [1, 1])", R"("int", data = [1, 1])")),
      R"(invalid 7: argument "y" of kernel "hidden": it points to real (float), but buffer "y" holds int)");
}

TEST(Harness, PassesEveryScalarAndVectorType) {
  std::string text = "source = 'k.cl'\n";
  std::string source;
  std::string steps;
  for (const std::string scalar :
       {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"}) {
    std::string parameters;
    std::string body;
    std::string args;
    for (const std::string width : {"", "2", "3", "4", "8", "16"}) {
      const std::string type = scalar + width;
      text += "buffers." + type + " = { type = '" + type + "', count = 2, fill = 5 }\n";
      text += "expect." + type + " = { fill = 12 }\n";
      parameters += ", global " + type + "* p" + width + ", " + type + " v" + width;
      body += "p" + width + "[get_global_id(0)] += v" + width + ";";
      args += "'" + type + "', 7, ";
    }
    source += "kernel void add_" + scalar + "(" + parameters.substr(2) + ") {" + body + "}\n";
    steps += "{ kernel = 'add_" + scalar + "', global = 2, args = [" + args + "] },\n";
  }
  EXPECT_EQ(Outcome(text + "steps = [" + steps + "]", source), "passed");
}

TEST(Harness, RefusesMoreLocalMemoryThanTheDeviceHas) {
  EXPECT_EQ(
      OutcomeWith("local_count = 2", "local_count = 1000000000"),
      R"(failed 7: the arguments of kernel "axmy" take 4000000000 bytes of local memory, and the device has )" +
          std::to_string(test::PoclDevice().Info<CL_DEVICE_LOCAL_MEM_SIZE>()));
}

TEST(Harness, ShowsTheBuildLogWithTheKernelsOwnLine) {
  const std::string outcome = Outcome(kCase, "kernel void axmy() {\n  oops;\n}");
  EXPECT_TRUE(outcome.starts_with("failed 1: clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE"))
      << outcome;
  EXPECT_NE(outcome.find("k.cl:2:3: use of undeclared identifier 'oops'"), std::string::npos)
      << outcome;
}

TEST(Harness, RunsABinaryFile) {
  const Program program = Program::FromSource(Context(test::PoclDevice()), kSource);
  program.Build({.options = "-cl-kernel-arg-info"});
  const Binary binary = program.Binaries().at(0);
  test::WriteFile("k.bin", {reinterpret_cast<const char*>(binary.data()), binary.size()});
  EXPECT_EQ(OutcomeWith(R"(source = "k.cl")", R"(binary = "k.bin")"), "passed");
  // With both, the source gives only the signature.
  EXPECT_EQ(
      Outcome("binary = 'k.bin'\n" + std::string(kCase), Replaced(kSource, "- y[i]", "+ y[i]")),
      "passed");
}

TEST(Harness, NamesAForeignBinary) {
  test::WriteFile("foreign.bin", std::string(256, 'x'));
  const std::string outcome = OutcomeWith(R"(source = "k.cl")", R"(binary = "foreign.bin")");
  EXPECT_TRUE(
      outcome.starts_with("failed 1: clCreateProgramWithBinary failed with CL_INVALID_BINARY"))
      << outcome;
}

}  // namespace
}  // namespace clrig
