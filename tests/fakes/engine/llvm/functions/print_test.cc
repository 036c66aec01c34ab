#include "clrig/fakes/engine/llvm/functions/print.h"

#include <array>
#include <bit>
#include <limits>
#include <type_traits>

#include <gtest/gtest.h>

namespace clrig::internal::helper {
namespace {

using Kind = PrintArgument::Kind;

enum class Half : uint16_t {};

template <typename T>
PrintArgument Passed(const T& value) {
  Kind kind = std::is_pointer_v<T> ? Kind::kPointer : Kind::kInteger;
  if (std::is_floating_point_v<T> || std::is_same_v<T, Half>) kind = Kind::kFloat;
  return {reinterpret_cast<const std::byte*>(&value), kind, sizeof(T), 1};
}

template <typename T, size_t kLanes>
PrintArgument Passed(const std::array<T, kLanes>& vector) {
  PrintArgument argument = Passed(vector[0]);
  argument.lanes = kLanes;
  return argument;
}

constexpr const char* kRefused = "refused";

template <typename... T>
std::string Printed(std::string_view format, T... values) {
  const std::array<PrintArgument, sizeof...(T)> arguments = {Passed(values)...};
  std::string out;
  return Print(format, arguments, out) ? out : kRefused + out;
}

TEST(Print, CopiesText) {
  EXPECT_EQ(Printed(""), "");
  EXPECT_EQ(Printed("a\t100%%\n"), "a\t100%\n");
  EXPECT_EQ(Printed("%%s%s", "foo"), "%sfoo");
  EXPECT_EQ(Printed(std::string_view("a\0%d", 4)), "a");
  EXPECT_EQ(Printed("spare", 1, 2.0), "spare");
}

TEST(Print, AppendsAllOrNothing) {
  std::string out = "a";
  EXPECT_TRUE(Print("b", {}, out));
  EXPECT_FALSE(Print("c%d", {}, out));
  EXPECT_EQ(out, "ab");
}

TEST(Print, PrintsIntegersWithFlagsWidthAndPrecision) {
  EXPECT_EQ(Printed("%5d|%-5d|%05d|%-+5d|% d", 10, 10, -10, 10, 42), "   10|10   |-0010|+10  | 42");
  EXPECT_EQ(Printed("%.5i|%06.5i|%-06i|%.0u|%.d", 100, 100, 100, 0, 0), "00100| 00100|100   ||");
  EXPECT_EQ(Printed("%#o|%#x|%#X|%#X|%04x", 8, 0xABC, 0xABC, 0, 399), "010|0xabc|0XABC|0|018f");
  EXPECT_EQ(Printed("%u|%+u", -1, 1), "4294967295|1");
  EXPECT_EQ(Printed("%040d", 7), std::string(39, '0') + "7");
}

TEST(Print, CutsAScalarToItsLengthModifier) {
  EXPECT_EQ(Printed("%hhd %hhx %hd %ho", 0x180, -128, 0x18001, -32767), "-128 80 -32767 100001");
  constexpr int64_t kLong = -10'000'000'000;
  EXPECT_EQ(Printed("%ld %zd %td", kLong, kLong, kLong), "-10000000000 -10000000000 -10000000000");
  EXPECT_EQ(Printed("%lx", std::numeric_limits<int64_t>::min()), "8000000000000000");
}

TEST(Print, PrintsFloats) {
  EXPECT_EQ(Printed("%f|%08.2f|%.0f|%#.0f", 10.5, 3.14, 0.6, 2.0), "10.500000|00003.14|1|2.");
  EXPECT_EQ(Printed("%4.2g|%G|%+.2E", 12345.6789, 0.0000023, 1234.25), "1.2e+04|2.3E-06|+1.23E+03");
  EXPECT_EQ(Printed("%a|%.2A", 0.5, 1.5), "0x1p-1|0X1.80P+0");
  EXPECT_EQ(Printed("%g %g", 1.25F, Half{0x7BFF}), "1.25 65504");
  EXPECT_EQ(Printed("%.0f", 0x1p200),
            "1606938044258990275541962092341162602522202993782792835301376");
}

TEST(Print, PrintsInfinityAndNan) {
  constexpr double kInf = std::numeric_limits<double>::infinity();
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(Printed("%f %E %a %05g", kInf, kInf, -kInf, kInf), "inf INF -inf   inf");
  EXPECT_EQ(Printed("%e %F %A", kNan, kNan, Half{0x7E00}), "nan NAN NAN");
}

TEST(Print, PrintsCharactersStringsAndPointers) {
  EXPECT_EQ(Printed("%4c|%-4c|%c", 49, 49, 0x142), "   1|1   |B");
  EXPECT_EQ(Printed("%4s|%-4s|%.1s|%s|%s", "foo", "foo", "foo", "%d", ""), " foo|foo |f|%d|");
  const std::array unended = {'a', 'b'};
  EXPECT_EQ(Printed("%.2s", unended.data()), "ab");
  const char* null = nullptr;
  EXPECT_EQ(Printed("%s %p", null, null), "(null) 0x0");
  EXPECT_EQ(Printed("%16p", reinterpret_cast<void*>(0x7F0012345678)), "  0x7f0012345678");
}

TEST(Print, PrintsEachLaneOfAVector) {
  EXPECT_EQ(Printed("%2.2v4hlf", std::array{1.F, 2.F, 3.F, 4.F}), "1.00,2.00,3.00,4.00");
  EXPECT_EQ(Printed("%#v4hhx", std::array<uint8_t, 4>{0xFA, 0xFB, 0xFC, 0xFD}),
            "0xfa,0xfb,0xfc,0xfd");
  EXPECT_EQ(Printed("%+v2hd", std::array<int16_t, 2>{1, -2}), "+1,-2");
  EXPECT_EQ(Printed("%v2ld", std::array<int64_t, 2>{1L << 40, -1}), "1099511627776,-1");
  EXPECT_EQ(Printed("%.1v2hf", std::array{Half{0x3C00}, Half{0xC100}}), "1.0,-2.5");
  EXPECT_EQ(Printed("%v3lg", std::array{1., 2., 3.}), "1,2,3");
  EXPECT_EQ(Printed("%v3lg", std::array{1., 2., 3., 4.}), "1,2,3");
  EXPECT_EQ(Printed("%v16hlo", std::array<int, 16>{8}), "10,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0");
}

TEST(Print, ForgivesWhatDriversForgive) {
  EXPECT_EQ(Printed("%d %x", size_t{7}, int64_t{-1}), "7 ffffffff");
  EXPECT_EQ(Printed("%ld %llu %lf", -7, uint64_t{1} << 32, 0.5), "-7 4294967296 0.500000");
  EXPECT_EQ(Printed("%v4g", std::array{1.F, 2.F, 3.F, 4.F}), "1,2,3,4");
  EXPECT_EQ(Printed("%*d|%*d|%.*f", 3, 1, -3, 1, 1, 0.75), "  1|1  |0.8");
  EXPECT_EQ(Printed("%lx %p", reinterpret_cast<void*>(0x10), uint64_t{0x10}), "10 0x10");
}

TEST(Print, RefusesAnInvalidFormat) {
  for (const char* format : {"%", "%5", "%l", "%y", "%n", "%1$d", "%vd", "%v1d", "%v5d", "%hhhd"}) {
    EXPECT_EQ(Printed(format, 1), kRefused) << format;
  }
}

TEST(Print, RefusesArgumentsThatDoNotFit) {
  EXPECT_EQ(Printed("%d %d", 1), kRefused);
  EXPECT_EQ(Printed("%d", 1.0), kRefused);
  EXPECT_EQ(Printed("%f", 1), kRefused);
  EXPECT_EQ(Printed("%s", uint64_t{1}), kRefused);
  EXPECT_EQ(Printed("%d", std::array{1, 2, 3, 4}), kRefused);
  EXPECT_EQ(Printed("%v8hld", std::array{1, 2, 3, 4}), kRefused);
  EXPECT_EQ(Printed("%v4hlf", 1.0), kRefused);
  EXPECT_EQ(Printed("%v16d", 1), kRefused);
  EXPECT_EQ(Printed("%v4f", 1), kRefused);
  EXPECT_EQ(Printed("%v2s", "a"), kRefused);
}

TEST(Print, RefusesAnAbsurdWidth) {
  EXPECT_EQ(Printed("%65535d", 1).size(), 65535);
  EXPECT_EQ(Printed("%65536d", 1), kRefused);
  EXPECT_EQ(Printed("%.99999999999999999999f", 1.0), kRefused);
  EXPECT_EQ(Printed("%*d", std::numeric_limits<int>::min(), 1), kRefused);
}

}  // namespace
}  // namespace clrig::internal::helper
