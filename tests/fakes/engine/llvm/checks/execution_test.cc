// Kernels that are hard to run, and what they leave behind.

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tests/fakes/engine/llvm/checks/watched.h"

namespace clrig::test {
namespace {

struct ResultCase {
  std::string source;  // after it, `a` has these values; it starts as 0 to 7
  std::vector<int> a;
  std::string options{};
};

// On 8 work-items in groups of 4, with checks and without.
void ExpectResults(const std::vector<ResultCase>& cases, const std::string& allowed_rule = "") {
  const std::string head = R"(
    #define I ((int)get_global_id(0))
    #define L ((int)get_local_id(0))
    #define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
    typedef struct { int v[2]; } Two;
    #define K kernel void k(global int* a, local int* l, Two two)
  )";
  for (const bool checks : {true, false}) {
    Watched host({.kernel_time_limit = std::chrono::seconds(5), .check_kernels = checks});
    for (const ResultCase& each : cases) {
      SCOPED_TRACE((checks ? "checked: " : "unchecked: ") + each.source);
      const Buffer<int> a = host.Counting(8);
      std::vector<Finding> findings =
          host.Launch(host.Build(head + each.source, "-w " + each.options),
                      NDRange(8).WithLocal({4}), a, Local<int>(4), std::array{10, 20});
      std::erase_if(findings, [&](const Finding& found) { return found.rule == allowed_rule; });
      EXPECT_EQ(Words(findings), "");
      EXPECT_EQ(host.queue.Read(a), each.a);
    }
  }
}

TEST(Execution, SurvivesDivisionThatWouldTrap) {
  const std::vector<int> done(8, 1);
  ExpectResults({
      {"K { volatile int x = 5 / (a[I] - I) + 5 % (a[I] - I); a[I] = 1; }", done},
      {"K { volatile long x = LONG_MIN / (a[I] - I - 1); a[I] = 1; }", done},
      {"K { volatile uchar4 x = (uchar4)5 % (uchar4)(a[I] - I); a[I] = 1; }", done},
      {"K { volatile int x = a[I] / 0; a[I] = 1; }", done},
      {"K { a[I] = ((int2)8 / (int2)(a[I] - I, 8)).y; }", done},
  });
}

TEST(Execution, SurvivesValuesThatAreUndefined) {
  std::vector<ResultCase> cases;
  for (const std::string start :
       {"int x;", "int x = 1 / 0;", "int x = (int)1e20f;", "int p[4], x = p[1];",
        "Two t; int x = t.v[0];", "int x = none(a[I]);"}) {
    cases.push_back({"int none(int x) { if (x < 0) return 1; } K { " + start +
                         " if (x) l[L] = 1; else a[I] = 2; a[I] = 1; }",
                     std::vector(8, 1)});
  }
  ExpectResults(cases, "uninitialized-memory");
}

TEST(Execution, KeepsBuiltInFunctionsBesideTheProgramsOwnOfTheirName) {
  const std::vector<int> fives(8, 5);
  ExpectResults({
      {"__attribute__((overloadable)) int fabs(int x) { return 0; } K { a[I] = 2 * fabs(-2.5f) + "
       "fabs(1); }",
       fives},
      {"static __attribute__((overloadable)) void atomic_xchg(global float2* p, float v) {}"
       "K { atomic_xchg((global float2*)a, 1.f); atomic_xchg(&a[I], 5); }",
       fives},
      {"int mix(int x) { return x; } K { a[I] = mix(3) + mix(1.f, 3.f, .5f); }", fives},
      {"K { int clrig[2] = {5 - I, 5 - I}; SYNC; a[I] = clrig[L & 1] + I; }", fives},
  });
}

TEST(Execution, FlushesDenormalsOnlyIfAsked) {
  const std::string source = "K { a[I] = as_int(as_float(a[I]) * (two.v[0] / 10)); }";
  ExpectResults(
      {{source, std::vector(8, 0), "-cl-denorms-are-zero"}, {source, {0, 1, 2, 3, 4, 5, 6, 7}}});
}

TEST(Execution, EndsDespiteBarriersThatOnlySomeReach) {
  const std::vector<int> doubled = {0, 2, 4, 6, 8, 10, 12, 14};
  ExpectResults(
      {
          {"K { int x = a[I]; if (L == 1) SYNC; a[I] += x; }", doubled},
          {"K { int x = a[I]; if (L & 1) { SYNC; a[I] += x; } else { SYNC; a[I] = 2 * x; } }",
           doubled},
          {"K { for (int i = 0; i < I; ++i) { SYNC; ++a[I]; } }", doubled},
          {"K { if (I == 0) return; SYNC; a[I] *= 2; SYNC; }", doubled},
      },
      "barrier-divergence");
}

TEST(Execution, KeepsEachWorkItemsOwnAcrossBarriers) {
  ExpectResults({
      {"K { two.v[I & 1] += I; SYNC; a[I] = two.v[0] + two.v[1]; }",
       {30, 31, 32, 33, 34, 35, 36, 37}},
      {"K { two.v[I & 1] += I; a[I] = two.v[0] + two.v[1]; }", {30, 31, 32, 33, 34, 35, 36, 37}},
      {"K { int x = I, y = 1; for (int i = 0; i < 3; ++i) { SYNC; int t = x; x = y; y = t; }"
       " a[I] = 10 * x + y; }",
       {10, 11, 12, 13, 14, 15, 16, 17}},
      {"K { bool b = a[I] & 1; float3 v = a[I]; SYNC; a[I] = b ? v.z : -1; }",
       {-1, 1, -1, 3, -1, 5, -1, 7}},
      {"K { int i = 0; again: l[L] = a[I]; SYNC; a[I] = l[(L + 1) % 4]; SYNC;"
       " switch (++i) { case 1: case 2: goto again; } }",
       {3, 0, 1, 2, 7, 4, 5, 6}},
      {"kernel void inner(global int* a, local int* l) { l[L] = a[I]; SYNC; a[I] = l[3 - L]; }"
       " K { inner(a, l); }",
       {3, 2, 1, 0, 7, 6, 5, 4}},
      {"K { local int sum; if (L == 0) sum = 0; SYNC; atomic_add(&sum, a[I]); SYNC; a[I] = sum; }",
       {6, 6, 6, 6, 22, 22, 22, 22}},
  });
}

TEST(Execution, CopiesForTheWholeGroup) {
  ExpectResults({
      {"K { global int* part = a + I - L; event_t e = async_work_group_copy(l, part, 4, 0);"
       " wait_group_events(1, &e); a[I] = l[3 - L]; }",
       {3, 2, 1, 0, 7, 6, 5, 4}},
      {"K { l[L] = 10 * I; SYNC; event_t e = async_work_group_strided_copy(a + I / 4, l, 4, 2, 0);"
       " wait_group_events(1, &e); }",
       {0, 40, 10, 50, 20, 60, 30, 70}},
      {"K { event_t e[2]; global int* part = a + I - L;"
       " e[0] = async_work_group_strided_copy(l, part, 2, 2, 0);"
       " e[1] = async_work_group_copy((local int2*)l + 1, (global int2*)part, 1, 0);"
       " wait_group_events(2, e); a[I] = l[L]; }",
       {0, 2, 0, 1, 4, 6, 4, 5}},
  });
}

TEST(Execution, KeepsFunctionsThatAreNamedLikeThoseOfC) {
  const std::vector<int> sevens(8, 7);
  ExpectResults({
      {"int memcpy(int x) { return x + 3; } int memset(int x) { return x + 4; }"
       " K { int p[300] = {0}; struct B { int v[300]; } x = {0}, y; x.v[I] = p[I]; y = x;"
       " a[I] = memset(memcpy(y.v[a[I]])); }",
       sevens},
      {"int exit(int x) { return x; } float sinf(float x) { return 3; } constant int errno = 4;"
       " K { a[I] = exit(sinf(0) + errno + sin((float)(a[I] - I))); }",
       sevens},
      {"int clrig_access(int x) { return x; } K { a[I] = clrig_access(7); }", sevens},
      {"inline int seven(void) { return 7; } K { a[I] = seven(); }", sevens, "-cl-opt-disable"},
  });
}

TEST(Execution, SizesEachProgramsStructsAfresh) {
  std::vector<ResultCase> cases;
  for (int length = 1; length <= 12; ++length) {
    cases.push_back(
        {"K { struct { int v[LENGTH]; int last; } s[2]; s[I & 1].last = 3;"
         " a[I] = ((int*)s)[(I & 1) * (LENGTH + 1) + LENGTH] + (&s[1] - s); }",
         std::vector(8, 4), "-DLENGTH=" + std::to_string(length)});
  }
  ExpectResults(cases);
}

TEST(Execution, RefusesAFunctionThatOnlyTheHostHas) {
  const Host host;
  for (const std::string name : {"missing", "getpid", "clrig_find"}) {
    const std::string source =
        "int " + name + "(void); kernel void k(global int* x) { *x = " + name + "(); }";
    EXPECT_THAT([&] { host.Build(source); },
                ::testing::ThrowsMessage<BuildError>(
                    ::testing::HasSubstr("the function " + name + " is called, but not defined")));
  }
}

TEST(Execution, PrintsInTheOrderOfTheWorkItems) {
  Watched host;
  const Program program = host.Build(R"(kernel void k(global int* a) {
    int i = get_global_id(0);
    printf("%d %s %.1f %v2hld %c|", a[i], i ? "b" : "a", i + 0.5f, (int2)(i, -1), 'x');
    barrier(CLK_GLOBAL_MEM_FENCE);
    a[i] = printf("%v3hhx %lu%%\n", (uchar3)(10 + i), 1UL << 40);
  })");
  const Buffer<int> a = host.Counting(2);
  ::testing::internal::CaptureStdout();
  EXPECT_EQ(Words(host.Launch(program, NDRange(2).WithLocal({2}), a)), "");
  EXPECT_EQ(::testing::internal::GetCapturedStdout(),
            "0 a 0.5 0,-1 x|1 b 1.5 1,-1 x|a,a,a 1099511627776%\nb,b,b 1099511627776%\n");
  EXPECT_EQ(host.queue.Read(a), std::vector(2, 0));
}

