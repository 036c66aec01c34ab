// HLS C and C++ as kernels: their signatures, their results and their findings.

#include "tests/fakes/engine/llvm/hls/project.h"

namespace clrig::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// In the manner of the vendor's: it branches on its bits, whether they are set or not.
constexpr const char* kWideInteger = R"(
template <int kWords> struct ap_wide {
  ap_wide() { if (words[kWords - 1] >> 31) words[kWords - 1] &= 0x7FFFFFFF; }
  ap_wide(const ap_wide& other) { *this = other; }
  ap_wide& operator=(const ap_wide& other) {
    for (int i = 0; i < kWords; ++i) words[i] = other.words[i];
    return *this;
  }
  static void Fill(unsigned* to, int count) { if (count > 0) Fill(to + 1, count - 1), *to = 7; }
  unsigned words[kWords];
};)";

std::string ErrorOf(const ProjectFiles& files) try {
  CompileProject(files);
  return "it compiles";
} catch (const CompileError& error) {
  return error.what();
}

TEST(HlsKernels, TakeValuesOfEveryKind) {
  HlsHost host(ProjectFiles{{"vendor/ap_int.h", kWideInteger}, {"k.cpp", R"(#include <ap_int.h>
    struct Pair { int whole; float part; };
    struct Mixed { double d; int i; };
    struct Large { int v[9]; };
    extern "C" void k(int out[], bool b, short s, double d, Pair p, Mixed m, Large l, ap_wide<1> w) {
      out[0] = b; out[1] = s; out[2] = d; out[3] = p.whole + p.part; out[4] = m.d + m.i;
      out[5] = l.v[8]; out[6] = w.words[0];
    })"}});
  struct Pair {
    int whole;
    float part;
  };
  struct Mixed {
    double d;
    int i;
    int padding;
  };
  const Buffer<int> out(host.context, 7);
  host.Call("k", out, cl_uchar{1}, cl_short{-2}, 3.0, Pair{1, 3}, Mixed{2, 3, 0},
            std::array{0, 0, 0, 0, 0, 0, 0, 0, 6}, 7);
  EXPECT_THAT(host.queue.Read(out), ElementsAre(1, -2, 3, 4, 5, 6, 7));
  EXPECT_THAT(host.Said(), IsEmpty());
  EXPECT_THAT(host.Refusal([&] { Kernel(host.program, "k").SetArg(2, 5); }), HasSubstr("\"s\""));
}

TEST(HlsKernels, AreWhatNothingCallsInSourcesOfAnyLanguage) {
  HlsHost host({{"a.cpp", R"(int step() { return 1; }
                    extern "C" { int shared(int); void a(int* x) { *x += shared(step()); } })"},
                {"b.cpp", R"(int step() { return 20; } extern "C" void b(int& x) { x += step(); }
                    void bench(int x) { b(x); })"},
                {"c.c",
                 "int shared(int x) { return 300 * x; } void c(int* x) { *x += 4000; }\n"
                 "int unused(void) {\n#pragma HLS interface ap_ctrl_none port=return\nreturn 0; }"},
                {"d.cl", R"(kernel void d(global int* x) {
                    __attribute__((opencl_unroll_hint(2))) __attribute__((xcl_pipeline_loop(1)))
                    add: for (int i = 0; i < 5; ++i) *x += 10000 * abs(-1); })"}});
  const Buffer x(host.context, std::vector{0});
  for (const char* const name : {"a", "b", "c", "d"}) host.Call(name, x);
  EXPECT_THAT(host.queue.Read(x), ElementsAre(54320));
  EXPECT_THROW(Kernel(host.program, "shared"), Error);
}

TEST(HlsKernels, KeepStaticVariablesAndUseTheLibraries) {
  HlsHost host(ProjectFiles{{"k.cpp", R"(#include <cmath>
    #include <cstdio>
    #include <iostream>
    #include <string>
    const double kRoot = std::sqrt(std::stod("16"));
    extern "C" void k(int* out) {
      static int calls = 0;
      int exponent;
      std::frexp(kRoot + calls, &exponent);
      if (exponent == 3) out[calls++] = kRoot;
      std::cout << "call " << std::to_string(calls) << std::endl;
      std::printf("%zu\n", sizeof calls);
    })"}});
  const Buffer<int> out(host.context, 2);
  testing::internal::CaptureStdout();
  host.Call("k", out);
  host.Call("k", out);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "call 1\n4\ncall 2\n4\n");
  EXPECT_THAT(host.queue.Read(out), ElementsAre(4, 4));
  EXPECT_THAT(host.Said(), IsEmpty());
}

TEST(HlsKernels, GetTheChecksAtTheUsersOwnLines) {
  HlsHost host(ProjectFiles{{"vendor/ap_int.h", kWideInteger}, {"k.cpp", R"(#include <ap_int.h>
    #include <cassert>
    extern "C" {
    void copy(ap_wide<2>* x, int n) { ap_wide<2> t; t = x[0]; x[n] = t; }
    void fill(unsigned* x, int n) { ap_wide<1>::Fill(x, n); }
    void table(int* x, int n) { static int seen[4]; seen[n] = x[0]; }
    void stack(int* x, int n) { int t[4] = {}; t[n] = 1; x[0] = t[0]; }
    void unset(int* x, int n) { int t; if (n < 4) t = 1; if (t) x[0] = 1; }
    void check(int* x, int n) { assert(n < 4); }
    })"}});
  const Buffer x(host.context, std::vector<int>(8));
  for (const char* const name : {"copy", "fill", "table", "stack", "unset", "check"})
    host.Call(name, x, 3);
  EXPECT_THAT(host.Said(), IsEmpty());
  const auto said = [&](const char* name, int n) {
    host.Call(name, x, n);
    return host.Said();
  };
  EXPECT_THAT(said("copy", 4),
              Says("kernel-out-of-bounds k.cpp:4", "byte 32 of argument 0 (\"x\")"));
  EXPECT_THAT(said("fill", 9), Says("kernel-out-of-bounds k.cpp:5", "byte 32"));
  EXPECT_THAT(said("table", 4), Says("kernel-out-of-bounds k.cpp:6", "variable \"seen\""));
  EXPECT_THAT(said("stack", 4), Says("kernel-out-of-bounds k.cpp:7", "variable \"t\""));
  EXPECT_THAT(said("unset", 4), Says("uninitialized-memory k.cpp:8", "variable \"t\""));
  EXPECT_THAT(said("check", 4), Says("kernel-failed k.cpp:9", "does not hold: n < 4"));
}

TEST(HlsKernels, TakeTheVendorsMathFromTheCLibrary) {
  HlsHost host(ProjectFiles{{"k.cpp", R"(#include <cmath>
    namespace hls { float sqrt(float); float sqrtf(float); double pow(double, double); int abs(int); float abs(float); }
    extern "C" void k(int* x) {
      x[0] = hls::sqrt(float(x[0])) + hls::sqrtf(16) + std::sqrt(float(x[1]));
      x[1] = hls::pow(x[1], 2) + hls::abs(-x[1]) + hls::abs(-0.5f * x[1]);
    })"}});
  const Buffer x(host.context, std::vector{9, 4});
  host.Call("k", x);
  EXPECT_THAT(host.queue.Read(x), ElementsAre(9, 22));
}

TEST(HlsKernels, HaveAnExactFootprint) {
  HlsHost host(ProjectFiles{{"k.c", "void k(int* x) { x[3] = x[1]; }"}});
  host.observer->plan.footprint.need = internal::FootprintRequest::Need::kCertain;
  host.Call("k", Buffer(host.context, std::vector<int>(8)));
  const Footprint::Accesses touched = host.observer->recordings.back()->Of(0);
  EXPECT_THAT(touched.read.runs(), ElementsAre(testing::FieldsAre(4, 8)));
  EXPECT_THAT(touched.written.runs(), ElementsAre(testing::FieldsAre(12, 16)));
}

TEST(HlsKernels, ThatCannotRunAreRefusedWithTheCause) {
  EXPECT_THAT(ErrorOf({{"k.cpp", "#include <missing.h>"}}),
              HasSubstr("'missing.h' file not found"));
  EXPECT_THAT(ErrorOf({{"k.cpp", "\nextern \"C\" void k() { oops; }"}}), HasSubstr("k.cpp:2:"));
  EXPECT_THAT(ErrorOf({{"k.cpp", "int far(int); extern \"C\" void k(int* x) { *x = far(1); }"}}),
              HasSubstr("k.cpp:1: error: the function far(int) is called, but not defined"));
  EXPECT_THAT(ErrorOf({{"k.cpp",
                        "namespace hls { template <class T> struct burst_maxi { T* p; }; }"
                        "extern \"C\" void k(hls::burst_maxi<int> x) { *x.p = 0; }"}}),
              HasSubstr("takes an hls::burst_maxi"));
  EXPECT_THAT(ErrorOf({{"a.c", "void k(void) {}"}, {"b.c", "void k(void) {}"}}),
              HasSubstr("two sources define the kernel k"));
  EXPECT_THAT(
      ErrorOf(
          {{"k.cpp", "#include <thread>\nextern \"C\" void k() { std::thread([] {}).join(); }"}}),
      HasSubstr("starts a thread"));
}

}  // namespace
}  // namespace clrig::test
