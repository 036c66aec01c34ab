#include <filesystem>
#include <fstream>
#include <memory>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clrig/fakes/sim/simulator.h"
#include "clrig/tests/support/pocl.h"
#include "clrig/tools/golden/data/files.h"
#include "clrig/tools/golden/golden.h"
#include "clrig/tools/golden/piglit/piglit.h"

namespace clrig::internal::golden {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kKernels = R"(
kernel void add(global int3* out, global const int3* in, int3 step) {
  const size_t i = get_global_id(0) - get_global_offset(0);
  out[i] = in[i] + step + (int)get_global_offset(0);
}
kernel void halve(global float* values) { values[get_global_id(0)] /= 2; }
kernel void reverse(global int* values, local int* scratch, global int* nothing) {
  const size_t i = get_local_id(0);
  scratch[i] = i + (nothing != 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  values[i] = scratch[get_local_size(0) - 1 - i];
}
kernel void shift(write_only image2d_t out, read_only image2d_t in, sampler_t sampler) {
  const int2 at = (int2)(get_global_id(0), 0);
  write_imageui(out, at, read_imageui(in, sampler, at + (int2)(1, 0)));
})";

// The parameter is the backend.
class PiglitRunner : public testing::TestWithParam<std::string> {
 protected:
  PiglitRunner() {
    test::PreparePocl();
    fs::remove_all(folder_);
  }

  std::string Write(const std::string& name, std::string_view contents) {
    const fs::path path = folder_ / name;
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << contents;
    return path;
  }

  // For each test its outcome, and then the line and message of each problem.
  std::vector<std::string> Run(const std::string& path) {
    constexpr std::array kOutcomes = {"passed", "failed", "invalid", "skipped"};
    std::vector<std::string> results;
    for (const CaseId& id : ListPiglitTests(path)) {
      const GoldenResult result = RunPiglitTest(workbench_, id, warnings_);
      std::string& text = results.emplace_back(kOutcomes.at(static_cast<size_t>(result.outcome)));
      for (const GoldenProblem& problem : result.problems)
        text += ' ' + std::to_string(problem.line) + ": " + problem.message;
    }
    return results;
  }

  // `config` starts on line 3. The kernels are in a file apart, so that they are compiled once.
  std::vector<std::string> RunKernels(const std::string& config) {
    Write("kernels.cl", kKernels);
    return Run(Write("a.program_test", "[config]\nprogram_source_file: kernels.cl\n" + config));
  }

  const fs::path folder_ = fs::path(testing::TempDir()) / "piglit tests é";
  std::vector<Finding>* warnings_ = nullptr;
  Simulator simulator_{{.engine = KernelEngine::kPocl}};
  Workbench workbench_{GetParam() == "sim" ? static_cast<Api&>(simulator_) : test::PoclApi(), {}};
};

INSTANTIATE_TEST_SUITE_P(On, PiglitRunner, testing::Values("sim", "pocl"),
                         [](const auto& backend) { return backend.param; });

TEST_P(PiglitRunner, BindsEveryKindOfArgument) {
  const std::string format =
      " image_type 2d image_width 2 image_height 1 image_channel_order RGBA"
      " image_channel_data_type UNSIGNED_INT8\n";
  EXPECT_THAT(RunKernels(R"(global_size: 2 0 0
[test]
kernel_name: add
global_offset: 100 0 0
arg_out: 0 buffer int3[2] 111 122 131 112 121 132
arg_in: 1 buffer int3[2] repeat 1 2
arg_in: 2 int3 10 20 30
[test]
kernel_name: reverse
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uchar[16] random
arg_out: 0 buffer int[4] 3 2 1 0
arg_in: 1 buffer int[4] NULL
arg_in: 2 buffer int[4] NULL
[test]
kernel_name: shift
arg_in: 2 sampler normalized_coords 0 addressing_mode clamp_to_edge filter_mode nearest
arg_in: 1 image uchar4 1 2 3 4 5 6 7 8)" +
                         format + "arg_out: 0 image uchar4 repeat 5 6 7 8" + format),
              ElementsAre("passed", "passed", "passed"));
}