// Each work-item gets the global ID of its mirror image in its group.
constexpr const char* kMirror = R"(kernel void k(global int* a, local int* l) {
  size_t i = get_local_id(0), id = get_global_id(0);
  l[i] = a[id];
  barrier(CLK_LOCAL_MEM_FENCE);
  a[id] = l[get_local_size(0) - 1 - i];
})";

void ExpectMirrored(const Profile& profile, const std::string& options, int items, int group) {
  Watched host({.devices = {profile}});
  const Buffer<int> a = host.Counting(items);
  const NDRange range = NDRange(items).WithLocal({static_cast<size_t>(group)});
  EXPECT_EQ(Words(host.Launch(host.Build(kMirror, options), range, a, Local<int>(group))), "");
  std::vector<int> expected = host.queue.Read(host.Counting(items));
  for (int i = 0; i < items; i += group)
    std::reverse(expected.begin() + i, expected.begin() + std::min(items, i + group));
  EXPECT_EQ(host.queue.Read(a), expected);
}

TEST(Execution, HasGroupsThatAreNotUniform) {
  ExpectMirrored(Profile().With<CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT>(CL_TRUE), "-cl-std=CL3.0",
                 11, 4);
}

TEST(Execution, HasVeryLargeGroups) {
  ExpectMirrored(Profile().With<CL_DEVICE_MAX_WORK_GROUP_SIZE>(8192), "", 16384, 8192);
}

