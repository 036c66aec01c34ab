// Races through memory that has two names, through images, and on devices that run in step.

#include <array>
#include <utility>

#include "clrig/runtime/svm_buffer.h"
#include "tests/fakes/engine/llvm/work_items/cases.h"

namespace clrig::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

template <class... Arguments>
std::string VerdictsOn(Observed& host, const std::string& source, const Arguments&... arguments) {
  Kernel kernel(host.Build(source, "-cl-std=CL3.0"), "k");
  host.Run(kernel.SetArgs(arguments...), NDRange(32).WithLocal({16}));
  return Verdicts(host.Findings());
}

TEST(SharedMemory, RacesThroughTwoArguments) {
  const std::string shift =
      KernelSource("global int* x, global int* y, int d", {"int v = x[G + d];", "y[G] = v + 1;"});
  InEachOrder([&](Observed& host) {
    const Buffer whole(host.context, std::vector<int>(512));
    const Buffer<int> first = whole.SubBuffer(0, 256);
    const Buffer<int> second = whole.SubBuffer(128, 256);
    EXPECT_EQ(VerdictsOn(host, shift, whole, whole, 0), "");
    EXPECT_EQ(VerdictsOn(host, shift, whole, whole, 1), RaceAt(1, 2));
    EXPECT_EQ(VerdictsOn(host, shift, whole, whole, 32), "");
    for (const Buffer<int>* const x : {&whole, &first}) {
      EXPECT_EQ(VerdictsOn(host, shift, *x, second, 1), "");
      EXPECT_EQ(VerdictsOn(host, shift, *x, second, 128), "");
      EXPECT_EQ(VerdictsOn(host, shift, *x, second, 97), RaceAt(1, 2));
    }

    const SvmBuffer<int> svm(host.context, 128);
    host.queue.Fill(svm, 0);
    EXPECT_EQ(VerdictsOn(host, shift, svm, svm.Slice(32, 32), 0), "");
    EXPECT_EQ(VerdictsOn(host, shift, svm, svm.Slice(32, 32), 32), "");
    EXPECT_EQ(VerdictsOn(host, shift, svm, svm.Slice(32, 32), 1), RaceAt(1, 2));
  });
}

TEST(SharedMemory, RacesThroughStoredPointers) {
  const std::string source = KernelSource("global Link* link, int d", {"link->to[G / d] = G;"},
                                          "typedef struct { global int* to; } Link;");
  InEachOrder([&](Observed& host) {
    const SvmBuffer<int> target(host.context, 32);
    const SvmBuffer<int*> link(host.context, 1);
    host.queue.Write(link, std::array{target.get()});
    Kernel kernel(host.Build(source, "-cl-std=CL3.0"), "k");
    kernel.SetIndirectSvm(std::array<void*, 1>{target.get()});
    for (const int divisor : {1, 2}) {
      host.Run(kernel.SetArgs(link, divisor), 32);
      EXPECT_EQ(Verdicts(host.Findings()), divisor == 1 ? "" : RaceAt(1, 1));
    }
  });
}

TEST(SharedMemory, DoesNotRaceWithAnEarlierLaunch) {
  const std::string source = KernelSource("global int* x, int d", {"x[G ^ d] += G + 1;"});
  InEachOrder([&](Observed& host) {
    const Buffer x(host.context, std::vector<int>(32));
    Kernel kernel(host.Build(source), "k");
    for (int i = 0; i < 1000; ++i) host.Run(kernel.SetArgs(x, i % 32), NDRange(32).WithLocal({16}));
    EXPECT_EQ(Verdicts(host.Findings()), "");
  });
}

