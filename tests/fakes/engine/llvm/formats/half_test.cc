// The results of cl_khr_fp16, for every half where a function takes one.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include <CL/cl_half.h>

#include "tests/fakes/engine/llvm/formats/device.h"

namespace clrig::test {
namespace {

constexpr size_t kHalves = 65536;
constexpr const char* kPragma = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";

double Widened(cl_half half) { return cl_half_to_float(half); }
cl_half Nearest(double value) { return cl_half_from_double(value, CL_HALF_RTE); }

// Every half, in an order that depends on the odd `stride`.
std::vector<cl_half> AllHalves(size_t stride) {
  std::vector<cl_half> all(kHalves);
  for (size_t i = 0; i < kHalves; ++i) all[i] = static_cast<cl_half>(i * stride + stride / 2);
  return all;
}

// With no `ulps`, it must be rounded correctly.
bool IsWithin(cl_half got, double exact, double ulps) {
  const double wanted = Widened(Nearest(exact));
  if (Widened(got) == wanted || (std::isnan(Widened(got)) && std::isnan(exact))) return true;
  if (!std::isfinite(exact) || exact == 0) return false;
  return std::abs(Widened(got) - exact) <=
             std::ldexp(ulps, std::max(std::ilogb(exact), -14) - 10) &&
         ulps > 0;
}

struct HalfCase {
  // Of x, y and z, which are of the type T. It may use the variables t and n, of T and of ints.
  std::string expression;
  std::function<double(double, double, double)> exact;
  double ulps = 0;
};

#define EXACT(value)                                                                              \
  []([[maybe_unused]] double x, [[maybe_unused]] double y, [[maybe_unused]] double z) -> double { \
    return value;                                                                                 \
  }

class Halves : public FullDeviceTest {
 protected:
  void SetUp() override {
    FullDeviceTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    if (!CanRun()) GTEST_SKIP() << "the device lacks cl_khr_fp16";
  }

  virtual bool CanRun() const { return device.HasExtension("cl_khr_fp16"); }

  // For scalars and for vectors. IS(test) is 1 if the test holds, and otherwise 0.
  void ExpectResults(const std::vector<HalfCase>& cases) const {
    const std::vector<cl_half> x = AllHalves(1);
    const std::vector<cl_half> y = AllHalves(40503);
    const std::vector<cl_half> z = AllHalves(25173);
    std::string source = std::string(kPragma) + R"(
        #define JOIN(a, b) a##b
        #define WIDE(a, b) JOIN(a, b)
        #define TO(type) WIDE(convert_##type, N)
        #define IS(test) TO(half)((test) * YES)
        typedef WIDE(half, N) T;
        kernel void k(global T* out, global const T* xs, global const T* ys, global const T* zs) {
          size_t i = get_global_id(0), size = get_global_size(0);
          T x = xs[i], y = ys[i], z = zs[i], t;
          WIDE(int, N) n;
        )";
    for (size_t i = 0; i < cases.size(); ++i)
      source += "out[" + std::to_string(i) + " * size + i] = (" + cases[i].expression + ");\n";
    for (const auto& [lanes, options] : {std::pair(1U, "-DN= -DYES=1"),
                                         {4U, "-DN=4 -DYES=(short)-1"},
                                         {16U, "-DN=16 -DYES=(short)-1"}}) {
      const Buffer<cl_half> out(context, cases.size() * kHalves);
      const Buffer xs(context, x);
      const Buffer ys(context, y);
      const Buffer zs(context, z);
      queue.Launch(Build(source + "}", options).SetArgs(out, xs, ys, zs), NDRange(kHalves / lanes));
      const std::vector<cl_half> got = queue.Read(out);
      for (size_t at = 0; at < got.size(); ++at) {
        const HalfCase& each = cases[at / kHalves];
        const size_t i = at % kHalves;
        const double exact = each.exact(Widened(x[i]), Widened(y[i]), Widened(z[i]));
        if (IsWithin(got[at], exact, each.ulps)) continue;
        ADD_FAILURE() << each.expression << " with " << options << " of " << Widened(x[i]) << ", "
                      << Widened(y[i]) << ", " << Widened(z[i]) << " is " << Widened(got[at])
                      << ", not " << exact;
        at += kHalves - 1 - i;
      }
    }
  }

