// The checks of work-group and sub-group functions. Each group has four sub-groups of four.

#include <string>
#include <vector>

#include "tests/fakes/engine/llvm/work_items/cases.h"

namespace clrig::test {
namespace {

constexpr const char* kOptions =
    "-cl-std=CL3.0 -DS=(int)get_sub_group_local_id() "
    "-DMEET(x)=sub_group_barrier(CLK_##x##_MEM_FENCE)";

Profile FourWide() { return Profile::BuiltIn("full").WithSubGroupSize(4); }

void ExpectOnFull(const std::vector<KernelCase>& cases) {
  ExpectCases(cases, kOptions, FourWide());
}

std::string Diverges(const std::vector<int>& lines) { return ErrorAt("barrier-divergence", lines); }

TEST(WorkGroupFunctions, MustBeReachedAlike) {
  ExpectOnFull({
      {{"if (L < 8) a[G] = work_group_reduce_add(1);"}, Diverges({1}), {8}},
      {{"if (L & 1) a[G] = work_group_any(1);", "else a[G] = work_group_any(1);"},
       Diverges({1, 2})},
      {{"for (int i = 0; i < 2; ++i)", "if ((L + i) & 1) a[G] = work_group_all(1);"},
       Diverges({2, 2})},
      {{"a[G] = work_group_broadcast(L, L & 1);"}, Diverges({1, 1})},
      {{"if (W == 0) a[G] = work_group_scan_exclusive_add(2);"}, "", {0, 2, 4}},
  });
}

TEST(SubGroupFunctions, MustBeReachedByTheirOwnSubGroup) {
  ExpectOnFull({
      {{"if (S < 2) a[G] = sub_group_reduce_add(1);"}, Diverges({1})},
      {{"if (L == 7) return;", "MEET(LOCAL);"}, Diverges({2})},
      {{"a[G] = sub_group_broadcast(L, S);"}, Diverges({1, 1})},
      {{"if (L >= 4) a[G] = sub_group_reduce_add(L);", "SYNC(LOCAL);"}, "", {0, 0, 0, 0, 22}},
      {{"for (int i = 0; i <= L / 4; ++i) a[G] += sub_group_reduce_max(S);"}, "", {3, 3, 3, 3, 6}},
  });
}

TEST(SubGroupFunctions, SeeWhoIsActive) {
  ExpectOnFull({
      {{"if (S & 1) a[G] = sub_group_ballot(1).x;", "else a[G] = sub_group_elect();",
        "a[G] += 100 * sub_group_reduce_add(1);"},
       "",
       {401, 410, 400, 410}},
      {{"for (int i = 0; i < S; ++i) a[G] = sub_group_ballot(1).x;",
        "a[G] += 100 * sub_group_ballot(1).x;"},
       "",
       {1500, 1514, 1512, 1508}},
      {{"for (int i = 0; i < 2; ++i) { a[G] += sub_group_ballot(1).x;",
        "if (S == i) a[G] += 100 * sub_group_ballot(1).x; }"},
       "",
       {130, 230, 30, 30}},
      {{"if (S < 2) return;", "a[G] = sub_group_broadcast_first(L);"}, "", {0, 0, 2, 2, 0, 0, 6}},
  });
}

TEST(SubGroupBarrier, OrdersOnlyItsOwnSubGroup) {
  ExpectOnFull({
      {{"l[L] = L;", "MEET(LOCAL);", "a[G] = l[L ^ 3];", "MEET(LOCAL);", "l[L] = 0;"},
       "",
       {3, 2, 1, 0, 7}},
      {{"b[G] = 1;", "MEET(GLOBAL);", "a[G] = b[G ^ 1];"}, "", {1, 1}},
      {{"b[G] = -1;", "MEET(GLOBAL);", "a[G] = b[G ^ 4];"}, RaceAt(1, 3)},
      {{"b[G] = -1;", "MEET(LOCAL);", "a[G] = b[G ^ 1];"}, RaceAt(1, 3)},
      {{"int x = b[G / 4];", "MEET(GLOBAL);", "if (S == 2) x = b[G / 4];",
        "if (S == 3) b[G / 4] = -1;", "a[G] = x;"},
       RaceAt(3, 4)},
      {{"b[G] = -1;", "int x = sub_group_reduce_add(1);", "a[G] = x + b[G ^ 1];"}, RaceAt(1, 3)},
      {{"b[G] = -1;", "int x = work_group_reduce_add(1);", "a[G] = x + b[G ^ 1];"}, RaceAt(1, 3)},
  });
}

TEST(SubGroups, HaveAScopeAndMayWaitForEachOther) {
  const auto add = [](const std::string& index) {
    return "atomic_fetch_add_explicit((global atomic_int*)a + " + index +
           ", 1, memory_order_relaxed, memory_scope_sub_group);";
  };
  ExpectOnFull({
      {{add("G / 4")}, "", {4, 4}},
      {{add("W")}, RaceAt(1, 1)},
      {{"global atomic_int* flag = (global atomic_int*)a + 100 + W;", "if (L == 13) b[W] = 77;",
        "memory_scope scope = memory_scope_work_group;",
        "if (L == 1) while (!atomic_load_explicit(flag, memory_order_acquire, scope));",
        "MEET(GLOBAL);",
        "if (L == 12) atomic_store_explicit(flag, 1, memory_order_release, scope);",
        "if (L == 0) a[W] = b[W];"},
       "",
       {77, 77}},
  });
}

TEST(SubGroups, WaitForOneThatPollsForLong) {
  ExpectOnFull({
      {{"int sum = 0;", "for (int round = 1; round <= 2; ++round) {",
        "sum += sub_group_reduce_add(1);",
        "if (G == 0) while (atomic_inc(a + 100) < round * 10000);", "}", "if (G < 2) a[G] = sum;"},
       "",
       {8, 8}},
  });
}

TEST(Collectives, KeepWhatIsUndefined) {
  const std::string some = "int x = L == 2 ? u[0] : 1;";
  ExpectOnFull({
      {{some, "if (work_group_reduce_add(x) > 3) a[G] = 1;"}, UsedAt(2)},
      {{some, "a[G] = work_group_scan_exclusive_add(x);"}, "", {0, 1, 2}},
      {{some, "a[G] = work_group_scan_inclusive_add(x);"}, StoredAt(2), {1, 2, kAnyValue}},
      {{some, "if (work_group_any(x)) a[G] = work_group_broadcast(x, 3);"}, "", {1}},
      {{some, "if (sub_group_all(x)) a[G] = 1;"}, UsedAt(2)},
      {{some, "x = sub_group_shuffle_xor(x, 1);", "if (L != 3) if (x) a[G] = 1;",
        "if (L == 3) if (x) a[G] = 1;"},
       UsedAt(4)},
      {{some, "uint4 v = sub_group_ballot(x);", "if (sub_group_ballot_bit_extract(v, 1)) a[G] = 1;",
        "if (sub_group_ballot_bit_extract(v, 2)) a[G] = 1;"},
       UsedAt(4)},
      {{"if (sub_group_shuffle(L, u[0] & 1)) a[G] = 1;"}, UsedAt(1)},
  });
}

TEST(Collectives, GiveNoValueOfAnAbsentWorkItem) {
  ExpectOnFull({
      {{"int x = 1;", "for (int d = 2; d > 0; d /= 2) x += sub_group_shuffle_down(x, d);",
        "if (S == 0) a[G] = x;"},
       "",
       {4}},
      {{"a[G] = sub_group_shuffle_up(L, 1);"}, StoredAt(1), {kAnyValue, 0, 1}},
      {{"if (sub_group_broadcast(L, 4)) a[G] = 1;"}, UsedAt(1)},
      {{"if (work_group_broadcast(L, 0, 1)) a[G] = 1;"}, UsedAt(1)},
      {{"if (S != 0)", "if (sub_group_shuffle(L, 0)) a[G] = 1;"}, UsedAt(2)},
  });
}

TEST(Collectives, AreNamedInFindings) {
  Observed host({.devices = {FourWide()}});
  const auto message = [&](const std::string& line) {
    return FindingsOfCase(host, {{line}}, kOptions).at(0).message;
  };
  EXPECT_EQ(message("if (S) MEET(LOCAL);"),
            "kernel \"k\" has a sub-group barrier that only some work-items of a sub-group reach");
  EXPECT_EQ(message("if (L) work_group_any(1);"),
            "kernel \"k\" has a work-group function that only some work-items of a group reach");
  EXPECT_TRUE(message("if (sub_group_shuffle(L, 9)) a[G] = 1;")
                  .ends_with("from a work-item that does not exist or takes no part in the call"));
}

TEST(SubGroups, MayRunInStep) {
  for (const cl_uint width : {4, 8}) {
    Observed host({.devices = {FourWide().WithLockstepWidth(width)}});
    const KernelCase stepped = {
        {"volatile local int* v = l; v[L] = L;", "a[G] = sub_group_reduce_add(v[L ^ 1] * S);"},
        "",
        {12, 12, 12, 12, 36}};
    EXPECT_EQ(Verdicts(FindingsOfCase(host, stepped, kOptions)), MildRaceAt(1, 2));
  }
}

}  // namespace
}  // namespace clrig::test
