// What a finding about several work-items says, and which fix it gives.

#include <sstream>

#include "tests/fakes/engine/llvm/work_items/cases.h"

namespace clrig::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// The one finding as it is printed, up to the launch.
std::string HeadOf(const std::vector<Finding>& findings) {
  std::ostringstream text;
  for (const Finding& finding : findings) text << finding;
  return findings.size() == 1 ? text.str().substr(0, text.str().find("  launched by")) : text.str();
}

TEST(RaceWords, NameBothLinesAndWorkItems) {
  Observed host;
  EXPECT_EQ(
      HeadOf(FindingsOfCase(host, {{"local int tile[2][8];", "if (G == 20) tile[1][2] = 1;",
                                    "if (G == 21) a[G] = tile[1][2];"}})),
      R"(error[work-item-race]: kernel "k" reads local memory that another work-item writes, with no barrier between
  tile[1][2], bytes 40..44, in work-group (1)
  written by work-item (20)   <source>:2    if (G == 20) tile[1][2] = 1;
  read by    work-item (21)   <source>:3    if (G == 21) a[G] = tile[1][2];
)");
  EXPECT_EQ(
      HeadOf(FindingsOfCase(
          host, {{"if (G == 3) b[0] = a[5];", "if (G == 17) ((global char*)a)[22] = 1;"}})),
      R"(error[work-item-race]: kernel "k" writes global memory that another work-group reads, and no barrier can order two work-groups
  a[22], bytes 22..23, in work-groups (0) and (1)
  object, bytes 22..23
  read by    work-item (3)    <source>:1    if (G == 3) b[0] = a[5];
  written by work-item (17)   <source>:2    if (G == 17) ((global char*)a)[22] = 1;
)");
}

TEST(RaceWords, CountInEachDimension) {
  Observed host;
  const Image image(host.context, {CL_RGBA, CL_FLOAT}, ImageShape::Of3D(5, 4, 3));
  const std::string source =
      KernelSource("write_only image3d_t p",
                   {"if (G == 13 && get_global_id(1) % 4 == 1)",
                    "write_imagef(p, (int4)(4, 1, 2, 0), get_global_id(1));"},
                   "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable");
  Kernel kernel(host.Build(source), "k");
  host.Run(kernel.SetArgs(image), NDRange(4, 8).WithLocal({2, 4}).WithOffset({10, 20}));
  const std::vector<Finding> findings = host.Findings();
  ASSERT_EQ(Verdicts(findings), RaceAt(2, 2));
  EXPECT_THAT(findings[0].message, HasSubstr("writes a pixel that another work-group writes"));
  EXPECT_EQ(findings[0].objects.at(0).name, "p at (4, 1, 2), in work-groups (1, 0) and (1, 1)");
  EXPECT_THAT(findings[0].sites[0].work_item, ElementsAre(13, 21));
  EXPECT_THAT(findings[0].sites[1].work_item, ElementsAre(13, 25));
}

TEST(RaceWords, NameAnArgumentThatSharesTheMemory) {
  Observed host;
  const Buffer whole(host.context, std::vector<int>(256));
  const Buffer<int> part = whole.SubBuffer(128, 128);
  const std::string source =
      KernelSource("global int* x, global int* y", {"if (G == 0) x[130] = 1;", "else y[2] = 2;"});
  Kernel kernel(host.Build(source), "k");
  host.Run(kernel.SetArgs(whole, part), NDRange(2).WithLocal({2}));
  EXPECT_EQ(host.Findings().at(0).objects.at(0).name,
            "y[2], bytes 8..12, in work-group (0); also in argument 0 (\"x\")");
}

