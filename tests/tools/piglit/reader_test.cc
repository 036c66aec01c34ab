#include <cmath>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/piglit/literals.h"
#include "clrig/tools/golden/piglit/parse_file.h"

namespace clrig::internal::golden::piglit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// `lines` starts on line 5.
std::string InTest(const std::string& lines) {
  return "/*!\n[config]\nkernel_name: k\n[test]\n" + lines + "\n!*/\nkernel void k() {}\n";
}

std::string Refusal(const std::string& text, Form form = Form::kSource) {
  try {
    ParseTestFile(text, form);
  } catch (const CaseError& error) {
    return std::to_string(error.line()) + ": " + error.what();
  }
  return "accepted";
}

TEST(PiglitReader, GivesTestsTheDefaultsOfTheConfig) {
  const TestFile file = ParseTestFile(R"(/*! Doxygen's. */
/*!
[config]  # a comment
kernel_name: first
dimensions: 2
global_size: 4 6 0
[test]
name: a: b
[ test ]
name: a: b
kernel_name: second
local_size: NULL
global_offset: 1 2 0
[test]
!*/)",
                                      Form::kSource);
  ASSERT_EQ(file.tests.size(), 3);
  EXPECT_EQ(file.tests[0].name, "a: b");
  EXPECT_EQ(file.tests[1].name, "a: b (line 9)");
  EXPECT_EQ(file.tests[2].name, "test 3");
  EXPECT_EQ(file.tests[0].local.value, (Sizes{1, 1, 1}));
  EXPECT_EQ(file.tests[1].local.value, std::nullopt);
  EXPECT_EQ(file.tests[1].offset, (Sizes{1, 2, 0}));
  EXPECT_EQ(file.tests[1].kernel.value, "second");
  EXPECT_EQ(file.tests[2].kernel.value, "first");
  EXPECT_EQ(file.tests[2].global, (Sizes{4, 6, 0}));
}

TEST(PiglitReader, JoinsLinesAroundComments) {
  const TestFile file = ParseTestFile(
      InTest("arg_out: 1 buffer float3[1] 1 \\ # one\n  2 3 \\\n tolerance 4 ulp"), Form::kSource);
  const Argument& output = file.tests[0].outputs.at(1);
  EXPECT_THAT(output.values, ElementsAre(1, 2, 3));
  EXPECT_EQ(output.tolerance.ulps, 4);
  EXPECT_EQ(output.byte_size(), 16);
  EXPECT_EQ(output.line, 5);
}

TEST(PiglitReader, KeepsTheLinesOfAnEmbeddedProgram) {
  const TestFile file = ParseTestFile(
      "[config]\n[program source]\n#define A\nint a\n[2]\n;\n[test]\nkernel_name: k\n",
      Form::kProgramTest);
  EXPECT_EQ(file.program.contents, "\n\n#define A\nint a\n[2]\n;\n");
  EXPECT_EQ(file.tests.at(0).line, 7);
}

TEST(PiglitReader, ReadsNumbersAsCDoes) {
  EXPECT_EQ(ParseScalar("0xFF", Scalar::kChar), -1);
  EXPECT_EQ(ParseScalar("-0x10", Scalar::kInt), -16);
  EXPECT_EQ(ParseScalar("+010", Scalar::kUint), 8);
  EXPECT_EQ(ParseScalar("18446744073709551615", Scalar::kUlong), UINT64_MAX);
  EXPECT_EQ(ParseScalar("-9223372036854775808", Scalar::kLong), INT64_MIN);
  EXPECT_EQ(ParseScalar("-0x1.8p1", Scalar::kFloat), -3);
  EXPECT_EQ(ParseScalar("0x1p-1074", Scalar::kDouble), 0x1p-1074);
  EXPECT_EQ(ParseScalar("0.1", Scalar::kFloat), 0.1F);
  EXPECT_EQ(ParseScalar("1e39", Scalar::kFloat), INFINITY);
  EXPECT_EQ(ParseScalar("-Infinity", Scalar::kHalf), -INFINITY);
  EXPECT_EQ(ParseScalar("-2051.9", Scalar::kHalf), -2050);
  EXPECT_TRUE(std::isnan(ParseScalar("NaN", Scalar::kDouble)));
  EXPECT_TRUE(std::signbit(ParseScalar("-0.0", Scalar::kFloat)));
}

