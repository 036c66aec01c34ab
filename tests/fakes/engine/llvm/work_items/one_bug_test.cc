// Kernels with one bug each, of every kind that the engine checks, and right ones that look alike.

#include "tests/fakes/engine/llvm/work_items/cases.h"

namespace clrig::test {
namespace {

TEST(OneBug, OfAnAccess) {
  const std::string outside = "kernel-out-of-bounds";
  ExpectCases({
      {.lines = {"put(a, G + 225);"},
       .findings = ErrorAt(outside, {101}),
       .functions = "void put(global int* p, int i) { p[i] = 1; }"},
      {{"a[G] = b[G - 1];"}, WarningAt(outside, {1})},
      {{"int x = b[G + 225];", "a[G] = 0 * x;"}, WarningAt(outside, {1})},
      {{"int t[4] = {0};", "t[G % 5] = 1;", "a[G] = t[0];"}, ErrorAt(outside, {2})},
      {{"local int t[15];", "t[L] = 1;"}, ErrorAt(outside, {2})},
      {{"global int* p = G & 1 ? a : b;", "p[G + 225] = 1;"}, ErrorAt(outside, {2})},
      {{"a[G] = vload4(0, b + 222 + G).x;"}, WarningAt(outside, {1})},
      {{"int4 v = *(global int4*)(b + 1);", "a[G] = v.x + v.y;"},
       ErrorAt("kernel-misaligned", {1})},
      {{"ro[G] = ro[G];"}, ErrorAt("read-only-written", {1})},
  });
}

TEST(OneBug, OfOrder) {
  ExpectCases({
      {{"a[0] = G + 1;"}, RaceAt(1, 1)},
      {{"local int t[16];", "t[L] = G;", "a[G] = L ? t[L - 1] : 0;"}, RaceAt(2, 3)},
      {{"local int t[16];", "for (int i = 0; i < 2; ++i) {", "t[L] = G + i;", "SYNC(LOCAL);",
        "a[G] += t[15 - L]; }"},
       RaceAt(3, 5)},
      {{"a[G] = G;", "SYNC(GLOBAL);", "b[G] = a[31 - G];"}, RaceAt(1, 3)},
      {{"int x = a[W];", "SYNC(LOCAL);", "if (L == 0) a[W] = x + 1;"}, RaceAt(1, 3)},
      {{"atomic_inc(a);", "if (G == 31) b[0] = a[0];"}, RaceAt(1, 2)},
      {{"a[0] += 1;"}, RaceAt(1, 1)},
  });
}

TEST(OneBug, OfABarrier) {
  const std::string rule = "barrier-divergence";
  ExpectCases({
      {{"if (L < 8) { a[G] = 1;", "SYNC(LOCAL);", "a[G] += 2; }"}, ErrorAt(rule, {2}), {3, 3}},
      {{"if (L >= 8) return;", "a[G] = 1;", "SYNC(LOCAL);", "a[G] += 2;"}, ErrorAt(rule, {3}), {3}},
      {{"for (int i = 0; i < L % 4 + 1; ++i) { a[G] += 1;", "SYNC(LOCAL); }"},
       ErrorAt(rule, {2}),
       {1, 2, 3, 4, 1}},
      {{"if (L < 8) SYNC(LOCAL);", "else SYNC(LOCAL);", "a[G] = 1;"}, ErrorAt(rule, {1, 2}), {1}},
  });
}

TEST(OneBug, OfAnUndefinedValue) {
  ExpectCases({
      {{"if (u[G] > 0) a[G] = 1;"}, UsedAt(1)},
      {{"a[G] = b[u[G] & 255];"}, UsedAt(1)},
      {{"a[G] = u[G] + 1;"}, StoredAt(1), {kAnyValue}},
      {{"int x;", "if (G & 1) x = 5;", "a[G] = x;"}, StoredAt(3), {kAnyValue, 5}},
      {{"local int t[16];", "if (L) t[L] = 1;", "SYNC(LOCAL);", "a[G] = t[0];"},
       StoredAt(4),
       {kAnyValue}},
      {{"a[G] = as_int(sin(as_float(u[G])));"}, StoredAt(1), {kAnyValue}},
  });
}

TEST(NoBug, InKernelsThatLookAlike) {
  const std::string pair = "global int4* p = (global int4*)a + G / 2;";
  ExpectCases({
      {{"a[0] = 1;"}, "", {1}},
      {{"((global char*)a)[G] = G;"}, "", {0x03020100}},
      {{pair, "if (G & 1) p->x = G; else p->y = G;"}, "", {1, 0, 0, 0, 3, 2}},
      {{pair, "if (G & 1) p->x = G; else b[G] = p->y;"}, "", {1, 0, 0, 0, 3}},
      {{pair, "if (G & 1) p->xy = (int2)G; else p->zw = (int2)G;"}, "", {1, 1, 0, 0, 3, 3, 2, 2}},
      {{"vstore3((int3)G, G, a);"}, "", {0, 0, 0, 1, 1, 1, 2}},
      {{"a[G] = vload3(0, b + 253).z;"}, "", {255}},
      {{"((global int3*)u)[G] = (int3)(G, 1, 2);", "int3 w = ((global int3*)u)[G];",
        "if (w.x + w.z > 3) a[G] = 1;"},
       "",
       {0, 0, 1}},
      {{"Padded s; s.c = 1; s.i = G;", "((global Padded*)u)[G] = s;",
        "Padded t = ((global Padded*)u)[G];", "if (t.i > t.c) a[G] = 1;"},
       "",
       {0, 0, 1}},
      {{"local int t[16];", "t[L] = u[G];", "SYNC(LOCAL);", "int x = t[15 - L];",
        "a[G] = G > 99 ? x : 0;"},
       "",
       {0, 0}},
      {{"u[G] = (u[G] & ~255) | 7;", "if ((u[G] & 255) == 7) a[G] = 1;"}, "", {1, 1}},
      {{"atomic_add(a, G);", "atomic_max(a, 0);"}, "", {496}},
      {{"local int t[16];", "t[L] = G;", "int x = 0;", "if (L == b[200]) x = t[3];", "a[G] = x;"},
       "",
       {0}},
      {{"global int* p = a + (G / 2) * 2;", "if (G & 1) p[0] = G; else p[1] = G + 1;"},
       "",
       {1, 1, 3, 3}},
      {{"float4 v; v.x = G; v.y = 1;", "v = fabs(v);", "if (v.x > 3) a[G] = 1;"},
       "",
       {0, 0, 0, 0, 1}},
  });
}

TEST(NoBug, ButAWarningForAnIdiom) {
  ExpectCases({
      {{"int old;", "do old = *(volatile global int*)a;",
        "while (atomic_cmpxchg(a, old, old + G) != old);"},
       MildRaceAt(2, 3),
       {496}},
      {{"if (L != 0) return;", "b[W] = 5;", "mem_fence(CLK_GLOBAL_MEM_FENCE);",
        "if (atomic_inc(a) == 1)", "a[1] = b[0] + b[1];"},
       MildRaceAt(2, 5),
       {2, 10}},
  });
}

}  // namespace
}  // namespace clrig::test