TEST(RaceWords, GiveTheFixThatFits) {
  struct Case {
    std::vector<std::string> lines;
    std::string message;  // a part of it
    std::string fix;      // its beginning
  };
  const std::string fetch = "event_t e = async_work_group_copy(l, b, 16, 0);";
  const std::string wait = "wait_group_events(1, &e);";
  const std::string put = "put barrier(CLK_LOCAL_MEM_FENCE) between them";
  const std::vector<Case> cases = {
      {{"l[L] = G;", "a[G] = l[L ^ 1];"}, "local memory that another work-item", put},
      {{"a[G] = G;", "b[G] = a[G ^ 1];"}, "global memory", "put barrier(CLK_GLOBAL_MEM_FENCE)"},
      {{"a[G] = G;", "SYNC(LOCAL);", "b[G] = a[G ^ 1];"},
       "with a barrier between that lacks CLK_GLOBAL_MEM_FENCE",
       "add CLK_GLOBAL_MEM_FENCE to the flags"},
      {{"l[0] = G;"},
       "writes local memory that another work-item writes",
       "give each work-item elements of its own, or let only one write"},
      {{"if (G == 0) l[0] = 1;", "if (G == 1) l[0] = 2;"},
       "with no barrier between",
       "give each work-item elements of its own, or " + put},
      {{"a[W] += 1;"}, "with no barrier between", "use an atomic function, or read into"},
      {{"if (L == 0) a[0] = G;"}, "another work-group writes", "give each work-group elements"},
      {{"a[G] = G;", "b[G] = a[G ^ 16];"}, "no barrier can order", "write to another buffer"},
      {{"if (G == 0) l[0] = 1;", "if (G == 1) atomic_inc(l);"},
       "atomically writes local memory that another work-item writes",
       "use an atomic function for both, or " + put},
      {{"if (G == 0) atomic_inc(a);", "if (G == 16) b[0] = a[0];"},
       "reads global memory that another work-group atomically writes",
       "use an atomic function for both, or move the plain access"},
      {{"atomic_store_explicit((global atomic_int*)a, G, memory_order_relaxed, "
        "memory_scope_work_group);"},
       "with a scope that does not include both",
       "give both atomic functions memory_scope_device"},
      {{fetch, "a[G] = l[L];", wait},
       "reads local memory that an async copy writes, with no wait",
       "give the copy's event to wait_group_events"},
      {{"l[L] = -1;", fetch, wait},
       "copies to local memory that a work-item writes",
       "put barrier(CLK_LOCAL_MEM_FENCE) before the copy"},
      {{"l[16 + L] = G;", fetch, wait, "a[G] = l[31 - L];"}, "only wait_group_events between", put},
      {{"int old;", "do old = *a;", "while (atomic_cmpxchg(a, old, old + 1) != old);"},
       "a first guess that an atomic function checks",
       "devices allow this"},
      {{"if (L != 0) return;", "b[W] = 5;", "mem_fence(CLK_GLOBAL_MEM_FENCE);",
        "if (atomic_inc(a) == 1) a[1] = b[0];"},
       "too weak to order them",
       "move the second to a later launch"},
      {{"if (L < 8) SYNC(LOCAL);", "else SYNC(LOCAL);"},
       "has a barrier that only some work-items of a group reach",
       "let all work-items reach the same barrier"},
      {{"event_t e = async_work_group_copy(l, b + L, 16, 0);", wait},
       "has an async copy that the work-items of a group give different arguments",
       "give it the same arguments"},
      {{fetch}, "ends without waiting for an async copy", "give the event that the copy returns"},
      {{"event_t e = 0;", wait}, "no async copy has returned", "wait once for each event"},
  };
  Observed host;
  for (const Case& each : cases) {
    SCOPED_TRACE(::testing::PrintToString(each.lines));
    const std::vector<Finding> findings = FindingsOfCase(host, {each.lines}, "-cl-std=CL3.0");
    EXPECT_EQ(findings.size(), 1);
    if (findings.empty()) continue;
    EXPECT_THAT(findings[0].message, HasSubstr(each.message));
    EXPECT_THAT(findings[0].fix, StartsWith(each.fix));
  }
}

TEST(DivergenceWords, NameAWorkItemThatHasEnded) {
  Observed host;
  EXPECT_EQ(
      HeadOf(FindingsOfCase(host, {{"if (G == 20) return;", "SYNC(LOCAL);"}})),
      R"(error[barrier-divergence]: kernel "k" has a barrier that only some work-items of a group reach
  in work-group (1), where work-item (20) has ended
  reached by work-item (16)   <source>:2    SYNC(LOCAL);
)");
}

}  // namespace
}  // namespace clrig::test