TEST_P(PiglitRunner, ComparesWithinTheTolerance) {
  const std::string test = "[test]\narg_in: 0 buffer float[1] 2\narg_out: 0 buffer float[1] ";
  EXPECT_THAT(RunKernels("kernel_name: halve\n" + test + "0x1.000004p0 tolerance 1 ulp\n" + test +
                         "0x1.000004p0 tolerance 2 ulp\n" + test + "1.25 tolerance 0.25\n" + test +
                         "1.25 tolerance 0.2\n" + test + "nan tolerance 16777216 ulp\n" + test +
                         "inf tolerance 4 ulp\n" + test + "3\nexpect_test_fail: true\n" + test +
                         "1\nexpect_test_fail: true\n"),
              ElementsAre(AllOf(StartsWith("failed 6: "),
                                HasSubstr("arg0[0] expected 1.0000002, actual 1")),
                          "passed", "passed", StartsWith("failed 15: "), StartsWith("skipped "),
                          StartsWith("failed 21: "), "passed",
                          "failed 28: argument 0 matches, but expect_test_fail is true"));
}

TEST_P(PiglitRunner, WarnsOfWhatPiglitsTesterLetsPass) {
  const std::string tests = R"(kernel_name: halve
[test]
arg_in: 0 buffer float[1] 2
arg_out: 0 buffer float[1] 1
global_size: 2 0 0
[test]
arg_in: 0 buffer float[1] 2
arg_out: 0 buffer float[1] nan
[test]
arg_in: 0 buffer float[2] 2 2
arg_out: 0 buffer float[2] nan 1
[test]
arg_in: 0 buffer float[1] nan
arg_out: 0 buffer float[1] inf)";
  EXPECT_THAT(RunKernels(tests), testing::Each(StartsWith("failed")));

  std::vector<Finding> warnings;
  warnings_ = &warnings;
  EXPECT_THAT(RunKernels(tests),
              ElementsAre("passed", "passed", StartsWith("failed"), StartsWith("failed")));
  ASSERT_EQ(warnings.size(), 2);
  EXPECT_EQ(warnings[0].rule, "kernel-out-of-bounds");
  EXPECT_THAT(warnings[0].message, EndsWith("of argument 0, which has 4 bytes"));
  EXPECT_EQ(warnings[0].calls.at(0).stack.at(0).line, 6);
  EXPECT_THAT(warnings[1].message, HasSubstr("expected nan, actual 1"));
}

TEST_P(PiglitRunner, GoesOnAfterACallFails) {
  EXPECT_THAT(
      RunKernels("kernel_name: halve\n[test]\nkernel_name: none\n[test]\n[test]\n"
                 "arg_in: 0 buffer float[1] 2\narg_out: 0 buffer float[1] 1"),
      ElementsAre(AllOf(StartsWith("failed 5: "), HasSubstr("CL_INVALID_KERNEL_NAME")),
                  AllOf(StartsWith("failed 6: "), HasSubstr("CL_INVALID_KERNEL_ARGS")), "passed"));
}

TEST_P(PiglitRunner, SaysWhyItSkips) {
  EXPECT_THAT(
      RunKernels("require_device_extensions: cl_khr_byte_addressable_store cl_khr_egl_event"),
      ElementsAre("skipped 3: the device lacks cl_khr_egl_event"));
  EXPECT_THAT(RunKernels("require_platform_extensions: cl_khr_egl_event"),
              ElementsAre("skipped 3: the platform lacks cl_khr_egl_event"));
  EXPECT_THAT(RunKernels("require_device_extensions: cl_khr_egl_event cl_khr_fp46"),
              ElementsAre(StartsWith("invalid 3: unknown extension")));
  EXPECT_THAT(RunKernels("kernel_name: halve\n[test]\narg_in: 0 buffer float[1] 2"),
              ElementsAre(EndsWith("no arg_out says what it must give")));
  EXPECT_THAT(RunKernels("clc_version_min: 90"), ElementsAre(EndsWith("the file needs 9.0")));
  EXPECT_THAT(RunKernels("device_regex: (.*)*%"),
              ElementsAre(StartsWith("skipped 3: the device's")));
  EXPECT_THAT(RunKernels("platform_regex: clrig|Portable"), ElementsAre("passed"));
  EXPECT_THAT(RunKernels("platform_regex: ("), ElementsAre(StartsWith("invalid 3: ")));
  EXPECT_THAT(RunKernels("kernel_name: add\ndimensions: 3\nlocal_size: 64 64 64\n[test]"),
              ElementsAre(StartsWith("skipped 5: the device's work-groups end at")));
}

