// Which accesses of two work-items race, by the specification's memory model.

#include "tests/fakes/engine/llvm/work_items/cases.h"

namespace clrig::test {
namespace {

constexpr const char* kBothFlags = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";

TEST(Races, NeedABarrierInAGroup) {
  ExpectCases({
      {{"l[L] = G;", "a[G] = l[15 - L];"}, RaceAt(1, 2)},
      {{"l[L] = G;", "SYNC(LOCAL);", "a[G] = l[15 - L];"}, "", {15, 14}},
      {{"l[L] = G;", "a[G] = l[L];", "l[L] = 1;"}, "", {0, 1}},
      {{"l[0] = G;"}, RaceAt(1, 1)},
      {{"local int one;", "if (L == 7) one = G;", "a[G] = one;"}, RaceAt(2, 3)},
      {{"if (L == 3) l[0] = 1;", "if (L == 9) l[0] = 2;"}, RaceAt(1, 2)},
      {{"a[G] = b[G ^ 1];", "b[G] = -1;"}, RaceAt(1, 2)},
      {{"a[G] = b[G ^ 1];", "SYNC(GLOBAL);", "b[G] = -1;"}, "", {1, 0}},
      // Any of many readers races with a write by one of them.
      {{"a[G] = b[W];", "if (L == 0) b[W] = -1;"}, RaceAt(1, 2)},
      {{"a[G] = b[W];", "if (L == 15) b[W] = -1;"}, RaceAt(1, 2)},
      // A work-item's own later access does not hide its first.
      {{"if (L == 0) { l[0] = 1;", "a[G] = l[0]; }", "if (L == 1) a[G] = l[0];"}, RaceAt(1, 3)},
      {{"l[L] = G;", "for (int s = 8; s > 0; s /= 2) { SYNC(LOCAL);",
        "if (L < s) l[L] += l[L + s]; }", "if (L == 0) a[W] = l[0];"},
       "",
       {120, 376}},
      {{"l[L] = G;", "SYNC(LOCAL);", "for (int s = 8; s > 0; s /= 2)",
        "if (L < s) l[L] += l[L + s];"},
       RaceAt(4, 4)},
      // Barriers by the thousand leave no mark that could be mistaken.
      {{"for (int i = 0; i < 70000; ++i) { l[(L + i) % 16] = G; SYNC(LOCAL); }"}},
      {{"a[G] = G + 1;", "for (int i = 0; i < 65536; ++i) SYNC(GLOBAL);", "b[G] = a[G ^ 1];"}},
      {{"for (int i = 0; i < 70000; ++i) SYNC(GLOBAL);", "a[G] = G + 1;", "b[G] = a[G ^ 1];"},
       RaceAt(2, 3)},
  });
}

TEST(Races, AreOrderedOnlyByTheBarriersFlags) {
  ExpectCases({
      {{"l[L] = G;", "SYNC(GLOBAL);", "a[G] = l[15 - L];"}, RaceAt(1, 3)},
      {{"a[G] = G;", "SYNC(LOCAL);", "b[G] = a[G ^ 1];"}, RaceAt(1, 3)},
      {{"l[L] = G;", "barrier(0);", "a[G] = l[15 - L];"}, RaceAt(1, 3)},
      {{"l[L] = b[G] = G + 1;", kBothFlags, "a[G] = l[L ^ 1] + b[G ^ 1];"}, "", {4, 2}},
      {{"l[L] = b[G] = G + 1;", "SYNC(LOCAL);", "SYNC(GLOBAL);", "a[G] = l[L ^ 1] + b[G ^ 1];"},
       "",
       {4, 2}},
      {{"l[L] = G;", "barrier(n == 16 ? CLK_LOCAL_MEM_FENCE : 0);", "a[G] = l[L ^ 1];"}, "", {1}},
      {{"l[L] = G;", "barrier(n == 16 ? 0 : CLK_LOCAL_MEM_FENCE);", "a[G] = l[L ^ 1];"},
       RaceAt(1, 3)},
      {{"l[L] = G;", "mem_fence(CLK_LOCAL_MEM_FENCE);", "a[G] = l[15 - L];"}, RaceAt(1, 3)},
  });
}

TEST(Races, BetweenGroupsOutlastBarriers) {
  ExpectCases({
      {{"if (L == 0) a[0] = W + 1;"}, RaceAt(1, 1)},
      {{"if (G == 0) a[0] = 1;", kBothFlags, "if (G == 16) b[0] = a[0];"}, RaceAt(1, 3)},
      {{"if (G == 16) b[0] = a[0];", kBothFlags, "if (G == 0) a[0] = 1;"}, RaceAt(1, 3)},
      // The writer's own group has read it too.
      {{"b[G] = a[0];", kBothFlags, "if (G == 31) a[0] = 1;"}, RaceAt(1, 3)},
      {{"b[G] = a[0];", kBothFlags, "if (G == 0) a[0] = 1;"}, RaceAt(1, 3)},
      {{"if (G == 0) a[0] = 1;", kBothFlags, "if (W == 0) b[G] = a[0];", kBothFlags,
        "if (G == 20) b[G] = a[0];"},
       RaceAt(1, 5)},
      // Each group has local memory of its own.
      {{"if (L == W) l[0] = G;", "SYNC(LOCAL);", "a[G] = l[0];"}, "", {0}},
      {{"a[G] = b[0] + ro[G / 2];"}, "", {0, 0, 1}},
  });
}

TEST(Races, AreExactToTheByte) {
  const std::string bytes = "global uchar* p = (global uchar*)a;";
  const std::string vectors = "global int4* p = (global int4*)a;";
  const std::string structs = "global Triple* p = (global Triple*)a; Triple t = {G, G, G};";
  ExpectCases({
      {{bytes, "p[G] = G + 1;", "b[G] = p[G + 32];"}, "", {0x04030201}},
      {{"((local uchar*)l)[L] = G;", "a[G] = ((local uchar*)l)[L];"}, "", {0, 1}},
      {{"((global short*)a)[G] = G;"}, "", {0x10000}},
      {{bytes, "if (G == 0) a[0] = -1;", "if (G == 1) p[3] = 1;"}, RaceAt(2, 3)},
      {{bytes, "if (G == 0) a[0] = -1;", "if (G == 1) p[4] = 1;"}, "", {-1, 1}},
      {{bytes, "if (G == 0) b[0] = a[0];", "if (G == 17) p[2] = 1;"}, RaceAt(2, 3)},
      {{bytes, "if (G == 0) p[1] = 1;", "if (G == 1) b[0] = p[0] + p[2];"}},
      {{bytes, "a[G] = G + 1;", "b[G] = p[4 * G + 3];"}},
      {{bytes, "vstore3((uchar3)(G + 1), G, p + 1);"}, "", {0x01010100, 0x03020202}},
      {{bytes, "vstore4((uchar4)(G + 1), 0, p + 3 * G);"}, RaceAt(2, 2)},
      {{"if (G == 0) ((global long*)a)[0] = -1;", "if (G == 1) b[0] = a[1];"}, RaceAt(1, 2)},
      {{"if (G == 0) ((global int16*)a)[0] = 1;", "if (G == 1) b[0] = a[15];"}, RaceAt(1, 2)},
      {{"vstore_half(1.0f + G, G, (global half*)a);"}},
      {{vectors, "if (G == 0) p->x = 1;", "if (G == 1) p->w = 2;", "if (G == 2) b[0] = p->y;"},
       "",
       {1, 0, 0, 2}},
      {{vectors, "if (G == 0) p->xz = 1;", "if (G == 1) p->yw = 2;"}, "", {1, 2, 1, 2}},
      {{vectors, "if (G == 0) p->xz = 1;", "if (G == 1) p->zw = 2;"}, RaceAt(2, 3)},
      {{vectors, "if (G == 0) p->y = 1;", "if (G == 1) ((global int4*)b)[0] = *p;"}, RaceAt(2, 3)},
      {{structs, "p[G] = t;"}, "", {0, 0, 0, 1}},
      {{structs, "if (G == 5) p[0] = t;", "if (G == 1) b[0] = p[0].z;"}, RaceAt(2, 3)},
      {{structs, "if (G == 5) p[0] = t;", "if (G == 1) b[0] = p[1].x;"}},
      {{structs, "if (G == 5) p[1] = p[0];", "if (G == 20) p[0].y = 1;"}, RaceAt(2, 3)},
      {{"fract(1.5f + G / 2, (global float*)a + G / 4);"}, RaceAt(1, 1)},
  });
}

TEST(Races, LeaveOutWritesOfOneValue) {
  ExpectCases({
      {{"l[0] = 7;", "SYNC(LOCAL);", "a[G] = l[0];"}, "", {7}},
      {{"if (b[G] & 1) a[0] = 1;", "if (b[G] & 2) a[0] = 1;"}, "", {1}},
      {{"((global int4*)a)[0] = (int4)(1, 2, 3, n);"}, "", {1, 2, 3, 16}},
      {{"((global char*)a)[1] = 1;"}, "", {256}},
      {{"Triple t = {1, 2, n};", "*(global Triple*)a = t;"}, "", {1, 2, 16}},
      {{"a[0] = G == 9 ? 2 : 1;"}, RaceAt(1, 1)},
      {{"a[0] = W + 1;"}, RaceAt(1, 1)},
      {{"((global int4*)a)[0] = (int4)(1, 2, 3, L);"}, RaceAt(1, 1)},
      // Whichever write such a read sees, it gets the same.
      {{"l[0] = n;", "a[G] = l[0];"}, "", {16, 16}},
      {{"b[0] = n;", "a[G] = b[0];"}, "", {16, 16}},
      {{"if (G != 5) b[0] = n;", "if (G == 5) a[G] = b[0];"}, RaceAt(1, 2)},
      {{"a[G] = b[0];", "b[0] = n;"}, RaceAt(1, 2)},
  });
}

TEST(Races, AreSeenThroughCallsAndPointers) {
  const std::string put = "void put(global int* p, int v) { TOO_LARGE_TO_INLINE(v) *p = v; }\n";
  const std::string get = "int get(local int* p, int v) { TOO_LARGE_TO_INLINE(v) return *p + v; }";
  const std::string wait = "int wait(int v) { TOO_LARGE_TO_INLINE(v) SYNC(LOCAL); return v; }";
  ExpectCases({
      {{"put(a + G, G);", "put(b + G, G);"}, "", {0, 1}, put},
      {{"put(a + G / 2, G);", "put(b + G, G);"}, RaceAt(101, 101), {}, put},
      {{"put(a + G, G);", "put(b + G, a[G ^ 1]);"}, RaceAt(2, 101), {}, put},
      {{"l[L] = G;", "a[G] = get(l + L, G) + get(l + (L ^ 1), G);"}, RaceAt(1, 101), {}, get},
      {{"l[L] = G;", "wait(G);", "a[G] = l[L ^ 1];", "wait(n);", "l[L] = 0;"}, "", {1, 0}, wait},
      {{"global int* p = G & 1 ? a : b;", "p[G / 2] = G;"}, "", {1, 3}},
      {{"global int* p = G & 1 ? a : b;", "p[G / 4] = G;"}, RaceAt(2, 2) + RaceAt(2, 2)},
      {{"global int* p[2] = {a, b};", "p[n & 1][0] = G;"}, RaceAt(2, 2)},
      {{"*(global int*)((ulong)a + 4 * (G / 2)) = G;"}, RaceAt(1, 1)},
      {{"a[b[G] / 2] = G;"}, RaceAt(1, 1)},
      // Private memory is never shared.
      {{"int p[4];", "p[n & 3] = G;", "SYNC(LOCAL);", "a[G] = p[0];"}, "", {0, 1}},
  });
}

TEST(Races, OfAtomicFunctions) {
  ExpectCases({
      {{"atomic_inc(a);", "atomic_add(a, 2);", "atom_add((global long*)a + 1, 1);"},
       "",
       {96, 0, 32}},
      {{"if (L == 0) l[0] = 0;", "SYNC(LOCAL);", "atomic_inc(l);", "SYNC(LOCAL);", "a[G] = l[0];"},
       "",
       {16}},
      {{"if (L == 0) l[0] = 0;", "atomic_inc(l);"}, RaceAt(1, 2)},
      {{"if (L == 0) l[0] = 0;", "SYNC(LOCAL);", "atomic_inc(l);", "a[G] = l[0];"}, RaceAt(3, 4)},
      {{"if (G == 0) a[0] = 0;", "SYNC(GLOBAL);", "atomic_inc(a);"}, RaceAt(1, 3)},
      {{"atomic_inc(a);", "SYNC(GLOBAL);", "if (G == 31) b[0] = a[0];"}, RaceAt(1, 3)},
      {{"a[G] = 1;", "atomic_inc(a + G);", "a[G] += 1;"}, "", {3}},
      {{"b[atomic_inc(a)] = -G;"}, "", {32}},
      {{"atomic_xchg(a, G);", "if (G == 1) b[0] = ((global char*)a)[3];"}, RaceAt(1, 2)},
      // A compare-and-swap that fails only reads.
      {{"if (G == 0) b[0] = a[0];", "else atomic_cmpxchg(a, 5, G);"}, "", {0}},
      {{"if (G == 0) a[0] = 1;", "else atomic_cmpxchg(a, 5, G);"}, RaceAt(1, 2)},
      {{"if (G == 0) b[0] = a[0];", "if (G == 1) atomic_cmpxchg(a, 0, 7);"}, RaceAt(1, 2)},
      // With no fence, these atomic functions order nothing.
      {{"if (L != 0) return;", "b[W] = 5;", "if (atomic_inc(a) == 1)", "a[1] = b[0] + b[1];"},
       RaceAt(2, 4)},
  });
}

TEST(Races, OfIdiomsAreWarnings) {
  ExpectCases({
      {{"l[L] = 2 * b[G];", "SYNC(LOCAL);", "b[G ^ 1] = l[15 - L];"}, MildRaceAt(1, 3)},
      {{"int x = b[G];", "SYNC(LOCAL);", "l[L] = x;", "b[G ^ 1] = -1;"}, RaceAt(1, 4)},
      {{"b[G] = -1;", "SYNC(LOCAL);", "l[L] = b[G ^ 1];"}, RaceAt(1, 3)},
      {{"for (int i = 0; i < 2; ++i) {", "l[L] = b[G];", "SYNC(LOCAL);", "b[G ^ 1] = -i; }"},
       RaceAt(2, 4)},
      {{"float was = as_float(a[0]), seen;", "while ((seen =",
        "as_float(atomic_cmpxchg(a, as_int(was), as_int(was + 1)))) != was)", "was = seen;"},
       MildRaceAt(1, 3),
       {0x42000000}},
      {{"union { uint u; float f; } was, next;", "do { was.f = *(volatile global float*)a;",
        "next.f = was.f + 1;",
        "} while (atomic_cmpxchg((global uint*)a, was.u, next.u) != was.u);"},
       MildRaceAt(2, 4),
       {0x42000000}},
      {{"if (L == 0) l[0] = 0;", "SYNC(LOCAL);", "int was;", "do was = l[0];",
        "while (atomic_cmpxchg(l, was, was + 1) != was);", "SYNC(LOCAL);", "a[G] = l[0];"},
       MildRaceAt(4, 5),
       {16}},
      // One work-item counts for its group, and the whole of the last group reads.
      {{"b[G] = 1;", "mem_fence(CLK_GLOBAL_MEM_FENCE);", kBothFlags,
        "if (L == 0) l[0] = atomic_inc(a + 32);", kBothFlags,
        "if (l[0] == 1) a[L] = b[L] + b[L + 16];"},
       MildRaceAt(1, 6),
       {2, 2}},
      // Its own group's part is behind a fence too.
      {{"if (L == 0) { b[W] = 3;", "mem_fence(CLK_GLOBAL_MEM_FENCE); l[0] = atomic_inc(a + 32); }",
        "SYNC(LOCAL);", "if (l[0] == 1 && L < 2) a[L] = b[L];"},
       MildRaceAt(1, 4),
       {3, 3}},
      {{"if (G + 1 > a[0])", "atomic_max(a, G + 1);"}, MildRaceAt(1, 2), {32}},
      // These lose updates.
      {{"if (a[0] < 99)", "atomic_inc(a);"}, RaceAt(1, 2)},
      {{"int was = a[0];", "atomic_cmpxchg(a, was, was + 1);"}, RaceAt(1, 2)},
      // The fence comes too early to be of use.
      {{"if (L != 0) return;", "mem_fence(CLK_GLOBAL_MEM_FENCE);", "int order = atomic_inc(a);",
        "b[W] = 5;", "if (order == 1) a[1] = b[0] + b[1];"},
       RaceAt(4, 5)},
  });
}

constexpr const char* kC11 = R"(
#define AT(p) ((global atomic_int*)(p))
#define COUNT(p, order, scope) \
  atomic_fetch_add_explicit(p, 1, memory_order_##order, memory_scope_##scope)
#define FENCE(space, order, scope) \
  atomic_work_item_fence(CLK_##space##_MEM_FENCE, memory_order_##order, memory_scope_##scope))";

void ExpectC11Cases(std::vector<KernelCase> cases) {
  for (KernelCase& each : cases) each.functions = kC11;
  ExpectCases(cases, "-cl-std=CL3.0");
}

TEST(Races, OfAtomicsDependOnTheScope) {
  ExpectC11Cases({
      {{"COUNT(AT(a), relaxed, device);"}, "", {32}},
      {{"COUNT(AT(a + W), relaxed, work_group);"}, "", {16, 16}},
      {{"COUNT(AT(a), relaxed, work_group);"}, RaceAt(1, 1)},
      {{"if (G == 0) COUNT(AT(a), seq_cst, work_group);", "if (G == 16) atomic_load(AT(a));"},
       RaceAt(1, 2)},
      {{"b[G] = atomic_load_explicit(AT(a), memory_order_relaxed, memory_scope_work_group);"}},
      {{"atomic_store(AT(a), G);", "b[G] = atomic_load(AT(a));"}},
      {{"if (G == 0) b[0] = a[0];", "else b[G] = atomic_load(AT(a));"}},
      {{"if (G == 0) atomic_init(AT(a), 1);", "else b[G] = atomic_load(AT(a));"}, RaceAt(1, 2)},
      {{"int expected = 5;", "if (G == 0) b[0] = a[0];",
        "else atomic_compare_exchange_strong(AT(a), &expected, G);"}},
  });
}

TEST(Races, AreOrderedByReleaseAndAcquire) {
  const std::string sum = "for (int i = 0; i < 32; ++i) a[1] += b[i];";
  const std::string release = "FENCE(GLOBAL, release, device);";
  const std::string counter = "local atomic_int c; if (L == 0) atomic_init(&c, 0); SYNC(LOCAL);";
  ExpectC11Cases({
      {{"b[G] = 1;", "if (COUNT(AT(a), acq_rel, device) == 31)", sum}, "", {32, 32}},
      {{"b[G] = 1;", "if (atomic_fetch_add(AT(a), 1) == 31)", sum}, "", {32, 32}},
      {{"b[G] = 1;", "if (COUNT(AT(a), relaxed, device) == 31)", sum}, RaceAt(1, 3)},
      {{"b[G] = 1;", release, "if (COUNT(AT(a), relaxed, device) != 31) return;",
        "FENCE(GLOBAL, acquire, device);", sum},
       "",
       {32, 32}},
      {{"b[G] = 1;", "if (COUNT(AT(a), release, device) != 31) return;",
        "FENCE(GLOBAL, acquire, device);", sum},
       "",
       {32, 32}},
      {{"b[G] = 1;", release, "if (COUNT(AT(a), acquire, device) == 31)", sum}, "", {32, 32}},
      {{"b[G] = 1;", release, "if (COUNT(AT(a), relaxed, device) == 31)", sum}, MildRaceAt(1, 4)},
      {{"b[G] = 1;", "FENCE(GLOBAL, release, work_group);",
        "if (COUNT(AT(a), relaxed, device) != 31) return;", "FENCE(GLOBAL, acquire, work_group);",
        sum},
       MildRaceAt(1, 5)},
      // What follows the release is not ordered by it.
      {{"int order = COUNT(AT(a), acq_rel, device);", "b[G] = 1;", "if (order == 31)", sum},
       RaceAt(2, 4)},
      // Nor does an acquire of another object order anything.
      {{"if (L != 0) return;", "b[W] = 5;", "COUNT(AT(a + W), acq_rel, device);",
        "if (W == 1) a[2] = b[0];"},
       RaceAt(2, 4)},
      // A barrier passes the order on, before the release and after the acquire.
      {{"b[G] = 1;", kBothFlags, "if (L == 0) l[0] = COUNT(AT(a + 32), acq_rel, device);",
        kBothFlags, "if (l[0] == 1) a[L] = b[L] + b[L + 16];"},
       "",
       {2, 2}},
      {{"if (G == 3) { b[0] = 9; atomic_store(AT(a), 1); }",
        "if (G != 3 && atomic_load(AT(a)) == 1) a[G + 1] = b[0];"}},
      {{counter, "l[L] = 1;", "if (COUNT(&c, acq_rel, work_group) == 15)",
        "for (int i = 0; i < 16; ++i) a[W] += l[i];"},
       "",
       {16, 16}},
      {{counter, "l[L] = 1;", "if (COUNT(&c, relaxed, work_group) == 15)",
        "for (int i = 0; i < 16; ++i) a[W] += l[i];"},
       RaceAt(2, 4)},
      // A relaxed update continues the release.
      {{"SYNC(GLOBAL);", "if (G == 3) { b[0] = 9; COUNT(AT(a), release, work_group);",
        "COUNT(AT(a), relaxed, work_group); }",
        "if (G == 4 && atomic_load(AT(a)) != 0) a[1] = b[0];"}},
      {{counter, "if (L == 3) { b[W] = 9; atomic_store(&c, 1); }",
        "if (L == 4 && atomic_load(&c)) a[W] = b[W];"}},
      // A lock, which each work-item finds free or gives up on.
      {{"if (atomic_exchange(AT(a), 1) != 0) return;", "b[0] += G + 1;",
        "atomic_store(AT(a), 0);"}},
      {{"l[L] = G;", "work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);",
        "a[G] = l[L ^ 1];"},
       "",
       {1, 0}},
      {{"a[G] = G;", "work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);",
        "b[G] = a[31 - G];"},
       RaceAt(1, 3)},
  });
}

TEST(Races, MayWaitForEarlierGroupsInAnyOrder) {
  ExpectCases({
      {{"if (L == 0) while (atomic_cmpxchg(a, W, W + 1) != W);"}, "", {2}},
      {{"do { SYNC(LOCAL); if (L == 0) l[0] = atomic_or(a, 0); SYNC(LOCAL); } while (l[0] != W);",
        "if (L == 0) atomic_inc(a);"},
       "",
       {2}},
  });
}

TEST(Races, WithAsyncCopies) {
  const std::string fetch = "event_t e = async_work_group_copy(l, b + 16 * W, 16, 0);";
  const std::string store = "event_t e = async_work_group_copy(a + 16 * W, l, 16, 0);";
  const std::string wait = "wait_group_events(1, &e);";
  ExpectCases({
      {{fetch, wait, "a[G] = l[15 - L];"}, "", {15, 14}},
      {{fetch, wait, "b[G] = l[L]++;"}},
      {{fetch, "a[G] = l[L];", wait}, RaceAt(1, 2)},
      {{fetch, "if (L == 0) a[G] = l[0];", wait}, RaceAt(1, 2)},
      {{fetch, "SYNC(LOCAL);", "a[G] = l[L];", wait}, RaceAt(1, 3)},
      {{fetch, "b[G] = -1;", wait}, RaceAt(1, 2)},
      {{fetch, "a[G] = b[G];", "l[16 + L] = G;", wait}, "", {0, 1}},
      {{"l[L] = -1;", fetch, wait}, RaceAt(1, 2)},
      {{"l[L] = G;", store, wait}, RaceAt(1, 2)},
      {{"l[L] = G;", "SYNC(GLOBAL);", store, wait}, RaceAt(1, 3)},
      {{"l[L] = G;", "SYNC(LOCAL);", store, wait, "l[L] = -1;", "b[G] = a[G ^ 1];"}, "", {0, 1}},
      {{"l[L] = G;", "SYNC(LOCAL);", store, "l[L] = -1;", wait}, RaceAt(3, 4)},
      {{"l[L] = G;", "SYNC(LOCAL);", "event_t e = async_work_group_copy(a, l, 16, 0);", wait},
       RaceAt(3, 3)},
      {{fetch, "async_work_group_copy(a + 16 * W, l, 16, e);", wait}, RaceAt(1, 2)},
      {{fetch, wait, "e = async_work_group_copy(a + 16 * W, l, 16, 0);", wait}, "", {0, 1}},
      // A wait for one copy says nothing of another.
      {{fetch, "event_t f = async_work_group_copy(l + 16, ro, 16, 0);", wait, "a[G] = l[L];",
        "a[G] += l[16 + L];", "wait_group_events(1, &f);"},
       RaceAt(2, 5)},
      // The elements that a stride skips are free.
      {{"event_t e = async_work_group_strided_copy(l, b, 16, 2, 0);", "b[2 * G + 1] = -1;", wait,
        "a[G] = l[L];"},
       "",
       {0, 2, 4}},
      {{"l[16 + L] = G;", fetch, wait, "a[G] = l[31 - L];"}, MildRaceAt(1, 4), {15}},
      // Two buffers take turns.
      {{"event_t e = async_work_group_copy(l, b, 16, 0);", "for (int i = 0; i < 4; ++i) {", wait,
        "if (i < 3) e = async_work_group_copy(l + 16 * (~i & 1), b + 16 * (i + 1), 16, 0);",
        "a[G] += l[16 * (i & 1) + 15 - L];", "SYNC(LOCAL); }"},
       "",
       {156}},
  });
}

}  // namespace
}  // namespace clrig::test