TEST(SharedMemory, RacesAtAnySize) {
  constexpr int kCount = 3 << 20;
  const std::string source =
      KernelSource("global int* x, int last", {"x[G == last ? 0 : G] = G + 1;"});
  InEachOrder([&](Observed& host) {
    const Buffer<int> x(host.context, kCount);
    Kernel kernel(host.Build(source), "k");
    // More groups than 16 bits can count, and the largest groups.
    for (const size_t group : {16, 256}) {
      for (const int last : {kCount, 1 << 20, kCount - 1}) {
        host.Run(kernel.SetArgs(x, last), NDRange(kCount).WithLocal({group}));
        EXPECT_EQ(Verdicts(host.Findings()), last == kCount ? "" : RaceAt(1, 1));
      }
    }
  });
}

TEST(Pixels, RaceAsBytesDo) {
  const std::string write = "write_imagei(p, (int2)(L, W), G + 1);";
  const std::string read = "a[G] = read_imagei(p, (int2)(L ^ 1, W)).x;";
  const std::vector<KernelCase> cases = {
      {{write}},
      {{read}},
      {{"write_imagei(p, (int2)(L / 2, W), G);"}, RaceAt(1, 1)},
      {{"write_imagei(p, (int2)(L, 0), G);"}, RaceAt(1, 1)},
      {{"write_imagei(p, (int2)0, 7);"}},
      {{write, read}, RaceAt(1, 2)},
      {{read, write}, RaceAt(1, 2)},
      {{write, "SYNC(LOCAL);", read}, RaceAt(1, 3)},
      {{write, "SYNC(IMAGE);", read}},
      {{write, "SYNC(IMAGE);", "a[G] = read_imagei(p, (int2)(L, 1 - W)).x;"}, RaceAt(1, 3)},
      {{"write_imagei(p, (int2)(L, W), read_imagei(p, (int2)(L, W)) + 1);"}},
  };
  InEachOrder([&](Observed& host) {
    for (const cl_channel_type type : {CL_SIGNED_INT8, CL_SIGNED_INT32}) {
      for (const KernelCase& each : cases) {
        const Image image(host.context, {CL_R, type}, ImageShape::Of2D(16, 2),
                          std::vector<char>(type == CL_SIGNED_INT8 ? 32 : 128));
        const Buffer<int> a(host.context, 32);
        const std::string source =
            KernelSource("read_write image2d_t p, global int* a", each.lines);
        EXPECT_EQ(VerdictsOn(host, source, image, a), each.findings)
            << ::testing::PrintToString(each.lines);
      }
    }
  });
}

TEST(Pixels, RaceWithTheBufferBehindThem) {
  const std::string source = KernelSource("read_only image1d_buffer_t p, global int* a, int d",
                                          {"int v = read_imagei(p, G + d).x;", "a[G] = v + 1;"});
  InEachOrder([&](Observed& host) {
    const Buffer a(host.context, std::vector<int>(64));
    const Image image = Image::OverBuffer(host.context, {CL_R, CL_SIGNED_INT32}, 64, a);
    EXPECT_EQ(VerdictsOn(host, source, image, a, 32), "");
    EXPECT_EQ(VerdictsOn(host, source, image, a, 16), RaceAt(1, 2));
  });
}

// Sums 0, 1, 2 and so on in two groups of 64. Returns the sums and the findings.
std::pair<std::vector<int>, std::vector<Finding>> SumInStep(Observed& host,
                                                            const std::string& steps) {
  const std::string source =
      KernelSource("global int* out", {"local int t[96]; volatile local int* v = t;",
                                       "t[L] = G; if (L < 32) t[64 + L] = 0; SYNC(LOCAL);", steps,
                                       "if (L == 0) out[W] = v[0];"});
  const Buffer<int> out(host.context, 2);
  Kernel kernel(host.Build(source), "k");
  host.Run(kernel.SetArgs(out), NDRange(128).WithLocal({64}));
  return {host.queue.Read(out), host.Findings()};
}

constexpr std::array kStepsOfAWarp = {
    "for (int s = 32; s > 0; s /= 2) if (L < s) v[L] += v[L + s];",
    "if (L < 32) for (int s = 32; s > 0; s /= 2) v[L] += v[L + s];",
    "if (L < 32) {\n v[L] += v[L + 32];\n v[L] += v[L + 16];\n v[L] += v[L + 8];\n"
    "v[L] += v[L + 4];\n v[L] += v[L + 2];\n v[L] += v[L + 1]; }",
};