TEST(Execution, TakesVirtualTimeThatFollowsTheWorkAndRepeats) {
  const auto time_of = [](const SimulatorOptions& options, size_t items, int rounds) {
    const Watched host(options);
    Kernel kernel(host.Build(R"(kernel void k(global int* a, int rounds) {
      for (int i = 0; i < rounds; ++i) a[get_global_id(0)] ^= i;
    })"),
                  "k");
    const Buffer<int> a = host.Counting(items);
    Event event;
    host.queue.Launch(kernel.SetArgs(a, rounds), NDRange(items).WithLocal({16}), {.event = &event});
    host.queue.Finish();
    return event.Duration().count();
  };
  const auto time = time_of({}, 1024, 1000);
  EXPECT_GT(time_of({}, 1024, 10'000), 5 * time);
  EXPECT_GT(time_of({}, 10'240, 1000), 5 * time);
  EXPECT_EQ(time_of({}, 1024, 1000), time);
  EXPECT_EQ(time_of({.all_cores = true}, 1024, 1000), time);
  EXPECT_EQ(time_of({.check_kernels = false}, 1024, 1000), time);
}

TEST(Footprints, FollowPointersThatAreStoredInSvm) {
  Watched host;
  const SvmBuffer<int> target(host.context, 8);
  const SvmBuffer<int*> links(host.context, 2);
  host.queue.Fill(target, 1);
  host.queue.Write(links, std::array{target.get() + 2, target.get() + 8});
  Kernel kernel(host.Build(R"(
    typedef struct { global int* middle; global int* end; } Links;
    kernel void k(global Links* links, int i) { links->end[i] = links->middle[1] + 1; })",
                           "-cl-std=CL3.0"),
                "k");
  kernel.SetIndirectSvm(std::array<void*, 1>{target.get()});
  host.Run(kernel.SetArgs(links, -1), 1);
  EXPECT_EQ(Words(host.Findings()), "");
  EXPECT_EQ(host.Touched(0), "read 0..16; wrote ");
  EXPECT_EQ(host.Touched(2), "read 12..16; wrote 28..32");
  EXPECT_EQ(host.queue.Read(target).back(), 2);

  host.Run(kernel.SetArgs(links, 0), 1);
  EXPECT_EQ(Words(host.Findings()),
            "error[kernel-out-of-bounds] failed: it wrote at byte 32 of an SVM allocation given to "
            "clSetKernelExecInfo, which has 32 bytes | element [8], in work-group (0) | by 0");
}

TEST(Footprints, CountFromTheStartOfAnSvmAllocation) {
  Watched host;
  const SvmBuffer<int> svm(host.context, 8);
  host.queue.Fill(svm, 1);
  const Program program = host.Build("kernel void k(global int* p) { p[1] = p[-1]; }");
  EXPECT_EQ(Words(host.Launch(program, 1, svm.Slice(3, 5))), "");
  EXPECT_EQ(host.Touched(0), "read 8..12; wrote 16..20");
}

TEST(Footprints, HaveOnlyTheBytesThatTheSourceNames) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"((global int3*)a)[1] = ((global int3*)a)[0];", "read 0..12; wrote 16..28"},
      {"((global int4*)a)[1].y += ((global int4*)a)[0].w;", "read 12..16 20..24; wrote 20..24"},
      {"((global int4*)a)[1].xw += 1;", "read 16..20 28..32; wrote 16..20 28..32"},
      {"((global int4*)a)[1].z++;", "read 24..28; wrote 24..28"},
      {"((global int3*)a)[1].z = ((global int3*)a)[0].y;", "read 4..8; wrote 24..28"},
      {"((global int3*)a)[1].xz = 1;", "read ; wrote 16..20 24..28"},
      {"((global int4*)a)[1].wzyx = 1;", "read ; wrote 16..32"},
      {"((global char*)a)[5] = ((global short*)a)[1];", "read 2..4; wrote 5..6"},
      {"vstore_half3(vload_half3(1, (global half*)a), 3, (global half*)a);",
       "read 6..12; wrote 18..24"},
      {"a[0] = a[0];", "read 0..4; wrote 0..4"},
      {"a[0] = vload4(0, a + 6).x;", "read 24..32; wrote 0..4"},
  };
  Watched host;
  for (const auto& [body, touched] : cases) {
    host.Launch(host.Build("kernel void k(global int* a) {" + body + "}"), 1, host.Counting(8));
    EXPECT_EQ(host.Touched(0), touched) << body;
  }
}