  template <class T>
  void ExpectEachRounding(const std::string& type, std::vector<T> values) const {
    values.resize((values.size() + 3) / 4 * 4);
    const Buffer in(context, values);
    const Buffer<cl_half> out(context, 5 * values.size());
    const std::string source = std::string(kPragma) + R"(
        kernel void k(global half4* out, global const T4* in) {
          size_t i = get_global_id(0), size = get_global_size(0);
          T4 x = in[i];
          out[i] = convert_half4(x);
          out[size + i] = (half4)((half)x.x, convert_half3_rte(x.yzw));
          out[2 * size + i] = (half4)(convert_half_rtz(x.x), convert_half3_rtz(x.yzw));
          out[3 * size + i] = (half4)(convert_half2_rtp(x.lo), convert_half2_rtp(x.hi));
          out[4 * size + i] = convert_half4_rtn(x);
        })";
    queue.Launch(Build(source, "-DT4=" + type + "4").SetArgs(out, in), NDRange(values.size() / 4));
    const std::vector<cl_half> got = queue.Read(out);
    const std::vector modes = {CL_HALF_RTE, CL_HALF_RTE, CL_HALF_RTZ, CL_HALF_RTP, CL_HALF_RTN};
    for (size_t at = 0; at < got.size(); ++at) {
      const auto value = static_cast<double>(values[at % values.size()]);
      ASSERT_EQ(got[at], cl_half_from_double(value, modes[at / values.size()]))
          << type << " " << value << " in row " << at / values.size();
    }
  }
};

// Each half, each tie between two, and the values just beside those.
template <class T>
std::vector<T> AroundHalves() {
  std::vector<T> values = {1e30F, -1e30F, 1e-30F, -1e-30F, INFINITY, -INFINITY, 65520, -65520};
  for (cl_half half = 0; half < 0x7C00; ++half) {
    const auto low = static_cast<T>(Widened(half));
    const T tie = half == 0x7BFF ? 65520 : (low + static_cast<T>(Widened(half + 1))) / 2;
    for (const T value : {low, tie, std::nextafter(tie, T{0}), std::nextafter(tie, T{1e9}),
                          std::nextafter(tie - (tie - low) * 2, T{1e9})})
      values.insert(values.end(), {value, -value});
  }
  return values;
}

double NextHalf(double from, double to) {
  if (std::isnan(from) || std::isnan(to)) return NAN;
  if (from == to) return to;
  return Widened(
      cl_half_from_double(std::nextafter(from, to), to > from ? CL_HALF_RTP : CL_HALF_RTN));
}

// NVIDIA's compiler has these, though its devices do not list the extension.
class HalfOperators : public Halves {
  bool CanRun() const override {
    return Halves::CanRun() || device.Info<CL_DEVICE_VENDOR>().starts_with("NVIDIA");
  }
};

TEST_F(HalfOperators, AreRoundedCorrectly) {
  ExpectResults({
      {"x + y", EXACT(x + y)},
      {"x - y", EXACT(x - y)},
      {"x * y", EXACT(x * y)},
      {"x / y", EXACT(x / y), 1},
  });
}

TEST_F(Halves, ExactFunctionsAreRoundedCorrectly) {
  ExpectResults({
      {"t = x * y, t + z", EXACT(Widened(Nearest(x * y)) + z)},
      {"fma(x, y, z)", EXACT(std::fma(x, y, z))},
      // The product is a tie, which the smallest half must break.
      {"fma(x, (T)1.5h, (T)0x1p-24h)", EXACT(std::fma(x, 1.5, 0x1p-24))},
      {"fdim(x, y)", EXACT(std::fdim(x, y))},
      {"fmod(x, y)", EXACT(std::fmod(x, y))},
      {"remainder(x, y)", EXACT(std::remainder(x, y))},
      {"fmax(x, 2.0h)", EXACT(std::fmax(x, 2))},
      {"copysign(x, y)", EXACT(std::copysign(x, y))},
      {"rint(x)", EXACT(std::rint(x))},
      {"round(x)", EXACT(std::round(x))},
      {"ldexp(x, -7)", EXACT(std::ldexp(x, -7))},
      {"logb(x)", EXACT(std::logb(x))},
      {"nextafter(x, y)", EXACT(NextHalf(x, y))},
      {"nextafter(x, -x)", EXACT(NextHalf(x, -x))},
      {"nextafter((T)0, x)", EXACT(NextHalf(0, x))},
      {"nan(WIDE(as_ushort, N)(x))", EXACT(NAN)},
  });
}

TEST_F(Halves, FunctionsAreAsAccurateAsTheyMustBe) {
  ExpectResults({
      {"sqrt(x)", EXACT(std::sqrt(x)), 1.5},
      {"rsqrt(x)", EXACT(1 / std::sqrt(x)), 1},
      {"sin(x)", EXACT(std::sin(x)), 2},
      {"tanh(x)", EXACT(std::tanh(x)), 2},
      {"exp(x)", EXACT(std::exp(x)), 2},
      {"log1p(x)", EXACT(std::log1p(x)), 2},
      {"erf(x)", EXACT(std::erf(x)), 4},
      {"atan2(x, y)", EXACT(std::atan2(x, y)), 2},
      {"hypot(x, y)", EXACT(std::hypot(x, y)), 2},
      {"pow(x, y)", EXACT(std::pow(x, y)), 4},
      {"pown(x, n = 3)", EXACT(x * x * x), 4},
      {"radians(x)", EXACT(x * std::numbers::pi / 180), 2},
  });
}

TEST_F(Halves, FunctionsGiveSecondResults) {
  ExpectResults({
      {"fract(x, &t)", EXACT(std::isinf(x) ? 0 : std::min(x - std::floor(x), 0x1.ffcp-1))},
      {"fract(x, &t), t", EXACT(std::floor(x))},
      {"modf(x, &t), t", EXACT(std::trunc(x))},
      {"sincos(x, &t), t", EXACT(std::cos(x)), 2},
      {"t = frexp(x, &n), ldexp(t, n)", EXACT(x)},
      {"remquo(x, y, &n)", EXACT(std::remainder(x, y))},
  });
}

TEST_F(Halves, AreTestedChosenAndMadeIntegers) {
  ExpectResults({
      {"IS(x < y)", EXACT(x < y)},
      {"IS(isgreater(x, y))", EXACT(x > y)},
      {"IS(isnan(x))", EXACT(std::isnan(x))},
      {"IS(isinf(x))", EXACT(std::isinf(x))},
      {"IS(isnormal(x))", EXACT(std::isfinite(x) && std::abs(x) >= 0x1p-14)},
      {"IS(signbit(x))", EXACT(std::signbit(x))},
      {"select(x, y, TO(short)(isless(z, (T)0)))", EXACT(z < 0 ? y : x)},
      {"bitselect(x, y, (T)-0.0h)", EXACT(std::copysign(x, y))},
      {"TO(half)(WIDE(WIDE(convert_char, N), _sat_rtn)(x))",
       EXACT(std::isnan(x) ? 0 : std::clamp(std::floor(x), -128.0, 127.0))},
      {"TO(half)(TO(float)(x))", EXACT(x)},
  });
}

TEST_F(Halves, ConversionsRoundInEachMode) {
  ExpectEachRounding("float", AroundHalves<cl_float>());
  if (device.HasExtension("cl_khr_fp64")) ExpectEachRounding("double", AroundHalves<cl_double>());
  std::vector<cl_int> integers = {INT32_MIN, INT32_MAX};
  for (cl_int value = -66000; value <= 66000; ++value) integers.push_back(value);
  ExpectEachRounding("int", integers);
  ExpectEachRounding("ushort", std::vector<cl_ushort>(integers.begin(), integers.end()));
  ExpectEachRounding("ulong", std::vector<cl_ulong>(integers.begin(), integers.end()));
}

TEST_F(Halves, PassAsArgumentsAndThroughVectorFunctions) {
  const Buffer<cl_half> out(context, 10);
  Kernel kernel = Build(std::string(kPragma) + R"(
      kernel void k(global half* out, half scale, half4 v) {
        vstore4(shuffle(v, (ushort4)(3, 2, 1, 0)) * scale, 0, out);
        vstore3(cross(v.xyz, (half3)(0, 0, 1)), 0, out + 4);
        out[7] = dot(v, vload4(0, out));
        out[8] = length(v.zw);
        out[9] = clamp(v, 1.5h, 2.5h).x;
      })");
  const cl_ushort4 v = {{Nearest(1), Nearest(2), Nearest(3), Nearest(4)}};
  queue.Launch(kernel.SetArgs(out, Nearest(0.5), v), NDRange(1));
  std::vector<double> got;
  for (const cl_half half : queue.Read(out)) got.push_back(Widened(half));
  EXPECT_EQ(got, (std::vector<double>{2, 1.5, 1, 0.5, 2, -1, 0, 10, 5, 1.5}));
}

TEST_F(Halves, ArePrinted) {
  Kernel kernel = Build(std::string(kPragma) +
                        R"(kernel void k(half x) { printf("%g %.1v2hf\n", x, (half2)(x, -x)); })");
  testing::internal::CaptureStdout();
  queue.Launch(kernel.SetArgs(Nearest(1.5)), NDRange(1));
  queue.Finish();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1.5 1.5,-1.5\n");
}

TEST_F(Halves, AreReadFromAndWrittenToImages) {
  const std::vector<cl_uchar> bytes = {0, 255};
  const Image in(context, {CL_RG, CL_UNORM_INT8}, ImageShape::Of2D(1, 1), bytes);
  const Image out(context, {CL_RGBA, CL_HALF_FLOAT}, ImageShape::Of2D(1, 1));
  Kernel kernel = Build(std::string(kPragma) + R"(
      kernel void k(write_only image2d_t out, read_only image2d_t in) {
        write_imageh(out, (int2)0, read_imageh(in, (int2)0) * 3 + (half4)(0.25h, 0, -1, 1));
      })");
  queue.Launch(kernel.SetArgs(out, in), NDRange(1));
  std::vector<cl_half> got(4);
  queue.ReadImage(out, out.whole(), got);
  EXPECT_EQ(got, (std::vector{Nearest(0.25), Nearest(3), Nearest(-1), Nearest(4)}));
}

}  // namespace
}  // namespace clrig::test