TEST_P(PiglitRunner, BuildsAFileWithNoTest) {
  const auto run = [&](const std::string& config, const std::string& source) {
    return Run(Write("build.cl", "/*!\n[config]\n" + config + "\n!*/\n" + source));
  };
  const std::string needs_11 =
      "#if __OPENCL_C_VERSION__ != V\n#error no\n#endif\nkernel void k(){}";
  EXPECT_THAT(run("clc_version_max: 11\nbuild_options: -D V=110", needs_11), ElementsAre("passed"));
  EXPECT_THAT(run("name: a", "mistake"),
              ElementsAre(AllOf(StartsWith("failed"), HasSubstr(":5:"))));
  EXPECT_THAT(run("expect_build_fail: true", "mistake"), ElementsAre("passed"));
  EXPECT_THAT(run("expect_build_fail: true", "kernel void k() {}"),
              ElementsAre("failed 3: the program builds, but expect_build_fail is true"));
}

TEST_P(PiglitRunner, FindsIncludesFromTheFilesFolder) {
  Write("beside.h", "#define A 1\n");
  Write("more/below.h", "#define B 2\n");
  EXPECT_THAT(Run(Write("includes.cl",
                        "/*!\n[config]\nbuild_options: -I more\n!*/\n"
                        "#include \"beside.h\"\n#include \"below.h\"\n"
                        "kernel void k(global int* x) { *x = A + B; }")),
              ElementsAre("passed"));
}

TEST_P(PiglitRunner, RunsABinary) {
  const Binary binary = workbench_.Build(std::string(kKernels), "", "").Binaries().front();
  std::string bytes;
  for (const std::byte byte : binary) bytes += static_cast<char>(byte);
  Write("kernels.bin", bytes);
  EXPECT_THAT(Run(Write("binary.program_test",
                        "[config]\nprogram_binary_file: kernels.bin\nkernel_name: halve\n[test]\n"
                        "arg_in: 0 buffer float[1] 2\narg_out: 0 buffer float[1] 1")),
              ElementsAre("passed"));
}

TEST_P(PiglitRunner, RunsTheManualsExampleAsWindowsSavesIt) {
  const std::string manual = ReadTextFile("docs/piglit.md");
  const size_t start = manual.find("```c\n") + 5;
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : manual.substr(start, manual.find("```", start) - start))
    saved += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_THAT(Run(Write("SCALE.CL", saved)), ElementsAre("passed", "passed"));
  std::string wide = "\xFF\xFE";
  for (const char c : saved.substr(3)) wide += {c, '\0'};
  EXPECT_THAT(Run(Write("wide.cl", wide)), ElementsAre("passed", "passed"));
}

TEST_P(PiglitRunner, GivesAnUnreadableFileOneInvalidCase) {
  EXPECT_THAT(Run(folder_ / "none.program_test"), ElementsAre(StartsWith("invalid 1: No such")));
  EXPECT_THAT(Run(Write("a.program_test", "[config]\nprogram_source_file: none.cl")),
              ElementsAre(AllOf(StartsWith("invalid 2: "), HasSubstr("none.cl: No such"))));
  std::string utf16;
  for (const char c : std::string("/*!\n[config]\n!*/")) utf16 += {c, '\0'};
  const std::string path = Write("wide.cl", utf16);
  EXPECT_TRUE(IsPiglitFile(path));
  EXPECT_THAT(Run(path), ElementsAre(HasSubstr("save it as UTF-8")));
}

TEST_P(PiglitRunner, FindsTestsButNoPlainKernelsInAFolder) {
  Write("plain.cl", "/*! \\brief Doxygen's. */\n/*! [snippet] */\nkernel void k() {}");
  Write("._a.program_test", "");
  const std::vector<std::string> cases = {Write("a.program_test", ""), Write("b.golden.toml", ""),
                                          Write("c/c.cl", "/*!\n[config]\n!*/")};
  EXPECT_EQ(FindGoldenCases(folder_), cases);
}

}  // namespace
}  // namespace clrig::internal::golden