// The most memory that the engine with `mark` in its environment has had.
size_t PeakOfEngine(const std::string& mark) {
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::string text;
    std::getline(std::ifstream(entry.path() / "comm"), text);
    if (text != "clrig-engine") continue;
    std::getline(std::ifstream(entry.path() / "environ"), text, '\1');
    if (text.find(mark) == std::string::npos) continue;
    std::getline(std::ifstream(entry.path() / "status"), text, '\1');
    return std::stoul(text.substr(text.find(':', text.find("VmHWM")) + 1)) << 10;
  }
  return SIZE_MAX;
}

TEST(Footprints, OfAVastBufferCostOnlyWhatIsTouched) {
  const std::string mark =
      std::to_string(std::chrono::steady_clock::now().time_since_epoch().count());
  setenv("CLRIG_TEST_MARK", mark.c_str(), /*replace=*/1);
  Watched host({.devices = {Profile::BuiltIn("nvidia-h100")}});
  const Program program = host.Build("kernel void k(global int* a) { a[3L << 30] = a[1]; }");
  const Buffer<int> vast(host.context, size_t{4} << 30);
  EXPECT_EQ(Words(host.Launch(program, 1, vast)), "");
  EXPECT_EQ(host.Touched(0), "read 4..8; wrote 12884901888..12884901892");
  EXPECT_LT(PeakOfEngine(mark), size_t{512} << 20);
  unsetenv("CLRIG_TEST_MARK");
}

}  // namespace
}  // namespace clrig::test
