// What the engine says of each kind of access to memory, right or wrong.

#include "tests/fakes/engine/llvm/checks/watched.h"

namespace clrig::test {
namespace {

// A case is the body of this kernel, which runs on 8 work-items in groups of 4. The buffers count
// from 0: `a`, `out`, `ro` and `wo` have 16 elements, and `c` has 4. `l` has 4, `n` is 4, and `s`
// holds 1 to 6. FAR's functions are too large to be inlined.
constexpr const char* kAccessHead = R"(
#define I ((int)get_global_id(0))
#define L ((int)get_local_id(0))
#define LAST if (I == 7)
#define TEN(x) x x x x x x x x x x
#define FAR(name, space) void name(space int* p, int i, int v) { \
  if (i == 99) { TEN(TEN(TEN(v = v * v + 1;))) } p[i] = v; }
#ifdef USES_FAR
FAR(far_global, global) FAR(far_local, local) FAR(far_private, private)
#endif
typedef struct { int head; int cells[4]; int tail; } S;
typedef struct __attribute__((packed)) { char tag; int value; } Packed;
constant int table[3] = {5, 6, 7};
int cell(S s, int i) { return s.cells[i]; }
global int* pick(global int* x, global int* y, int first) { return first ? x : y; }
kernel void k(global int* a, global int* out, local int* l, constant int* c, S s, int n,
              global int* ro, global int* wo, global int* spare) {
)";

struct AccessCase {
  std::string body;
  std::string findings;
  std::vector<int> out{};  // its first elements afterwards
};

// The engine marks a footprint in one way for little memory and in another for much.
void ExpectAccesses(const std::vector<AccessCase>& cases) {
  Watched host;
  const std::string head = kAccessHead;
  for (const AccessCase& each : cases) {
    SCOPED_TRACE(each.body);
    const bool uses_far = each.body.find("far_") != std::string::npos;
    const Program program =
        host.Build(head + "  " + each.body + "\n}", uses_far ? "-w -DUSES_FAR" : "-w");
    for (const size_t spare : {1, 2, 4 << 20}) {
      SCOPED_TRACE(spare);
      host.observer->plan.footprint.need = spare == 1 ? Need::kNone : Need::kCertain;
      const Buffer<int> out = host.Counting(16);
      const std::vector<Finding> findings = host.Launch(
          program, NDRange(8).WithLocal({4}), host.Counting(16), out, Local<int>(4),
          host.Counting(4), std::array{1, 2, 3, 4, 5, 6}, 4, host.Counting(16, CL_MEM_READ_ONLY),
          host.Counting(16, CL_MEM_WRITE_ONLY), Buffer<int>(host.context, spare));
      std::vector<int> got = host.queue.Read(out);
      host.Findings();  // of the read, which may get what was read outside
      got.resize(each.out.size());
      EXPECT_EQ(Words(findings), each.findings);
      EXPECT_EQ(got, each.out);
      if (Words(findings) != each.findings || got != each.out) break;
      for (const Finding& finding : findings) {
        ASSERT_FALSE(finding.sites.empty());
        if (uses_far) continue;
        EXPECT_EQ(finding.sites.back().line, std::ranges::count(head, '\n') + 1);
        EXPECT_EQ(finding.sites.back().text, each.body);
      }
    }
  }
}

constexpr const char* kA = "argument 0 (\"a\")";
constexpr const char* kOut = "argument 1 (\"out\")";
constexpr const char* kL = "argument 2 (\"l\")";

std::string ByItem(const std::string& element, int item) {
  return " | " + element + ", in work-group (" + std::to_string(item / 4) + ") | by " +
         std::to_string(item);
}

std::string AtByte(int byte, const std::string& subject, int size) {
  return " at byte " + std::to_string(byte) + " of " + subject + ", which has " +
         std::to_string(size) + " bytes";
}

std::string BadWrite(int byte, const std::string& subject, int size, const std::string& element,
                     int item = 7) {
  return "error[kernel-out-of-bounds] failed: it wrote" + AtByte(byte, subject, size) +
         ByItem(element, item);
}

std::string NearRead(int byte, const std::string& subject, int size, const std::string& element,
                     int item = 7) {
  return "warning[kernel-out-of-bounds] read" + AtByte(byte, subject, size) + ByItem(element, item);
}

std::string Private(const std::string& name) { return "private variable \"" + name + '"'; }

TEST(Bounds, OfArguments) {
  ExpectAccesses({
      {"a[I + 10] = 1;", BadWrite(64, kA, 64, "a[16]", 6)},
      {"a[I - 1] = 1;", BadWrite(-4, kA, 64, "a[-1]", 0)},
      {"LAST a[1L << 40] = 1;",
       "error[kernel-out-of-bounds] failed: it wrote at byte 4398046511104 of argument 0 (\"a\"), "
       "which has 64 bytes" +
           ByItem("a[1099511627776]", 7)},
      {"out[I] = a[I + 9];", NearRead(64, kA, 64, "a[16]"), {9, 10, 11, 12, 13, 14, 15}},
      {"LAST out[0] = a[n << 20];", "error[kernel-out-of-bounds] failed: it read" +
                                        AtByte(16 << 20, kA, 64) + ByItem("a[4194304]", 7)},
      {"LAST atomic_inc(&a[16]);", BadWrite(64, kA, 64, "a[16]")},
      {"LAST a[16] += 1;", BadWrite(64, kA, 64, "a[16]")},
      {"LAST ((global char*)a)[64] = 1;", BadWrite(64, kA, 64, "a[64]")},
      {"LAST ((global S*)a)[2] = s;", BadWrite(64, kA, 64, "a[2]")},
      {"LAST ((global int4*)a)[n].y = 1;", BadWrite(68, kA, 64, "a[4]")},
      {"LAST fract(1.5f, (global float*)a + 16);", BadWrite(64, kA, 64, "a[16]")},
      {"LAST vstore_half(1.0f, 32, (global half*)a);", BadWrite(64, kA, 64, "a[32]")},
      {"l[L + 1] = 1;", BadWrite(16, kL, 16, "l[4]", 3)},
      {"LAST out[0] = l[-1];", NearRead(-4, kL, 16, "l[-1]")},
      {"out[I] = c[I];", NearRead(16, "argument 3 (\"c\")", 16, "c[4]", 4), {0, 1, 2, 3}},
      {"event_t e = async_work_group_copy(l, a, 5, 0); wait_group_events(1, &e);",
       BadWrite(16, kL, 16, "l[4]", 0)},
      {"LAST { int unused = a[16]; }", NearRead(64, kA, 64, "a[16]")},
  });
}

TEST(Bounds, OfVariables) {
  ExpectAccesses({
      {"local int t[3]; t[L] = 1;", BadWrite(12, "local variable \"t\"", 12, "t[3]", 3)},
      {"local int t[2][4]; LAST t[2][1] = 1;", BadWrite(36, "local variable \"t\"", 32, "t[2][1]")},
      {"int p[4]; p[I] = 1; out[I] = p[I & 3];", BadWrite(16, Private("p"), 16, "p[4]", 4)},
      {"int p[4]; LAST p[4] = 1;", BadWrite(16, Private("p"), 16, "p[4]")},
      {"int p[4] = {0}; LAST out[0] = p[-1];", NearRead(-4, Private("p"), 16, "p[-1]")},
      {"int p[4]; for (int i = 0; i <= 4; ++i) LAST p[i] = i;",
       BadWrite(16, Private("p"), 16, "p[4]")},
      {"int x = 0; LAST (&x)[1] = 1;", BadWrite(4, Private("x"), 4, "x at byte 4")},
      {"int x = 0; LAST *(long*)&x = 1;", BadWrite(4, Private("x"), 4, "x[0]")},
      {"int p[4]; barrier(CLK_LOCAL_MEM_FENCE); LAST p[n] = 1;",
       BadWrite(16, Private("p"), 16, "p[4]")},
      {"out[I] = table[I];",
       NearRead(12, "constant variable \"table\"", 12, "table[3]", 3),
       {5, 6, 7}},
      {"LAST out[0] = table[3];", NearRead(12, "constant variable \"table\"", 12, "table[3]")},
      {"const int p[4] = {1, 2, 3, 4}; LAST out[0] = p[n];",
       NearRead(16, Private("p"), 16, "p[4]")},
      {"LAST s.cells[n + 1] = 1;", BadWrite(24, Private("s"), 24, "s at byte 24")},
      {"LAST out[0] = cell(s, n + 1);", NearRead(24, Private("s"), 24, "s at byte 24")},
  });
}

TEST(Bounds, ANearReadKeepsTheLanesThatAreInside) {
  ExpectAccesses({
      {"LAST vstore2(vload4(0, a + 14).xy, 0, out);", NearRead(64, kA, 64, "a[14]"), {14, 15}},
      {"LAST vstore2(vload4(0, a - 2).zw + 5, 0, out);", NearRead(-8, kA, 64, "a[-2]"), {5, 6}},
  });
}

TEST(Bounds, ABadStoreNeverLands) {
  ExpectAccesses({
      {"LAST vstore4((int4)9, 0, out - 1);", BadWrite(-4, kOut, 64, "out[-1]"), {0, 1, 2}},
      {"int p[4] = {0}, q[4] = {0}; LAST { for (int i = n; i < 64; ++i) p[i] = p[-i] = q[i] = 9; }"
       " out[I] = p[I & 3] + q[I & 3];",
       BadWrite(16, Private("q"), 16, "q[4]") + "\n" + BadWrite(-16, Private("p"), 16, "p[-4]"),
       {0, 0, 0, 0, 0, 0, 0, 0}},
      {"local int t[4], u[4]; u[L] = 3; for (int i = n; i < 99; ++i) t[i] = t[3 - i] = 9;"
       " barrier(CLK_LOCAL_MEM_FENCE); out[I] = u[L];",
       BadWrite(-4, "local variable \"t\"", 16, "t[-1]", 0),
       {3, 3, 3, 3, 3, 3, 3, 3}},
  });
}

TEST(Bounds, ASubBuffersNeighbourIsUnchangedEvenIfItIsAnArgument) {
  Watched host;
  const Buffer<int> whole = host.Counting(256);
  const Program program =
      host.Build("kernel void k(global int* a, global int* b) { a[128] = *b + 9; }");
  EXPECT_EQ(Words(host.Launch(program, 1, whole.SubBuffer(0, 128), whole.SubBuffer(128, 128))),
            BadWrite(512, kA, 512, "a[128]", 0));
  EXPECT_EQ(host.queue.Read(whole), host.queue.Read(host.Counting(256)));
}

TEST(Bounds, FollowThePointer) {
  const std::string past_a = BadWrite(64, kA, 64, "a[16]");
  const std::string past_p = BadWrite(16, Private("p"), 16, "p[4]");
  ExpectAccesses({
      {"(I == 7 ? a + 1 : out)[I + 8] = 1;", past_a},
      {"LAST pick(out, a, n - 4)[16] = 1;", past_a},
      {"LAST for (global int* p = a; p <= a + 16; ++p) *p = 1;", past_a},
      {"global int *p = a, *q = out; LAST for (int i = 0; i < 17; ++i) {"
       " p[i] = 1; global int* t = p; p = q; q = t; }",
       past_a},
      {"global int* both[2] = {out, a}; LAST both[n - 3][16] = 1;", past_a},
      {"LAST ((global int*)((size_t)a + 4 * n))[12] = 1;", past_a},
      {"LAST *(global int*)((size_t)a + 64) = 1;", past_a},
      {"global int* local shared; if (L == 0) shared = a; barrier(CLK_LOCAL_MEM_FENCE);"
       " LAST shared[16] = 1;",
       past_a},
      {"global int* p = n ? a : out; barrier(CLK_LOCAL_MEM_FENCE); LAST p[16] = 1;", past_a},
      {"LAST { far_global(out, 0, 5); far_global(a + 1, 15, 1); }", past_a, {5}},
      {"LAST { far_local(l, 0, 1); far_local(l, n, 1); }", BadWrite(16, kL, 16, "l[4]")},
      {"int p[4], q[8]; LAST { far_private(q, n, 1); far_private(p, n, 1); }", past_p},
      {"int p[4], q[8]; (I == 7 ? p : q)[n] = 1;", past_p},
      {"int p[4], q[8]; int* both[2] = {q, p}; both[I == 7][n] = 1;", past_p},
      {"local int t[4], u[8]; local int* both[2] = {u, t}; LAST both[n - 3][n] = 1;",
       BadWrite(16, "local variable \"t\"", 16, "t[4]")},
      {"LAST *(n ? (global int*)0 : a) = 1;",
       "error[kernel-failed] failed: it wrote at address 0x0, which is in none of its arguments"
       " | by 7"},
  });
}

TEST(Bounds, OfAnArrayInsideAnObject) {
  const auto inside = [](const char* verb, const std::string& subject, const std::string& name) {
    return std::string("warning[kernel-out-of-bounds] ") + verb +
           " at index 4 of an array of 4 inside " + subject + ByItem("index 4 in " + name, 7);
  };
  ExpectAccesses({
      {"local int t[2][4]; LAST t[0][n] = 1;", inside("wrote", "local variable \"t\"", "t")},
      {"int p[2][4] = {0}; LAST out[0] = p[0][n];", inside("read", Private("p"), "p")},
      {"int p[2][4] = {0}; LAST out[0] = p[0][4];", inside("read", Private("p"), "p")},
      {"LAST out[0] = s.cells[n];", inside("read", Private("s"), "s"), {6}},
      {"LAST ((global S*)a)[1].cells[n] = 1;", inside("wrote", kA, "a")},
  });
}

TEST(Bounds, OfVariablesThatCouldLiveInRegisters) {
  ExpectAccesses({
      {"int p[4]; struct { int* q; } v = {p}; LAST v.q[4] = 1;",
       BadWrite(16, Private("p"), 16, "p[4]")},
      {"int p[4]; LAST *(n ? &p[5] : &p[1]) = 1;", BadWrite(20, Private("p"), 16, "p[5]")},
      {"int4 v = 0; LAST v[n] = 1;", BadWrite(16, Private("v"), 16, "v[4]")},
      {"{ int p[8]; p[n] = 1; } { int p[2]; LAST p[n] = 1; }",
       BadWrite(16, Private("p"), 8, "p[4]")},
  });
}

TEST(Alignment, IsThatOfThePointersType) {
  const auto at = [](int byte, const std::string& subject, int alignment) {
    return " at byte " + std::to_string(byte) + " of " + subject +
           ", with a type that must be aligned to " + std::to_string(alignment) + " bytes";
  };
  const std::string read = "error[kernel-misaligned] read";
  const std::string wrote = "error[kernel-misaligned] failed: it wrote";
  ExpectAccesses({
      {"LAST *(global int4*)out = *(global int4*)(a + 1);",
       read + at(4, kA, 16) + ByItem("a[1]", 7),
       {1, 2, 3, 4}},
      {"LAST *(global int2*)(out + 1) = 9;",
       wrote + at(4, kOut, 8) + ByItem("out[1]", 7),
       {0, 1, 2}},
      {"LAST *(local int*)((local char*)l + 2) = 9;", wrote + at(2, kL, 4) + ByItem("l[2]", 7)},
      {"LAST atomic_inc((global int*)((global char*)a + 1));",
       wrote + at(1, kA, 4) + ByItem("a[1]", 7)},
      {"LAST out[0] = vload2(0, (global int*)((global char*)a + 2)).x;",
       read + at(2, kA, 4) + ByItem("a[2]", 7)},
      {"LAST out[0] = ((global int4*)(a + 1))->x;", read + at(4, kA, 16) + ByItem("a[1]", 7)},
      {"char p[40]; int4* q = (int4*)(((size_t)p + 15) & ~15UL); *q = n; out[I] = q->w;", "", {4}},
      {"local char t[83]; local int4* q = (local int4*)(t + (-(size_t)t & 15)); q[L] = n;", ""},
      {"char p[16] = {0}; LAST out[0] = *(int*)(p + 1);",
       read + at(1, Private("p"), 4) + ByItem("p[1]", 7)},
  });
}

TEST(MemoryFlags, SayWhatKernelsMayDo) {
  const std::string wrote =
      "error[read-only-written] wrote CL_MEM_READ_ONLY memory through argument 6 (\"ro\")";
  const std::string read =
      "[write-only-read] read CL_MEM_WRITE_ONLY memory through argument 7 (\"wo\")";
  ExpectAccesses({
      {"LAST ro[2] = 9; barrier(CLK_GLOBAL_MEM_FENCE); LAST out[0] = ((volatile global "
       "int*)ro)[2];",
       wrote + ByItem("ro[2]", 7),
       {2}},
      {"LAST ro[2] = 2;", wrote + ByItem("ro[2]", 7)},
      {"LAST atomic_inc(ro);", wrote + ByItem("ro[0]", 7)},
      {"global int* both[2] = {out, ro}; both[I == 7][I] = 1;", wrote + ByItem("ro[7]", 7)},
      {"LAST out[0] = wo[3];", "error" + read + ByItem("wo[3]", 7)},
      {"wo[I] += 1;", "error" + read + ByItem("wo[0]", 0)},
      {"wo[I] = 5; out[I] = wo[I];", "warning" + read + ByItem("wo[0]", 0), {5}},
      {"LAST atomic_inc(wo);", "warning" + read + ByItem("wo[0]", 7)},
      {"wo[I] = ro[I];", ""},
      {"LAST ((global int4*)wo)[1].y = 1;", ""},
      {"LAST ((global int4*)wo)[1].zx = 1;", ""},
      {"LAST ((global int3*)wo)[1] = 1;", ""},
      {"LAST ((global int3*)wo)[1].y = 1;", ""},
      {"LAST ((global int8*)wo)[1].odd.hi = 1;", ""},
      {"LAST ((global int3*)wo)[1].hi = 1;", ""},
      {"LAST ((global int4*)wo)[1][n - 1] = 1;", ""},
      {"LAST ((global S*)wo)[1] = s;", ""},
      {"if (n == 5) ro[0] = wo[0];", ""},
      {"(n == 5 ? ro : out)[I] = (n == 5 ? wo : a)[I];", ""},
  });
}

TEST(Restrict, ForbidsOnlyWhatIsWrittenAndReachedThroughBoth) {
  const std::string rest = ", although one of them is restrict | ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a[1] = 1; a[0] = b[1];",
       "error[argument-aliased] read through argument 1 (\"b\") what it also wrote through "
       "argument 0 (\"a\")" +
           rest + "b[1], in work-group (0) | by 0"},
      {"a[2] = b[2] + 1;",
       "warning[argument-aliased] wrote through argument 0 (\"a\") what it also read through "
       "argument 1 (\"b\")" +
           rest + "a[2], in work-group (0) | by 0"},
      {"a[0] = b[1];", ""},
      {"a[0] = a[1] + b[1];", ""},
      {"((global char*)a)[0] = ((global char*)b)[1];", ""},
  };
  Watched host;
  for (const auto& [body, findings] : cases) {
    const Buffer<int> x = host.Counting(4);
    const Program program =
        host.Build("kernel void k(global int* restrict a, global int* b) {" + body + "}");
    EXPECT_EQ(Words(host.Launch(program, 1, x, x)), findings) << body;
    EXPECT_EQ(Words(host.Launch(program, 1, x, host.Counting(4))), "") << body;
  }
}