auto AreRaces(Severity severity) {
  return AllOf(Not(IsEmpty()), Each(AllOf(Field(&Finding::rule, "work-item-race"),
                                          Field(&Finding::severity, severity))));
}

TEST(InStep, AWarpGivesTheCardsResultAndAWarning) {
  InEachOrder(
      [](Observed& host) {
        for (const char* const steps : kStepsOfAWarp) {
          SCOPED_TRACE(steps);
          const auto [sums, findings] = SumInStep(host, steps);
          EXPECT_EQ(sums, (std::vector{2016, 6112}));
          EXPECT_THAT(findings, AreRaces(Severity::kWarning));
          EXPECT_THAT(findings, Each(Field(&Finding::message, HasSubstr("in step"))));
        }
      },
      Profile::BuiltIn("nvidia-h100"));
}

TEST(InStep, TwoWarpsStillRace) {
  InEachOrder(
      [](Observed& host) {
        EXPECT_EQ(Verdicts(SumInStep(host, "v[L] += 1;\n if (L < 32) v[L] += v[L + 32];").second),
                  RaceAt(3, 4));
      },
      Profile::BuiltIn("nvidia-h100"));
}

TEST(InStep, HoldsForAtomicFunctionsAndLoops) {
  const std::string start = "volatile local int* v = l; v[L] = 0;";
  const std::vector<KernelCase> cases = {
      {{start, "atomic_inc(v);", "a[G] = v[0];"}, "", {16, 16}},
      {{start, "for (int j = 0; j < 16; ++j) v[(L + j) & 15] += L;", "a[G] = v[L];"}, "", {120}},
      // Those that leave a loop first wait for the others.
      {{start, "for (int j = 0; j < L; ++j) ++v[L];", "a[G] = v[15 - L];"}, "", {15, 14}},
      // Each tags its count, and tries again if another's has won.
      {{start, "int c; do { c = L << 8 | (v[L & 1] & 255) + 1; v[L & 1] = c; }",
        "while (v[L & 1] != c);", "a[G] = v[L] & 255;"},
       "",
       {8, 8, 0}},
      // A loop that looks as if it waits.
      {{start, "while (v[16 - n] < 2) if (L == 15) v[0] = atomic_inc(a + 32 + W);",
        "v[L] = L; a[G] = v[15 - L];"},
       "",
       {15, 14}},
      // The others wait, and store, until the one that has left their loop goes on.
      {{start, "if (L != 0) while (v[0] == 0) v[L] = 1;", "if (L == 0) v[0] = 7;", "a[G] = v[0];"},
       "",
       {7, 7}},
  };
  InEachOrder(
      [&](Observed& host) {
        for (const KernelCase& each : cases) {
          SCOPED_TRACE(each.lines[1]);
          EXPECT_THAT(FindingsOfCase(host, each), AreRaces(Severity::kWarning));
        }
      },
      Profile::BuiltIn("nvidia-h100"));
}

TEST(InStep, LosesUpdatesOfOneAddress) {
  Observed host({.devices = {Profile::BuiltIn("nvidia-h100")}});
  const KernelCase lost = {{"volatile local int* v = l; v[0] = 0; SYNC(LOCAL);", "v[0] += 1;",
                            "SYNC(LOCAL); a[G] = v[0];"},
                           "",
                           {1}};
  EXPECT_THAT(Verdicts(FindingsOfCase(host, lost)), HasSubstr(RaceAt(2, 2)));
}

TEST(InStep, IsNoPromiseOfOtherDevices) {
  InEachOrder([](Observed& host) {
    for (const char* const steps : kStepsOfAWarp)
      EXPECT_THAT(SumInStep(host, steps).second, AreRaces(Severity::kError)) << steps;
  });
}

}  // namespace
}  // namespace clrig::test
