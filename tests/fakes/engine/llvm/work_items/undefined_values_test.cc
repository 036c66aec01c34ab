// How undefined bits travel inside one kernel, and which uses of them are findings.

#include "tests/fakes/engine/llvm/work_items/cases.h"

namespace clrig::test {
namespace {

TEST(UndefinedValues, MustNotDecideABranchOrAnAddress) {
  ExpectCases({
      {{"int x;", "if (x > 0) a[G] = 1;"}, UsedAt(2)},
      {{"int p[4];", "p[0] = 1;", "if (p[G & 1]) a[G] = 1;"}, UsedAt(3)},
      {{"Triple t;", "t.x = t.z = 1;", "if (t.x + t.z) a[G] = 1;", "if (t.y) a[G] = 2;"},
       UsedAt(4)},
      {{"if (l[L] > 0) a[G] = 1;"}, UsedAt(1)},
      {{"local int t[16];", "if (L < 15) t[L] = 1;", "SYNC(LOCAL);", "if (t[15 - L]) a[G] = 1;"},
       UsedAt(4)},
      {{"int x = u[G] & 3;", "switch (x) { case 0: a[G] = 4; break; case 1: b[G] = 1; }"},
       UsedAt(2)},
      {{"int end = u[G] & 3;", "for (int i = 0; i < end; ++i) a[G] += b[i];"}, UsedAt(2)},
      {{"int i = u[G] & 3;", "a[4 * G + i] = 1;"}, UsedAt(2)},
      {{"int p[4] = {1, 2, 3, 4};", "a[G] = p[u[G] & 3];"}, UsedAt(2)},
      {{"float x = as_float(u[G]) * 2;", "if (x < 1) a[G] = 1;"}, UsedAt(2)},
      {{"int x = b[G + 225];", "if (x > 0) a[G] = 1;"},
       UsedAt(2) + WarningAt("kernel-out-of-bounds", {1})},
      // What an earlier group has left in local memory is not this one's.
      {{"if (W == 0) l[L] = 1;", "if (l[L]) a[G] = 1;"}, UsedAt(2)},
      // Nor is what another work-item has left in a variable.
      {{"int p[4];", "if (G != 7) p[n & 3] = 1;", "if (p[0]) a[G] = 1;"}, UsedAt(3)},
      {{"int x;", "if (L != 3) x = 1;", "SYNC(LOCAL);", "if (x) a[G] = 1;"}, UsedAt(4)},
  });
}

TEST(UndefinedValues, MayBeMovedAndOverwritten) {
  ExpectCases({
      {{"int x = u[G];", "x = x * 3 + 1;", "a[G] = 2;"}, "", {2}},
      {{"a[G] = u[G];", "a[G] = 2;"}, "", {2}},
      // Two lines take turns in one page, and the last store counts.
      {{"int x; a[G] = u[G];", "if (G & 1) a[G] = x;", "if (G > 0) a[G] = 1;"},
       StoredAt(1),
       {kAnyValue, 1, 1}},
      {{"int x; a[G] = u[G];", "if (G & 1) a[G] = x;", "if (G != 5) a[G] = 1;"},
       StoredAt(2),
       {1, 1, 1, 1, 1, kAnyValue}},
      {{"u[G] = G;", "SYNC(GLOBAL);", "if (u[G ^ 1] == 1) a[G] = 1;"}, "", {1, 0}},
      {{"int x;", "if (G & 1) x = G;", "if (G & 1) a[G] = x;"}, "", {0, 1}},
      {{"a[G] = select(u[G], 5, n);"}, "", {5}},
      {{"int p[4];", "for (int i = 0; i < 4; ++i) p[i] = i;", "a[G] = b[p[G & 3]];"}, "", {0, 1}},
      {{"int p[40] = {1};", "if (p[G] == 0) a[G] = 1;"}, "", {0, 1}},
      {{"l[L] = u[G];", "SYNC(LOCAL);", "b[G] = l[15 - L];", "if (b[G]) a[G] = 1;"}, UsedAt(4)},
      {{"event_t e = async_work_group_copy(l, u, 16, 0);", "wait_group_events(1, &e);",
        "if (l[L]) a[G] = 1;"},
       UsedAt(3)},
      {{"event_t e = async_work_group_copy(a + 16 * W, l, 16, 0);", "wait_group_events(1, &e);"},
       StoredAt(1),
       {kAnyValue}},
      {{"event_t e = async_work_group_copy(l, b, 16, 0);", "wait_group_events(1, &e);",
        "if (l[L]) a[G] = 1;"},
       "",
       {0, 1}},
  });
}

TEST(UndefinedValues, AreFollowedThroughMasksAndBytes) {
  ExpectCases({
      {{"if ((u[G] & 0) == 0) a[G] = 1;"}, "", {1}},
      {{"if ((u[G] | -1) == -1) a[G] = 1;"}, "", {1}},
      {{"int x = u[G] << 8;", "if ((x & 255) == 0) a[G] = 1;"}, "", {1}},
      {{"uint x = (uint)u[G] >> 24;", "if ((x >> 8) == 0) a[G] = 1;"}, "", {1}},
      {{"int x = u[G] & ~255 | 7;", "if (x & 256) a[G] = 1;"}, UsedAt(2)},
      {{"global uchar* p = (global uchar*)(u + G);", "p[0] = 1;", "if ((uchar)u[G]) a[G] = 1;"},
       "",
       {1}},
      {{"global uchar* p = (global uchar*)(u + G);", "p[0] = 1;", "if (p[1]) a[G] = 1;"},
       UsedAt(3)},
      {{"global uchar* p = (global uchar*)(u + G);", "p[0] = p[1] = p[2] = p[3] = 1;",
        "if (u[G] > 0) a[G] = 1;"},
       "",
       {1}},
      {{"union { int whole; short halves[2]; } x;", "x.halves[0] = 1;",
        "if ((short)x.whole) a[G] = 1;", "if (x.whole >> 16) a[G] = 2;"},
       UsedAt(4)},
      {{"a[G] = u[G] & 0;"}, "", {0}},
  });
}

TEST(UndefinedValues, AreFollowedThroughArithmetic) {
  const std::string byte = "uint x = (uchar)u[G];";
  const std::string upper = "uint x = u[G] << 8 | 3;";
  ExpectCases({
      {{byte, "a[G] = (x * 77 + 128) >> 8;"}, StoredAt(2), {kAnyValue}},
      {{byte, "a[G] = mad24(x, 4899u, 8192u) >> 14;"}, StoredAt(2), {kAnyValue}},
      {{byte, "if (x + (uchar)u[G + 1] >= 256) a[G] = 1;"}, UsedAt(2)},
      {{byte, "if ((9 - x) >> 31) a[G] = 1;"}, UsedAt(2)},
      {{byte, "a[G] = b[x * 2654435761u >> 28];"}, UsedAt(2)},
      {{byte, "if ((int)(x * 300.0f) >> 12) a[G] = 1;"}, UsedAt(2)},
      {{byte, "a[G] = (3 * x + (5 << 16)) >> 16;"}, "", {5}},
      {{byte, "if (x < 16 * n) a[G] = 1;"}, "", {1}},
      {{upper, "if ((uchar)(x % 10) == 1) a[G] = 1;"}, UsedAt(2)},
      {{upper, "a[G] = x % 256;"}, "", {3}},
      {{upper, "a[G] = (uchar)(x * 5 - 1);"}, "", {14}},
      {{upper, "a[G] = rotate(x, 24u) >> 24;"}, "", {3}},
      {{"a[G] = mad24(0, u[G], 3) + (upsample((short)u[G], (ushort)4) & 0xFFFF);"}, "", {7}},
  });
}

TEST(UndefinedValues, DecideNothingByChoosingAValue) {
  ExpectCases({
      {{"int x = u[G];", "x = x > 0 ? x : -x;", "a[G] = G < 99 ? 1 : x;"}, "", {1}},
      {{"a[G] = u[G] > 0 ? b[G] : n;"}, StoredAt(1), {kAnyValue}},
      {{"int x = n > 0 && u[G] > 0 ? b[G] : G > 3 ? n : 0;", "if (x) a[G] = 1;"}, UsedAt(2)},
      {{"bool both = u[G] > 0 && n > 0;", "a[G] = G > 99 && both;"}, "", {0}},
      {{"int x;", "for (int i = 0; i < 2; ++i) x = (i ? b : u)[G] > 0 ? n : G;", "a[G] = x;"},
       "",
       {0, 16}},
      {{"u[G] > 0 ? ++a[G] : 0;"}, UsedAt(1)},
      {{"int x = 0;", "if (u[G] > 0) x = n;"}, UsedAt(2)},
  });
}

TEST(UndefinedValues, AreNotPaddingOrAFourthLane) {
  ExpectCases({
      {{"Padded s; s.c = 1; s.i = G;", "((global Padded*)a)[G] = s;"}, "", {kAnyValue, 0}},
      {{"local Padded t[16];", "t[L].c = 1; t[L].i = G;", "SYNC(LOCAL);",
        "((global Padded*)a)[G] = t[15 - L];"},
       "",
       {kAnyValue, 15}},
      {{"struct { char c; Padded inner[2]; } s, t;",
        "s.c = s.inner[0].c = s.inner[1].c = 1; s.inner[0].i = s.inner[1].i = 2;", "t = s;",
        "if (t.inner[G & 1].i == 2) a[G] = t.c;"},
       "",
       {1}},
      {{"typedef struct { char r, g, b; } __attribute__((aligned(4))) Rgb;",
        "Rgb s; s.r = s.g = s.b = 1;", "((global Rgb*)a)[G] = s;"},
       "",
       {kAnyValue}},
      {{"Padded s; s.c = 1;", "((global Padded*)a)[G] = s;"}, StoredAt(2), {kAnyValue, kAnyValue}},
      {{"int3 v; v.x = v.y = v.z = G + 1;", "((global int3*)a)[G] = v;"}, "", {1, 1, 1, kAnyValue}},
      {{"vstore3((int3)1, 0, u + 4 * G);", "((global int3*)a)[G] = ((global int3*)u)[G] + 1;"},
       "",
       {2, 2, 2, kAnyValue}},
      {{"float3 v; v.x = 3; v.y = 4; v.z = 0;", "if (length(v) > 4 && all(v >= 0)) a[G] = 1;"},
       "",
       {1}},
      {{"int3 v; v.x = v.y = 1;", "((global int3*)a)[G] = v;"}, StoredAt(2), {1, 1, kAnyValue}},
  });
}

TEST(UndefinedValues, KeepToTheirLanes) {
  const std::string half = "float4 v; v.x = 4; v.y = 9;";
  ExpectCases({
      {{half, "v = sqrt(v) * 2 + fmax(v, 1);", "if (v.y > v.x) a[G] = 1;"}, "", {1}},
      {{half, "v = sqrt(v);", "if (v.z > 0) a[G] = 1;"}, UsedAt(3)},
      {{half, "if (convert_int4_sat(v).y == 9) a[G] = 1;"}, "", {1}},
      {{half, "if (clamp(v, 0.0f, 5.0f).wzyx.z == 5) a[G] = 1;"}, "", {1}},
      {{half, "if (shuffle(v, (uint2)(1, 0)).x == 9) a[G] = 1;"}, "", {1}},
      {{half, "if (select(v, (float4)1, (int4)(0, 0, -1, -1)).w == 1) a[G] = 1;"}, "", {1}},
      {{half, "float4 whole, part = fract(v, &whole);", "if (whole.x + part.y == 4) a[G] = 1;"},
       "",
       {1}},
      {{half, "float4 whole; fract(v, &whole);", "if (whole.w > 0) a[G] = 1;"}, UsedAt(3)},
      {{half, "if (normalize(v).x > 0) a[G] = 1;"}, UsedAt(2)},
      {{half, "if (cross(v, v + 1).z < 0) a[G] = 1;"}, "", {1}},
      {{half, "if (cross(v, v + 1).x < 0) a[G] = 1;"}, UsedAt(2)},
      {{half, "if (any(v == 4)) a[G] = 1;"}, "", {1}},
      {{half, "if (any(v == 5)) a[G] = 1;"}, UsedAt(2)},
      {{half, "if (dot(v, v) > 0) a[G] = 1;"}, UsedAt(2)},
      {{half, "if (dot(v.xy, v.xy) > 0) a[G] = 1;"}, "", {1}},
      {{"float c; sincos(0.0f, &c);", "if (c > 0) a[G] = 1;"}, "", {1}},
      {{"u[4 * G] = 1;", "if (vload4(G, u).x) a[G] = 1;"}, "", {1}},
      {{"u[4 * G] = 1;", "if (vload4(G, u).y) a[G] = 1;"}, UsedAt(2)},
  });
}

TEST(UndefinedValues, ReturnWithEachTurnOfALoop) {
  ExpectCases({
      {{"for (int i = 0; i < 2; ++i) { int x;", "if (i == 0) x = 1;", "if (x) ++a[G]; }"},
       UsedAt(3)},
      {{"for (int i = 0; i < 2; ++i) { int p[4];", "if (i == 0) p[n & 3] = 1;",
        "if (p[0]) ++a[G]; }"},
       UsedAt(3)},
      {{"int x;", "for (int i = 0; i < 3; ++i) {", "if (i > 0 && x) ++a[G];", "x = 1; }"}, "", {2}},
      {{"int sum;", "for (int i = 0; i < n; ++i) sum += b[i];", "a[G] = sum;"},
       StoredAt(3),
       {kAnyValue}},
  });
}

TEST(UndefinedValues, PassThroughCalls) {
  const std::string far = "int far(int x, int v) { TOO_LARGE_TO_INLINE(v) return x + v; }";
  const std::string set = "void set(int* p, int v) { TOO_LARGE_TO_INLINE(v) if (v) *p = v; }";
  ExpectCases({
      {{"if (far(u[G], 1) + far(G, 2)) a[G] = 1;"}, UsedAt(1), {}, far},
      {{"far(u[G], 1);", "if (far(G, 2)) a[G] = 1;"}, "", {1}, far},
      {{"int x, y; set(&x, 1); set(&y, 0);", "if (x) a[G] = 1;", "if (y) a[G] = 2;"},
       UsedAt(3),
       {},
       set},
  });
}

TEST(UndefinedValues, ComeFromAFunctionThatReturnsNone) {
  Observed host;
  const std::vector<Finding> findings = FindingsOfCase(
      host, {{"if (sign_of(G)) a[G] = 1;"}, "", {}, "int sign_of(int x) { if (x) return 1; }"});
  ASSERT_EQ(Verdicts(findings), UsedAt(1));
  EXPECT_THAT(findings[0].message, ::testing::HasSubstr("the result of sign_of() "));
}

TEST(UndefinedValues, PassThroughAtomicFunctions) {
  ExpectCases({
      {{"atomic_inc(l);", "SYNC(LOCAL);", "if (l[0] == 16) a[G] = 1;"}, UsedAt(3)},
      {{"if (atomic_add(u, 1) == 3) a[G] = 1;"}, UsedAt(1)},
      {{"atomic_cmpxchg(u + G, 0, 1);"}, UsedAt(1)},
      {{"atomic_add(a, u[G]);"}, StoredAt(1), {kAnyValue}},
      {{"atomic_xchg(l, 1);", "SYNC(LOCAL);", "if (l[0]) a[G] = 1;"}, "", {1}},
      {{"if (L == 0) l[0] = 0;", "SYNC(LOCAL);", "a[16 * W + atomic_inc(l)] = 1;"}, "", {1}},
  });
}

TEST(UndefinedValues, PassThroughImages) {
  const std::string write = "write_imagei(p, (int2)(G, 0), 1);";
  const std::string use = "if (read_imagei(p, (int2)(G, 0)).x) a[G] = 1;";
  const std::string fence =
      "atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);";
  const std::vector<KernelCase> cases = {
      {{use}, UsedAt(1)},
      {{write, fence, use}},
      {{"if (G != 9)", write, fence, use}, UsedAt(4)},
      {{"int x; write_imagei(p, (int2)(G, 0), x);", fence, use}, UsedAt(3)},
      // The image has no other channels.
      {{"int4 v; v.x = 1; write_imagei(p, (int2)(G, 0), v);", fence, use}},
      {{"int x;", "a[G] = read_imagei(p, (int2)(x & 7, 0)).x;"}, UsedAt(2)},
  };
  InEachOrder([&](Observed& host) {
    for (const KernelCase& each : cases) {
      const Image image(host.context, {CL_R, CL_SIGNED_INT32}, ImageShape::Of2D(32, 1));
      const Buffer<int> a(host.context, 32);
      const std::string source = KernelSource("read_write image2d_t p, global int* a", each.lines);
      Kernel kernel(host.Build(source, "-w -cl-std=CL3.0"), "k");
      host.Run(kernel.SetArgs(image, a), NDRange(32).WithLocal({16}));
      EXPECT_EQ(Verdicts(host.Findings()), each.findings) << ::testing::PrintToString(each.lines);
    }
  });
}

}  // namespace
}  // namespace clrig::test