TEST(LegalIdioms, GiveNoFinding) {
  const auto gives = [](const std::string& body, int result) {
    return AccessCase{"LAST { " + body + " }", "", {result}};
  };
  ExpectAccesses({
      gives("int t = 0; for (global int *p = a, *end = a + 16; p != end; ++p) t += *p; *out = t;",
            120),
      gives("global int* end = a + 16; *out = end[-1];", 15),
      gives("global int* ends[2] = {a + 16, ro + 16}; *out = ends[n - 4][-1];", 15),
      gives("int p[2] = {1, 2}, q[2] = {3, 4}; int* ends[2] = {p + 2, q + 2};"
            " *out = ends[n - 4][-1] + ends[n - 3][-1];",
            6),
      gives("int p[2] = {1, 2}, q[2] = {3, 4}; int* before[2] = {p - 1, q - 1};"
            " *out = before[n - 4][1] + before[n - 3][1];",
            4),
      gives("global int* p = a - 1; *out = p[1] + p[16];", 15),
      gives("global int* p = a - 1000000; *out = p[1000000 + n];", 4),
      gives("global int* far[2] = {a - 1000000, ro}; *out = far[n - 4][1000000 + n];", 4),
      gives("far_global(out - 5, 5, 1); far_global(out + 16, -16, 8);", 8),
      gives("int p[2][2] = {{1, 2}, {3, 4}}; *out = (&p[0][0])[n - 1];", 4),
      gives("int p[2][2] = {{1, 2}, {3, 4}}; *out = ((int*)p)[n - 1];", 4),
      gives("int p[2][2] = {{1, 2}, {3, 4}}; int* row = p[0]; *out = row[n - 1];", 4),
      gives("int p[2][2] = {{1, 2}, {3, 4}}; int* end = &p[0][n - 2]; *out = end[-1];", 2),
      gives("int p[2][2] = {{1, 2}, {3, 4}}; *out = vload4(0, &p[0][0]).w;", 4),
      gives("*out = (&s.head)[n + 1];", 6),
      gives("*out = ((global int3*)a)[3].z;", 14),
      gives("int3 v = ((global int3*)a)[3]; ((global int3*)a)[3] = v + 1; *out = a[14];", 15),
      gives("*out = vload3(0, a + 13).z; vstore3((int3)1, 0, a + 13);", 15),
      gives("*out = vload_half3(0, (global half*)a + 29).z + 3;", 3),
      gives("struct H { int size; int rest[1]; }; *out = ((global struct H*)a)->rest[n + 10];", 15),
      gives("struct H { int size; int rest[0]; }; *out = ((global struct H*)a)->rest[n + 10];", 15),
      gives("*out = ((global S*)a)[2].cells[2];", 15),
      gives("((global Packed*)a)[11].value = 77; *out = ((global Packed*)a)[11].value;", 77),
      gives("Packed p[2] = {{1, 2}, {3, 4}}; ((global Packed*)a)[1] = p[n - 3]; *out = a[1] >> 16;",
            4),
      gives("union { int i; uchar b[4]; float f; } u; u.i = 0x01020304; *out = u.b[n - 1];", 1),
      gives("union { uchar b[2]; int w[4]; } u = {{1}}; u.w[n - 1] = 5; *out = u.w[3];", 5),
      gives("union { long2 v; int w[4]; } u; u.v = 6; *out = u.w[n - 2];", 6),
      gives("*out = *(global int*)(((size_t)a + 4 + 15) & ~15UL);", 4),
      gives("int p[4] = {1, 2, 3, 4}; *out = *(int*)((size_t)p + 12);", 4),
      gives("constant char* text = \"abc\"; *out = text[n - 2] + text[n - 1];", 'c'),
      gives("*out = n < 4 ? a[100] : n > 3 || a[100];", 1),
      gives("int p[2] = {1, 2}; union { int* p; ulong u; } x = {p}; x.u += n; *out = *x.p;", 2),
      gives("ulong2 v = (ulong2)((ulong)a, (ulong)(a + 3)); *out = *(global int*)v[n - 3];", 3),
      gives("prefetch(a, 100); *out = 3;", 3),
      gives("struct R { int* p; global int* g; } r = {&n, a}, copy[2] = {r, r};"
            " *out = *copy[n - 3].p + copy[n - 4].g[15];",
            19),
      {"local int t[2][4]; LAST { (&t[0][0])[n + 1] = 3; *out = t[1][1]; }", "", {3}},
      {"local int t[2][4]; LAST { local int* p = &t[0][0]; p[5] = 3; *out = t[1][1]; }", "", {3}},
      {"local char t[64]; LAST { ((local int*)t)[n] = 3; *out = t[16]; }", "", {3}},
      {"local int t[4], u[4]; t[L] = 1; u[L] = 2; barrier(CLK_LOCAL_MEM_FENCE);"
       " local int* ends[2] = {t + 4, u + 4}; out[I] = ends[I & 1][-1];",
       "",
       {1, 2}},
  });
}

}  // namespace
}  // namespace clrig::test