TEST(PiglitReader, NamesTheLineAndCauseOfABadKey) {
  const std::string image = "image_type 2d image_width 1 image_height 1 image_channel_order ";
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"global_sise: 1 1 1", "did you mean \"global_size\"?"},
      {"global_size: 4", "one of the three sizes is missing"},
      {"dimensions: 4", "4 is more than 3"},
      {"name:", "has no value"},
      {"name: " + std::string(2000, 'x'), "the limit is 1024 bytes"},
      {"1 2 3", "after a backslash"},
      {"[tests]", "did you mean \"test\"?"},
      {"[config]", "only one [config]"},
      {"[program source]", "has a program already"},
      {"expect_test_fail: yes", "is not true, false"},
      {"arg_in: 0 buffer int2[2] 1 2 3", "int2[2] takes 4 values, not 3"},
      {"arg_in: 0 buffer int 1", "such as int[4]"},
      {"arg_in: 0 buffer int[0] repeat 1", "at least one element"},
      {"arg_in: 0 buffer long16[99999999999] random", "past the limit of 4096 MiB"},
      {"arg_in: 0 int 1.5", "\"1.5\" is not a whole number"},
      {"arg_in: 0 int 09", "means octal"},
      {"arg_in: 0 uint -1", "must not be negative"},
      {"arg_in: 0 ulong 18446744073709551616", "does not fit in 64 bits"},
      {"arg_in: 0 float 1,5", "\"1,5\" is not a number"},
      {"arg_in: 0 float --1", "is not a number"},
      {"arg_in: 0 buffer int[1] 1 tolerance 1", "only an output has a tolerance"},
      {"arg_out: 0 int 1", "only a buffer or an image"},
      {"arg_out: 0 buffer int[1] random", "an output needs values"},
      {"arg_out: 0 buffer int[1] 1 tolerance 1 ulp", "needs a floating type"},
      {"arg_out: 0 buffer float[1] 1 tolerance -1", "must be 0 or more"},
      {"arg_out: 0 buffer float[1] 1 tolerance 1 ulps", "\"ulps\" is left over"},
      {"arg_in: 0 image float 1 " + image + "RGBA image_channel_data_type FLOAT", "has 16 bytes"},
      {"arg_in: 0 image float 1 " + image + "RGBAA", "did you mean \"RGBA\"?"},
      {"arg_in: 0 sampler filter_mode linear", "normalized_coords must come next"},
  };
  for (const auto& [line, cause] : mistakes)
    EXPECT_THAT(Refusal(InTest(line)), testing::AllOf(StartsWith("5: "), HasSubstr(cause))) << line;
}

TEST(PiglitReader, RefusesArgumentsThatContradictEachOther) {
  EXPECT_EQ(Refusal(InTest("arg_in: 0 int 1\narg_in: 0 int 2")),
            "6: arg_in: line 5 has argument 0 already");
  EXPECT_EQ(Refusal(InTest("arg_in: 0 buffer int[2] 1 2\narg_out: 0 buffer int[1] 1")),
            "6: arg_out: argument 0 has 4 bytes here, but 8 on line 5");
  EXPECT_THAT(Refusal(InTest("arg_in: 0 buffer int[1] NULL\narg_out: 0 buffer int[1] 1")),
              HasSubstr("only a buffer with contents"));
}

TEST(PiglitReader, RefusesAnIncompleteFile) {
  EXPECT_EQ(Refusal("\n/*!\n[config]\n"), "2: the config comment does not end with !*/");
  EXPECT_THAT(Refusal("/*!\n[test]\n!*/"), StartsWith("2: [config] must come before"));
  EXPECT_THAT(Refusal("/*!\n[config]\n[test]\n!*/"), StartsWith("3: neither this test nor"));
  EXPECT_THAT(Refusal("/*!\n[config]\nexpect_build_fail: 1\n[test]\n!*/"), StartsWith("4: a file"));
  EXPECT_THAT(Refusal("/*!\n[config]\nclc_version_min: 1.2\n!*/"), HasSubstr("write 12"));
  EXPECT_THAT(Refusal("", Form::kProgramTest), StartsWith("1: there is no [config]"));
  EXPECT_THAT(Refusal("[config]", Form::kProgramTest), StartsWith("1: there is no program"));
}

TEST(PiglitReader, LimitsTheNumberOfTests) {
  std::string tests;
  for (int i = 0; i < 65536; ++i) tests += "[test]\n";
  EXPECT_EQ(Refusal(InTest(tests)), "65540: the limit is 65536 tests in a file");
}

}  // namespace
}  // namespace clrig::internal::golden::piglit
