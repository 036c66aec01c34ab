// The checks of generic pointers, program-scope variables, C11 atomics and partial work-groups.

#include <string>
#include <vector>

#include "tests/fakes/engine/llvm/work_items/cases.h"

namespace clrig::test {
namespace {

void ExpectOpenClC2Cases(std::vector<KernelCase> cases, const std::string& functions) {
  for (KernelCase& each : cases) each.functions = functions;
  ExpectCases(cases, "-cl-std=CL2.0", Profile::BuiltIn("full"));
}

// Only the run can tell which of the two a pointer is.
constexpr const char* kGenericFunctions = R"(
void put(int* p, int i, int v) { TOO_LARGE_TO_INLINE(v) p[i] = v; }
int get(const int* p, int i) { TOO_LARGE_TO_INLINE(i) return p[i]; }
#define EITHER(one, other) (n == 16 ? (int*)(one) : (int*)(other)))";

TEST(GenericPointers, AreHeldToTheirObjects) {
  const auto outside = [](int line) { return ErrorAt("kernel-out-of-bounds", {line}); };
  ExpectOpenClC2Cases(
      {
          {{"int own[2];", "put(own, 1, 5); put(l, L, 6); put(b, G, 7);",
            "a[G] = get(own, 1) + get(l, L) + get(b, G);"},
           "",
           {18, 18}},
          {{"EITHER(a, l)[256 + G] = 1;"}, outside(1)},
          {{"EITHER(l, a)[256 + L] = 1;"}, outside(1)},
          {{"int own[2];", "EITHER(own, a)[n - 14] = 1;"}, outside(2)},
          {{"int own[2];", "put(a, G, 1); put(own, 2, 1);"}, outside(102)},
          {{"EITHER(ro, l)[G] = 1;"}, ErrorAt("read-only-written", {1})},
          {{"*EITHER(NULL, a) = 1;"}, ErrorAt("kernel-failed", {1})},
          {{"*to_local(EITHER(a, l)) = 1;"}, ErrorAt("kernel-failed", {1})},
          {{"((global int*)EITHER(l, a))[G] = 1;"}, ErrorAt("kernel-failed", {1})},
          {{"int* p = l;", "((global int*)p)[G] = 1;"}, ErrorAt("kernel-failed", {2})},
          {{"((global int*)EITHER(a, l))[G] = 1;"}, "", {1, 1}},
          {{"to_local(EITHER(l, a))[256] = 1;"}, outside(1)},
      },
      kGenericFunctions);
}

TEST(GenericPointers, RaceInTheMemoryThatTheyPointTo) {
  ExpectOpenClC2Cases(
      {
          {{"int* p = EITHER(l, b);", "p[L] = G;", "a[G] = p[L ^ 1];"}, RaceAt(2, 3)},
          {{"int* p = EITHER(l, b);", "p[L] = G; SYNC(LOCAL);", "a[G] = p[L ^ 1];"}, "", {1, 0}},
          {{"int* p = EITHER(l, b);", "p[L] = G; SYNC(GLOBAL);", "a[G] = p[L ^ 1];"}, RaceAt(2, 3)},
          {{"int* p = EITHER(b, l);", "p[G] = -G; SYNC(LOCAL);", "a[G] = p[G ^ 1];"}, RaceAt(2, 3)},
          {{"int* p = EITHER(b, l);", "p[G] = -G; barrier(get_fence(p));", "a[G] = p[G ^ 1];"},
           "",
           {-1, 0}},
          {{"EITHER(l, b)[L] = G;", "a[G] = l[L ^ 1];"}, RaceAt(1, 2)},
          {{"int own;", "*EITHER(&own, l) = G;", "a[G] = own;"}, "", {0, 1}},
          {{"put(a, G, 1);", "put(l, 0, G);"}, RaceAt(102, 102)},
      },
      kGenericFunctions);
}

TEST(GenericPointers, CarryUndefinedValues) {
  ExpectOpenClC2Cases(
      {
          {{"if (EITHER(l, b)[L]) a[G] = 1;"}, UsedAt(1)},
          {{"if (EITHER(u, l)[G]) a[G] = 1;"}, UsedAt(1)},
          {{"int own;", "if (*EITHER(&own, b)) a[G] = 1;"}, UsedAt(2)},
          {{"int own;", "*EITHER(&own, b) = u[G];", "if (own) a[G] = 1;"}, UsedAt(3)},
          {{"int own[2];", "put(own, 0, 1); put(u, G, 1);", "if (own[0] + u[G]) a[G] = 1;",
            "if (own[1]) a[G] = 2;"},
           UsedAt(4)},
      },
      kGenericFunctions);
}

TEST(ProgramVariables, RaceBetweenWorkItems) {
  ExpectOpenClC2Cases(
      {
          {{"one = G;"}, RaceAt(1, 1)},
          {{"many[G] = G; bytes[G] = 1;", "a[G] = many[G] + bytes[G] + one;"}, "", {4, 5}},
          {{"many[G] = G;", "a[G] = many[G ^ 1];"}, RaceAt(1, 2)},
          {{"many[G] = G; SYNC(GLOBAL);", "a[G] = many[G ^ 1];"}, "", {1, 0}},
          {{"many[G] = G; SYNC(GLOBAL);", "a[G] = many[G ^ 16];"}, RaceAt(1, 2)},
          {{"static global int own;", "own += G;"}, RaceAt(2, 2)},
          {{"many[G + 1] = G;"}, ErrorAt("kernel-out-of-bounds", {1})},
          {{"to_many[G + 1] = G;"}, ErrorAt("kernel-out-of-bounds", {1})},
      },
      "int one = 3; int many[32]; char bytes[32]; global int* to_many = many;");
}

TEST(C11Atomics, OrderAsTheyAskThroughGenericPointers) {
  const std::string last = "a[0] = b[0] + b[31];";
  ExpectOpenClC2Cases(
      {
          {{"b[G] = 1;", "if (atomic_fetch_add(&flag, 1) == 31)", last}, "", {2}},
          {{"b[G] = 1;", "if (COUNT(&flag, acq_rel, all_svm_devices) == 31)", last}, "", {2}},
          {{"b[G] = 1;", "if (COUNT(&flag, relaxed, device) == 31)", last}, RaceAt(1, 3)},
          {{"COUNT(&flag, relaxed, work_group);"}, RaceAt(1, 1)},
          {{"if (G == 0) atomic_init(&flag, 1);", "COUNT(&flag, seq_cst, device);"}, RaceAt(1, 2)},
          {{"local atomic_int own; if (L == 0) atomic_init(&own, 0); SYNC(LOCAL);", "l[L] = 1;",
            "if (COUNT(n == 16 ? (atomic_int*)&own : &flag, acq_rel, work_group) == 15)",
            "a[W] = l[0] + l[15];"},
           "",
           {2, 2}},
      },
      R"(atomic_int flag;
#define COUNT(p, order, scope) \
  atomic_fetch_add_explicit(p, 1, memory_order_##order, memory_scope_##scope))");
}

TEST(C11Atomics, FailWithTheirSecondOrder) {
  const auto findings = [](const std::string& failure) {
    Observed host({.devices = {Profile::BuiltIn("full")}});
    const KernelCase each{
        .lines = {"if (G == 0) { b[0] = 5; atomic_store(&flag, 1); }", "int expected = 0;",
                  "if (G == 1 && !atomic_compare_exchange_strong_explicit(&flag, &expected, 2,"
                  "memory_order_acquire, memory_order_" +
                      failure + ")) a[0] = b[0];"},
        .functions = "atomic_int flag;"};
    return FindingsOfCase(host, each, "-cl-std=CL2.0").size();
  };
  EXPECT_EQ(findings("acquire"), 0U);
  EXPECT_EQ(findings("relaxed"), 1U);
}

TEST(PartialGroups, AreCheckedByTheirOwnSize) {
  const auto verdicts = [](Observed& host, const std::string& line) {
    const std::string source =
        KernelSource("global int* a", {"local int l[16]; l[L] = G; SYNC(LOCAL);", line});
    const Buffer a(host.context, std::vector<int>(37));
    host.Run(Kernel(host.Build(source, "-w -cl-std=CL2.0"), "k").SetArgs(a),
             NDRange(37).WithLocal({16}));
    return Verdicts(host.Findings());
  };
  InEachOrder(
      [&](Observed& host) {
        EXPECT_EQ(verdicts(host, "if (l[get_local_size(0) - 1 - L]) a[G] = 1;"), "");
        EXPECT_EQ(verdicts(host, "if (l[15 - L]) a[G] = 1;"), UsedAt(2));
        EXPECT_EQ(verdicts(host, "if (W == 2) l[0] = G;"), RaceAt(2, 2));
        EXPECT_EQ(verdicts(host, "if (G < 37) SYNC(LOCAL);"), "");
        EXPECT_EQ(verdicts(host, "if (G < 36) SYNC(LOCAL);"), ErrorAt("barrier-divergence", {2}));
      },
      Profile::BuiltIn("full"));
}

}  // namespace
}  // namespace clrig::test
