// Barriers, async copies and waits, which all work-items of a group must reach alike.

#include "tests/fakes/engine/llvm/work_items/cases.h"

namespace clrig::test {
namespace {

std::string DivergesAt(const std::vector<int>& lines) {
  return ErrorAt("barrier-divergence", lines);
}

constexpr const char* kFetch = "event_t e = async_work_group_copy(l, b, 16, 0);";
constexpr const char* kWait = "wait_group_events(1, &e);";

TEST(Divergence, OfBarriers) {
  const std::string sync = "void sync() { SYNC(LOCAL); }";
  ExpectCases({
      {{"if (L == 15) SYNC(LOCAL);", "a[G] = 1;"}, DivergesAt({1}), {1}},
      {{"if (L != 15) SYNC(LOCAL);", "a[G] = 1;"}, DivergesAt({1}), {1}},
      {{"if (G == 20) return;", "SYNC(GLOBAL);"}, DivergesAt({2})},
      {{"SYNC(LOCAL);", "if (b[L] == 3) return;", "SYNC(LOCAL);"}, DivergesAt({3})},
      {{"for (int i = L; i < 20; i += 16)", "SYNC(LOCAL);"}, DivergesAt({2})},
      {{"for (int i = 0; i < 2; ++i)", "if ((L + i) & 1) SYNC(LOCAL);"}, DivergesAt({2, 2})},
      {{"int i = 0; while (i++ < 2) { if (L / 8 == i - 1) continue;",
        "for (int j = 0; j < 2; ++j) sync(); }"},
       DivergesAt({101, 101}),
       {},
       sync},
      {{"switch (L & 1) { case 0: SYNC(LOCAL); break;", "default: SYNC(LOCAL); }"},
       DivergesAt({1, 2})},
      {{"if (L < 8) sync();"}, DivergesAt({101}), {}, sync},
      {{"if (L < 8) sync();", "else sync();"}, DivergesAt({101, 101}), {}, sync},
      {{"barrier(L < 8 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);"}, DivergesAt({1, 1})},
  });
}

TEST(Divergence, IsNotWhatAWholeGroupDoes) {
  ExpectCases({
      {{"if (W == 0) SYNC(LOCAL);", "else SYNC(GLOBAL);", "a[G] = 1;"}, "", {1}},
      {{"if (W == 1) return;", "SYNC(LOCAL);"}},
      {{"for (int i = 0; i < W + b[2]; ++i) SYNC(LOCAL);"}},
      {{"if (L < n) SYNC(LOCAL);"}},
      {{"for (int i = L; i < 20; i += 16) l[i] = 0;", "SYNC(LOCAL);"}},
      {{"for (int i = 0; i < 5; ++i) if (i & 1) SYNC(LOCAL);"}},
      {{"for (int i = 0; i < 2; ++i) for (int j = 0; j <= L; ++j) if (j == 0) SYNC(LOCAL);"}},
      {{"for (int i = L; i < 64; i += 16) SYNC(LOCAL);"}},
      {{"SYNC(LOCAL);", "if (L > 3) return;", "a[G] = 1;"}, "", {1, 1, 1, 1, 0}},
      {{"for (int i = 0; i < L; ++i) ++a[G];", "SYNC(LOCAL);"}, "", {0, 1, 2}},
      {{"if (L == 0) l[0] = 3;", "for (;;) { SYNC(LOCAL);", "if (l[0] == 0) break;", "SYNC(LOCAL);",
        "if (L == 0) --l[0];", "++a[G]; }"},
       "",
       {3, 3}},
  });
}

TEST(Divergence, NeverHangs) {
  // The others wait for a flag that the one which has left would have set.
  const KernelCase endless = {{"if (L == 1) l[0] = 0;", "SYNC(LOCAL);", "if (L == 0) return;",
                               "while (l[0] == 0)", "SYNC(LOCAL);"}};
  InEachOrder([&](Observed& host) {
    const std::vector<Finding> findings = FindingsOfCase(host, endless);
    ASSERT_EQ(Verdicts(findings), DivergesAt({5}));
    EXPECT_EQ(findings[0].message,
              "kernel \"k\" failed: it has a barrier that only some work-items of a group reach, "
              "and they never end");
    EXPECT_EQ(Verdicts(FindingsOfCase(host, {{"a[G] = 1;"}, "", {1}})), "");
  });
}

TEST(Divergence, OfAsyncCopies) {
  ExpectCases({
      {{"if (L == 0) {", kFetch, "wait_group_events(1, &e); }"}, DivergesAt({3})},
      {{kFetch, "if (L == 3) async_work_group_copy(l + 16, b, 16, e);", kWait}, DivergesAt({2, 3})},
      {{"event_t e = async_work_group_copy(l, b + L, 16, 0);", kWait}, DivergesAt({1, 1})},
      {{"event_t e = async_work_group_copy(l + L, b, 1, 0);", kWait}, DivergesAt({1, 1})},
      {{"event_t e = async_work_group_copy(l, b, L == 9 ? 8 : 16, 0);", kWait}, DivergesAt({1, 1})},
      {{"event_t e = async_work_group_strided_copy(l, b, 4, 1 + L / 8, 0);", kWait},
       DivergesAt({1, 1})},
      {{kFetch, "if (L < 8)", kWait}, DivergesAt({3})},
      {{"event_t e[2];", "e[0] = async_work_group_copy(l, b, 16, 0);",
        "e[1] = async_work_group_copy(l + 16, b, 16, 0);", "wait_group_events(1, e + L % 2);",
        "wait_group_events(1, e + 1 - L % 2);"},
       DivergesAt({4, 4}) + DivergesAt({5, 5})},
      {{"event_t e = async_work_group_copy(l, b + W, 8 + W, 0);", kWait, "a[G] = l[1];"}, "", {1}},
      {{"if (W == 1) return;", kFetch, kWait}},
  });
}

TEST(Waits, MustCoverEachCopy) {
  const std::string rule = "async-copy-not-waited";
  const std::string second = "event_t f = async_work_group_copy(l + 16, b, 16, 0);";
  ExpectCases({
      {{kFetch}, ErrorAt(rule, {1})},
      {{kFetch, "SYNC(LOCAL);"}, ErrorAt(rule, {1})},
      {{kFetch, "if (W == 0)", kWait}, ErrorAt(rule, {1})},
      {{kFetch, second, kWait}, ErrorAt(rule, {2})},
      {{kFetch, second, "event_t both[2] = {e, f};", "wait_group_events(1, both);"},
       ErrorAt(rule, {2})},
      {{"event_t e;", "for (int i = 0; i < 3; ++i)",
        "e = async_work_group_copy(l + 16 * i, b, 16, 0);", kWait},
       ErrorAt(rule, {3})},
      {{kFetch, second, "event_t both[2] = {e, f};", "wait_group_events(2, both);",
        "a[G] = l[L + 1];"},
       "",
       {1}},
      {{kFetch, second, "wait_group_events(1, &f);", kWait}},
      {{kFetch, "async_work_group_copy(l + 16, b, 16, e);", kWait, "a[G] = l[17];"}, "", {1}},
      {{"event_t e = 0;", "for (int i = 0; i < 200; ++i)",
        "e = async_work_group_copy(l + i, b + i, 1, e);", kWait, "a[G] = l[199];"},
       "",
       {199}},
      {{"for (int i = 0; i < 300; ++i) {", kFetch, kWait, "SYNC(LOCAL); }"}},
      {{kFetch, "event_t twice[2] = {e, e};", "wait_group_events(2, twice);"}},
      {{"event_t e = async_work_group_copy(l, b, 0, 0);", kWait}},
      {{"prefetch(b, 16);"}},
      {{"event_t e = 0;", kWait}, WarningAt(rule, {2})},
  });
}

}  // namespace
}  // namespace clrig::test
