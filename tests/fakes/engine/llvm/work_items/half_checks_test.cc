// The checks see through halves and their built-in functions.

#include "tests/fakes/engine/llvm/work_items/cases.h"

namespace clrig::test {
namespace {

TEST(HalfChecks, NameTheLineOfEachFault) {
  const std::string some = "half4 v, whole; v.x = 4; v.y = 9.5h; global half* h = (global half*)a;";
  const std::vector<KernelCase> cases = {
      {{some, "if (sqrt(v).x == 2 && fma(v, v, v).y > 0) a[G] = 1;"}, "", {1}},
      {{some, "if (sqrt(v).z > 0) a[G] = 1;"}, UsedAt(2)},
      {{some, "if (convert_half4_rtz(convert_float4(v)).w > 0) a[G] = 1;"}, UsedAt(2)},
      {{some, "if (shuffle(v, (ushort2)(1, 3)).x > 9 && isnormal(v).x) a[G] = 1;"}, "", {1}},
      {{some, "if (fract(v, &whole).y + whole.x == 4.5h) a[G] = 1;"}, "", {1}},
      {{some, "fract(v, &whole);", "if (whole.w > 0) a[G] = 1;"}, UsedAt(3)},
      {{some, "h[G] = v.x * G;"}},
      {{some, "h[G / 2] = G;"}, RaceAt(2, 2)},
      {{some, "modf(v.x * G, h + 481 + G);"}, ErrorAt("kernel-out-of-bounds", {2})},
  };
  InEachOrder(
      [&](Observed& host) {
        for (KernelCase each : cases) {
          each.functions = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable";
          EXPECT_EQ(Verdicts(FindingsOfCase(host, each)), each.findings) << each.lines.back();
        }
      },
      Profile::BuiltIn("full"));
}

}  // namespace
}  // namespace clrig::test
