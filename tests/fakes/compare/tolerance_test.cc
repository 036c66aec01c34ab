#include "clrig/fakes/compare/tolerance.h"

#include <cmath>
#include <cstdint>
#include <limits>

#include <gtest/gtest.h>

namespace clrig {
namespace {

using internal::DescribeBounds;
using internal::Distance;
using internal::DistanceBetween;
using internal::RankingDistance;

using Float = std::numeric_limits<float>;
using Double = std::numeric_limits<double>;

constexpr Tolerance kLoosest = {
    .abs = Double::infinity(), .rel = Double::infinity(), .ulps = UINT64_MAX};

TEST(UlpDistance, CountsRepresentableValues) {
  EXPECT_EQ(UlpDistance(1.0F, std::nextafter(1.0F, 2.0F)), 1);
  EXPECT_EQ(UlpDistance(2.0F, 1.0F), 1U << 23U);
  EXPECT_EQ(UlpDistance(-1.0, -2.0), uint64_t{1} << 52U);
}

TEST(UlpDistance, CrossesZero) {
  EXPECT_EQ(UlpDistance(0.0F, -0.0F), 0);
  EXPECT_EQ(UlpDistance(-Float::denorm_min(), Float::denorm_min()), 2);
  EXPECT_EQ(UlpDistance(Double::lowest(), Double::max()), 2 * 0x7FEFFFFFFFFFFFFFU);
  EXPECT_EQ(UlpDistance(INT64_MIN, INT64_MAX), UINT64_MAX);
}

TEST(NumbersMatch, IsExactByDefault) {
  EXPECT_TRUE(NumbersMatch(0.1, 0.1));
  EXPECT_FALSE(NumbersMatch(0.1, std::nextafter(0.1, 1.0)));
  EXPECT_FALSE(NumbersMatch(0.0, Double::denorm_min()));
  EXPECT_FALSE(NumbersMatch(UINT64_MAX, UINT64_MAX - 1));
}

TEST(NumbersMatch, IncludesEachBound) {
  EXPECT_TRUE(NumbersMatch(1.0, 1.5, {.abs = 0.5}));
  EXPECT_FALSE(NumbersMatch(1.0, std::nextafter(1.5, 2.0), {.abs = 0.5}));
  EXPECT_TRUE(NumbersMatch(10, 13, {.rel = 0.3}));
  EXPECT_FALSE(NumbersMatch(10, 14, {.rel = 0.3}));
  EXPECT_TRUE(NumbersMatch(1.0F, 1 + (2 * Float::epsilon()), {.ulps = 2}));
  EXPECT_FALSE(NumbersMatch(1.0F, 1 + (3 * Float::epsilon()), {.ulps = 2}));
}

TEST(NumbersMatch, NeedsOnlyOneBoundAndDoesNotAddThem) {
  EXPECT_TRUE(NumbersMatch(0.0, 0.5, {.abs = 1, .rel = 0.1}));
  EXPECT_TRUE(NumbersMatch(100.0, 109.0, {.abs = 1, .rel = 0.1}));
  EXPECT_FALSE(NumbersMatch(100.0, 110.5, {.abs = 1, .rel = 0.1}));
}

TEST(NumbersMatch, IsRelativeToTheExpectedNumber) {
  EXPECT_TRUE(NumbersMatch(-2.0, -1.0, {.rel = 0.5}));
  EXPECT_FALSE(NumbersMatch(-1.0, -2.0, {.rel = 0.5}));
  EXPECT_FALSE(NumbersMatch(0.0, 1e-300, {.rel = 1e300}));
}

TEST(NumbersMatch, MatchesNanOnlyWithNan) {
  EXPECT_TRUE(NumbersMatch(Float::quiet_NaN(), -Float::signaling_NaN(), {.signed_zeros = true}));
  EXPECT_FALSE(NumbersMatch(Float::quiet_NaN(), 1.0F, kLoosest));
  EXPECT_FALSE(NumbersMatch(1.0F, Float::quiet_NaN(), kLoosest));
}

TEST(NumbersMatch, MatchesAnInfinityOnlyWithItself) {
  EXPECT_TRUE(NumbersMatch(Float::infinity(), Float::infinity()));
  EXPECT_FALSE(NumbersMatch(Float::infinity(), -Float::infinity(), kLoosest));
  EXPECT_FALSE(NumbersMatch(Float::max(), Float::infinity(), kLoosest));
}

TEST(NumbersMatch, TellsZerosApartOnRequest) {
  EXPECT_TRUE(NumbersMatch(0.0, -0.0));
  EXPECT_FALSE(NumbersMatch(0.0, -0.0, {.abs = 1, .signed_zeros = true}));
  EXPECT_TRUE(NumbersMatch(-0.0, -0.0, {.signed_zeros = true}));
}

TEST(DistanceBetween, DoesNotOverflow) {
  EXPECT_EQ(DistanceBetween(INT64_MAX, INT64_MIN).abs, UINT64_MAX);
  EXPECT_EQ(DistanceBetween(Double::max(), Double::lowest()).rel, 2);
}

TEST(RankingDistance, FollowsTheBoundThatIsSet) {
  const Distance distance = DistanceBetween(4.0F, 5.0F);
  EXPECT_EQ(RankingDistance(distance, {}), 1);
  EXPECT_EQ(RankingDistance(distance, {.abs = 1, .rel = 1}), 0.25);
  EXPECT_EQ(RankingDistance(distance, {.rel = 1, .ulps = 1}), 1U << 21U);
}

TEST(DescribeBounds, ListsThoseThatAreSet) {
  EXPECT_EQ(DescribeBounds({}), "");
  EXPECT_EQ(DescribeBounds({.ulps = 1}), "1 ULP");
  EXPECT_EQ(DescribeBounds({.abs = 0.001, .rel = 1e-6, .ulps = 2}),
            "0.001 absolute and 1e-06 relative and 2 ULPs");
}

}  // namespace
}  // namespace clrig
