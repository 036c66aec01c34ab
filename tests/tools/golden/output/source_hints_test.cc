#include "clrig/tools/golden/output/source_hints.h"

#include <gtest/gtest.h>

namespace clrig::internal::golden {
namespace {

TEST(SourceHints, EachKernelIsJudgedByItsOwnBody) {
  constexpr const char* kSource = R"(
    kernel void line(global int* x);
    kernel void cube(global int* x) { if (x) { x[0] = 0; } x[get_local_id( 2 )] = 1; }
    kernel void line(global int* x) { /* get_global_id(1) } */ x[get_global_id(0)] = 1; }
  )";
  EXPECT_EQ(FindHints(kSource, "cube").dimensions, 3);
  EXPECT_TRUE(FindHints(kSource, "cube").uses_groups);
  EXPECT_EQ(FindHints(kSource, "line").dimensions, 1);
  EXPECT_FALSE(FindHints(kSource, "line").uses_groups);
}

TEST(SourceHints, LiteralsAreNotCode) {
  constexpr const char* kSource = R"cl(
    kernel void cube(global int* x) { x[get_global_id(2)] = 1; }
    kernel void square(global int* x) {
      printf("} // get_local_id(2)%c", '}'); x[get_global_id(1)] = 1;
    }
  )cl";
  EXPECT_EQ(FindHints(kSource, "square").dimensions, 2);
  EXPECT_FALSE(FindHints(kSource, "square").uses_groups);
}

TEST(SourceHints, TheWholeSourceSpeaksForAKernelThatUsesMacros) {
  constexpr const char* kSource = R"(
    #define Y get_global_id(1)
    kernel void k(write_only image2d_t out) { write_imagei(out, (int2)(0, Y), 1); } /* open)";
  EXPECT_EQ(FindHints(kSource, "k").dimensions, 2);
  EXPECT_EQ(FindHints(kSource, "k").pixels.at("out"), Scalar::kInt);
}

}  // namespace
}  // namespace clrig::internal::golden
