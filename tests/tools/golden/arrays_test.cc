#include <initializer_list>
#include <limits>
#include <sstream>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "clrig/tests/tools/golden/case_files.h"
#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/compare.h"
#include "clrig/tools/golden/data/mismatch_report.h"
#include "clrig/tools/golden/data/npy.h"

namespace clrig::internal::golden {
namespace {

constexpr Number kNan = std::numeric_limits<Number>::quiet_NaN();

Array Make(std::string_view type_name, std::initializer_list<Number> values) {
  const ElementType type = ParseElementType(type_name);
  Array array(type, values.size() / type.width);
  size_t index = 0;
  for (const Number value : values) array.Set(index++, value);
  return array;
}

std::string Report(const Array& expected, const Array& actual, const Tolerance& tolerance = {}) {
  const std::optional<Mismatch> mismatch = Compare(expected, actual, tolerance);
  return mismatch ? DescribeMismatch("y", expected, tolerance, *mismatch) : "equal";
}

TEST(Compare, ReportsTheCountTheFirstAndTheWorst) {
  EXPECT_EQ(Report(Make("float", {2, 4, 6, 8}), Make("float", {2, 5, 6, 16}), {.ulps = 2}),
            "buffer \"y\": 2 of 4 values differ by more than 2 ULPs\n"
            "  first: y[1] expected 4, actual 5, distance 1 (2097152 ULPs)\n"
            "  worst: y[3] expected 8, actual 16, distance 8 (8388608 ULPs)");
}

TEST(Compare, RanksByTheBoundInUse) {
  EXPECT_EQ(Report(Make("int", {1000, 2}), Make("int", {1500, 4}), {.rel = 0.25}),
            "buffer \"y\": 2 of 2 values differ by more than 0.25 relative\n"
            "  first: y[0] expected 1000, actual 1500, distance 500 (0.5 relative)\n"
            "  worst: y[1] expected 2, actual 4, distance 2 (1 relative)");
}

TEST(Compare, KeepsAllSixtyFourBits) {
  EXPECT_EQ(Report(Make("ulong", {UINT64_MAX}), Make("ulong", {UINT64_MAX - 1})),
            "buffer \"y\": 1 of 1 values differs\n"
            "  first: y[0] expected 18446744073709551615, actual 18446744073709551614, distance 1\n"
            "  worst: y[0] expected 18446744073709551615, actual 18446744073709551614, distance 1");
}

TEST(Compare, ExplainsZerosAndNans) {
  EXPECT_EQ(Report(Make("double", {0, kNan}), Make("double", {-0.0, -kNan})), "equal");
  EXPECT_EQ(Report(Make("double", {0, 1}), Make("double", {-0.0, kNan}), {.signed_zeros = true}),
            "buffer \"y\": 2 of 2 values differ\n"
            "  first: y[0] expected 0, actual -0, distance 0 (the signs differ)\n"
            "  worst: y[1] expected 1, actual nan, distance inf");
}

TEST(Compare, CountsAHalfsOwnUlps) {
  constexpr Number kInfinity = std::numeric_limits<Number>::infinity();
  const Array expected = Make("half", {1, -0x1p-24, kNan, 0});
  const Array actual = Make("half", {1 + 0x1p-10, 0x1p-24, kNan, -0.0});
  EXPECT_EQ(Report(expected, actual, {.ulps = 2}), "equal");
  EXPECT_EQ(Report(expected, actual, {.abs = 0.001}), "equal");
  EXPECT_EQ(
      Report(expected, actual, {.ulps = 1, .signed_zeros = true}),
      "buffer \"y\": 2 of 4 values differ by more than 1 ULP\n"
      "  first: y[1] expected -5.9604645e-08, actual 5.9604645e-08, distance 1.19209e-07 (2 ULPs)\n"
      "  worst: y[1] expected -5.9604645e-08, actual 5.9604645e-08, distance 1.19209e-07 (2 ULPs)");
  EXPECT_NE(Report(Make("half", {65504}), Make("half", {kInfinity}), {.ulps = 9}), "equal");
}

TEST(Array, RoundsToTheNearestHalfAndRefusesAnOverflow) {
  EXPECT_EQ(Report(Make("half2", {2048, 65504}), Make("half2", {2049, 65519})), "equal");
  EXPECT_THROW(Make("half", {65520}), CaseError);
}

TEST(Compare, NamesTheComponentAndSkipsPadding) {
  const Array expected = Make("char3", {1, 2, 3, 4, 5, 6});
  Array actual = expected.Clone();
  actual.bytes()[3] = std::byte{9};
  EXPECT_EQ(Report(expected, actual), "equal");
  actual.Set(5, -6);
  EXPECT_EQ(Report(expected, actual),
            "buffer \"y\": 1 of 6 values differs\n"
            "  first: y[1].s2 expected 6, actual -6, distance 12\n"
            "  worst: y[1].s2 expected 6, actual -6, distance 12");
}

TEST(Compare, FindsADifferenceAtEveryIndex) {
  const Array expected(ParseElementType("long3"), 300);
  Array actual = expected.Clone();
  for (size_t i = 0; i < expected.value_count(); ++i) {
    actual.Set(i, 1);
    const Mismatch mismatch = Compare(expected, actual, Tolerance{}).value_or(Mismatch{});
    ASSERT_EQ(mismatch.count, 1) << i;
    ASSERT_EQ(mismatch.first.index, i);
    actual.Set(i, 0);
  }
}

// Files that NumPy itself wrote are in command_test.py.
constexpr std::string_view kHeader = "{'descr': '|u1', 'fortran_order': False, 'shape': (3,), }\n";

std::string Npy(std::string_view header) {
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' +
         std::string(header) + "\x01\x02\xFF";
}

std::string NpyRefusal(const std::string& file, std::string_view type = "int") {
  std::istringstream stream(file);
  ArrayBudget budget;
  try {
    ReadNpy(stream, file.size(), ParseElementType(type), budget);
  } catch (const CaseError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(ReadNpy, RefusesAFileCutAnywhere) {
  const std::string file = Npy(kHeader);
  EXPECT_EQ(NpyRefusal(file), "accepted");
  EXPECT_EQ(NpyRefusal(""), "the file is empty");
  for (size_t size = 1; size < file.size(); ++size) {
    EXPECT_TRUE(NpyRefusal(file.substr(0, size)).starts_with("the file is cut short")) << size;
  }
}

TEST(ReadNpy, NamesWhatIsWrong) {
  const auto refusal = [](std::string_view from, std::string_view to) {
    return NpyRefusal(Npy(test::Replaced(kHeader, from, to)));
  };
  EXPECT_EQ(refusal("3,", "2,"),
            "the file is too long: its header describes 2 bytes of values, and 3 follow");
  EXPECT_EQ(refusal("3,", "4294967296, 4294967296"),
            "the .npy header describes more bytes than any file can hold");
  EXPECT_EQ(refusal("3,", "-3,"), "the .npy header is damaged: expected a size");
  EXPECT_EQ(refusal("'shape': (3,), ", ""), "the .npy header is damaged: expected shape");
  EXPECT_EQ(refusal("|u1", "<c8"),
            "the array's dtype is '<c8'; save booleans, integers, float16, float32 or float64");
  EXPECT_EQ(refusal("'|u1'", "[('a', '|u1')]"), "the array has named fields; save plain numbers");
  EXPECT_EQ(NpyRefusal("PK\x03\x04"),
            "this is a .npz archive or a workbook; use numpy.save, or save a sheet as CSV");
  EXPECT_EQ(NpyRefusal(Npy(kHeader), "char"),
            "at index 2, 255 is outside the range of char, -128 to 127");
}

}  // namespace
}  // namespace clrig::internal::golden
