#include "clrig/tools/golden/parse/load_case.h"

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/tests/tools/golden/case_files.h"
#include "clrig/tools/golden/data/case_error.h"

namespace clrig::internal::golden {
namespace {

using test::Replaced;

constexpr std::string_view kCase = R"(source = "k.cl"
[buffers]
x = { type = "float", data = [1, 2, 3, 4] }
y = { type = "int", count = 4 }
[[steps]]
kernel = "k"
global = [4]
args = { a = 2.0, x = "x" }
[expect]
y = { data = [5, 6, 7, 8] }
)";
constexpr std::string_view kX = R"(type = "float", data = [1, 2, 3, 4])";

Case Load(std::string_view text) {
  test::WriteFile("k.cl", "kernel void k() {}");
  return CaseFile(test::WriteCase(text)).Load(0);
}

Case LoadWith(std::string_view from, std::string_view to) {
  return Load(Replaced(kCase, from, to));
}

// "LINE: CAUSE"
std::string Refusal(std::string_view text) {
  try {
    Load(text);
  } catch (const CaseError& error) {
    return std::to_string(error.line()) + ": " + error.what();
  }
  return "accepted";
}

std::string RefusalWith(std::string_view from, std::string_view to) {
  return Refusal(Replaced(kCase, from, to));
}

std::vector<Number> ValuesOfX(std::string_view keys) {
  const Case golden = LoadWith(kX, keys);
  const Array& array = golden.buffers[0].data;
  std::vector<Number> values(array.value_count());
  for (size_t i = 0; i < values.size(); ++i) values[i] = array.Get(i);
  return values;
}

using Values = std::vector<Number>;

TEST(LoadCase, ReadsEachFormOfContents) {
  EXPECT_EQ(ValuesOfX(kX), (Values{1, 2, 3, 4}));
  EXPECT_EQ(ValuesOfX(R"(type = "int", data = 7.0)"), Values{7});
  EXPECT_EQ(ValuesOfX(R"(type = "int", count = 2)"), (Values{0, 0}));
  EXPECT_EQ(ValuesOfX(R"(type = "unsigned char", data = [true, 0xFF])"), (Values{1, 255}));
  EXPECT_EQ(ValuesOfX(R"(type = "ulong", data = ["18446744073709551615"])"), Values{UINT64_MAX});
  EXPECT_EQ(ValuesOfX(R"(type = "short3", data = [[1, 2, 3], [4, 5, 6]])"),
            (Values{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(ValuesOfX(R"(type = "char2", count = 2, fill = [1, -1])"), (Values{1, -1, 1, -1}));
  EXPECT_EQ(ValuesOfX(R"(type = "double3", count = 1, fill = 0.5)"), (Values{0.5, 0.5, 0.5}));
  EXPECT_TRUE(std::signbit(ValuesOfX(R"(type = "float", data = [-0.0])")[0]));
}

// The published outputs of SplitMix64 for the seed 1234567.
TEST(LoadCase, GeneratesTheDocumentedSequence) {
  EXPECT_EQ(ValuesOfX(R"(type = "ulong", count = 2, random = { seed = 1234567 })"),
            (Values{6457827717110365317U, 3203168211198807973U}));
  EXPECT_EQ(
      ValuesOfX(R"(type = "int2", count = 1, random = { seed = 1234567, min = -5, max = 4 })"),
      (Values{2, -2}));
  EXPECT_EQ(ValuesOfX(R"(type = "double", count = 1, random = { seed = 1234567 })"),
            Values{(6457827717110365317U >> 11U) * 0x1p-53});
}

TEST(LoadCase, AcceptsShortForms) {
  const Case golden = Load(R"(version = 1
    description = "One value stands for an array of one."
    source = "k.cl"
    queues = ["b", "a"]
    buffers.y = { type = "int", count = 2.0 }
    steps = [{ kernel = "k", global = 2, local = 1, queue = "a", after = "w", args = [{ buffer = "y" }] },
             { write = "y", name = "w" }]
    expect.y = [5, 6])");
  EXPECT_EQ(std::get<KernelStep>(golden.steps[0].action).range, NDRange(2).WithLocal({1}));
  EXPECT_EQ(golden.steps[0].queue, 1);
  EXPECT_EQ(golden.steps[1].queue, 0);
  EXPECT_EQ(golden.enqueue_order, (std::vector<size_t>{1, 0}));
  EXPECT_EQ(golden.expectations[0].data.Get(1), 6);
}

TEST(LoadCase, RefusesBadFiles) {
  EXPECT_EQ(RefusalWith("[4]", "[4"),
            "8: not valid TOML: Error while parsing array: expected comma or closing ']', saw 'a'");
  EXPECT_EQ(Refusal(""), R"(1: the case needs "source")");
  EXPECT_EQ(Refusal(std::string_view("s\0o\0", 4)),
            "1: cannot read the case: the file is binary, or UTF-16 with no byte order mark; save "
            "it as UTF-8");
  EXPECT_EQ(RefusalWith("source", "version = 2\nsource"),
            "1: this clrig reads only version 1 of the format");
  EXPECT_EQ(RefusalWith("k.cl", "none.cl"), "1: none.cl: No such file or directory");
  EXPECT_EQ(RefusalWith("k.cl", "."), "1: .: not a regular file");
  EXPECT_EQ(RefusalWith("[1, 2, 3, 4]", R"("k.cl")"),
            R"(3: k.cl: not a .npy file; name it .csv or .bin, or give its "format")");
}

TEST(LoadCase, SuggestsTheNearestName) {
  EXPECT_EQ(RefusalWith("global", "globl"), R"(7: unknown key "globl"; did you mean "global"?)");
  EXPECT_EQ(RefusalWith("[expect]", "[expected]"),
            R"(9: unknown key "expected"; did you mean "expect"?)");
  EXPECT_EQ(RefusalWith("kernel", "kernal"), R"(6: unknown key "kernal"; did you mean "kernel"?)");
  EXPECT_EQ(RefusalWith(R"(x = "x")", R"(x = "input")"),
            R"(8: unknown buffer "input"; the choices are x, y)");
  EXPECT_EQ(RefusalWith("global", "queue = \"mian\"\nglobal"),
            R"(7: unknown queue "mian"; did you mean "main"?)");
  EXPECT_EQ(RefusalWith("global", "after = \"K\"\nglobal"),
            R"(7: unknown step "K"; did you mean "k"?)");
  EXPECT_EQ(RefusalWith("float", "float32"),
            R"(3: type: "float32" is NumPy's name; write "float")");
  EXPECT_EQ(
      RefusalWith("float", "float5"),
      R"(3: type: "float5" is not a scalar type or a vector of 2, 3, 4, 8 or 16; did you mean "float"?)");
}

TEST(LoadCase, RefusesBadBuffers) {
  const auto refusal = [](std::string_view keys) { return RefusalWith(kX, keys); };
  EXPECT_EQ(refusal("count = 4"), R"(3: buffer "x" needs "type")");
  EXPECT_EQ(refusal(R"(type = "int")"), R"(3: buffer "x" needs "data" or "count")");
  EXPECT_EQ(refusal(R"(type = "int", data = [])"), "3: data: there are no values");
  EXPECT_EQ(refusal(R"(type = "int", count = -1)"),
            R"(3: "count" must be a whole number, 1 or more, not -1)");
  EXPECT_EQ(refusal(R"(type = "int", count = 3, data = [1])"),
            R"(3: "data" has 1 elements of int, but the buffer has 3)");
  EXPECT_EQ(refusal(R"(type = "int", data = [1], fill = 1)"),
            R"(3: give "data" or "fill", not both)");
  EXPECT_EQ(refusal(R"(type = "int", data = [1, 2.5])"),
            "3: data: at index 1, 2.5 is not a whole number, so it does not fit int");
  EXPECT_EQ(refusal(R"(type = "uchar", data = [256])"),
            "3: data: at index 0, 256 is outside the range of uchar, 0 to 255");
  EXPECT_EQ(refusal(R"(type = "int", data = [[1, 2], [3]])"),
            R"(3: the rows of "data" differ in length)");
  EXPECT_EQ(refusal(R"(type = "int2", data = [1, 2, 3])"),
            "3: data: 3 values do not make whole elements: int2 is a vector of 2 ints");
  EXPECT_EQ(refusal(R"(type = "int3", data = [[1, 2, 3, 0]])"),
            "3: data: the rows have 4 values, but int3 has 3; leave out the padding, or use int4");
  EXPECT_EQ(refusal(R"(type = "int", count = 1, random = {})"), R"(3: "random" needs "seed")");
  EXPECT_EQ(refusal(R"(type = "float", count = 1, random = { seed = 1, min = 2 })"),
            "3: random: min, 2, is above max, 1");
}

TEST(LoadCase, RefusesWhatPassesALimit) {
  EXPECT_EQ(RefusalWith("count = 4", "count = 9000000000000000000"),
            "4: y: 9000000000000000000 elements of int take the case past its limit of 4096 MiB of "
            "arrays");
  std::string buffers = "[buffers]\n";
  for (int i = 0; i < 4095; ++i) buffers += "b" + std::to_string(i) + " = {}\n";
  EXPECT_EQ(RefusalWith("[buffers]\n", buffers),
            "2: the case has 4097 buffers, and the limit is 4096");
}

TEST(LoadCase, RefusesAKeyThatWouldOverflowTheStack) {
  std::string key;
  std::string numbers;
  for (int i = 0; i < 1000; ++i) {
    key += R"(a."\",".'='.)";
    numbers += "0.5, ";
  }
  EXPECT_EQ(Refusal("\n" + key + "a = 1"), "2: a key has more than 256 parts");
  EXPECT_EQ(RefusalWith("[1, 2, 3, 4] }", "[" + numbers + "] }  # " + key), "accepted");
}

TEST(LoadCase, RefusesBadSteps) {
  EXPECT_EQ(RefusalWith(R"("k")", R"("k\u0000x")"), R"(6: "kernel" holds a NUL)");
  EXPECT_EQ(RefusalWith("global = [4]", ""), R"(5: a kernel step needs "global")");
  EXPECT_EQ(RefusalWith("[4]", "[1, 1, 1, 1]"), R"(7: "global" must have 1 to 3 sizes, not 4)");
  EXPECT_EQ(RefusalWith("[4]", "[4]\nlocal = [3]"),
            "8: the local size 3 does not divide the global size 4");
  EXPECT_EQ(RefusalWith("[4]", "[4]\noffset = [0, 0]"),
            R"(8: "offset" and "global" must have as many sizes, not 2 and 1)");
  EXPECT_EQ(RefusalWith("[4]", "[4]\nread = \"x\""), R"(8: give "kernel" or "read", not both)");
  EXPECT_EQ(RefusalWith("2.0", "{ local = 4 }"),
            R"(8: "local" has no unit; write "local_count" for elements, or "local_bytes")");
  EXPECT_EQ(RefusalWith("[buffers]", "queues = ['a', 'a']\n[buffers]"),
            R"(2: two queues are called "a")");
  EXPECT_EQ(RefusalWith("[expect]", "[[steps]]\nkernel = 'k'\nglobal = 1\nafter = 'k'\n[expect]"),
            R"(12: 2 steps are called "k"; give each its own "name")");
}

TEST(LoadCase, RefusesACycle) {
  EXPECT_EQ(
      RefusalWith("[expect]", "after = 'late'\n[[steps]]\nname = 'late'\nread = 'y'\n[expect]"),
      R"(5: the steps form a cycle: "k" waits for "late", which follows "k" on an in-order queue)");
}

TEST(LoadCase, RefusesBadExpectations) {
  EXPECT_EQ(RefusalWith("y = { data = [5, 6, 7, 8] }", ""),
            "9: the case expects nothing; name a buffer under [expect]");
  EXPECT_EQ(RefusalWith("7, 8]", "7]"),
            R"(10: "data" has 3 elements of int, but the buffer has 4)");
  EXPECT_EQ(RefusalWith("8]", "8], abs = -1"),
            R"(10: "abs" must be a finite number, 0 or more, not -1)");
  EXPECT_EQ(RefusalWith("8]", "8], ulps = 1"),
            R"(10: int has no ULPs; leave "ulps" out for an exact match, or use "abs")");
}

TEST(LoadCase, RefusesWhatBinaryRuntimeCannotDo) {
  const std::string binary = "binary = true\n" + std::string(kCase);
  EXPECT_EQ(Refusal("queues = ['a']\n" + binary),
            "1: a binary case runs on BinaryRuntime's one queue");
  EXPECT_EQ(Refusal(binary + "[[steps]]\nread = 'y'"), "13: a binary case has only kernel steps");
  EXPECT_EQ(
      Refusal(Replaced(binary, "count = 4", "count = 4, upload = false")),
      R"(5: a binary case moves buffers with each launch; only a step can have "copy_back = false")");
}

}  // namespace
}  // namespace clrig::internal::golden
