#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/tools/golden/data/compare.h"

namespace clrig::internal::golden {
namespace {

template <typename T>
class CompareFloats : public testing::Test {
 protected:
  using Limits = std::numeric_limits<T>;

  template <typename Item>
  Item OneOf(std::initializer_list<Item> items) {
    return items.begin()[random_() % items.size()];
  }

  T Value() {
    const T magnitude =
        OneOf<T>({0, 1, 10, T(0.1), Limits::denorm_min(), 3 * Limits::denorm_min(), Limits::min(),
                  Limits::max(), Limits::infinity(), Limits::quiet_NaN()});
    return random_() % 2 == 0 ? magnitude : -magnitude;
  }

  Tolerance Bounds() {
    return {.abs = OneOf<double>({0, 0, 0.1, 1, 1e-45, 1e300, HUGE_VAL}),
            .rel = OneOf<double>({0, 0, 1e-7, 0.1, 0.3, 0.6, 2, 1e300}),
            .ulps = OneOf<uint64_t>({0, 0, 1, 2, uint64_t{1} << 31U, UINT64_MAX}),
            .signed_zeros = random_() % 2 == 0};
  }

  // At a bound, or a few steps to either side of it.
  T Near(T wanted, const Tolerance& bounds) {
    T got = OneOf<T>({wanted, -wanted, Value(), static_cast<T>(wanted + bounds.abs),
                      static_cast<T>(wanted * (1 + bounds.rel))});
    const T direction = OneOf<T>({Limits::infinity(), -Limits::infinity()});
    for (uint64_t steps = random_() % 4; steps > 0; --steps) got = std::nextafter(got, direction);
    return got;
  }

  std::mt19937_64 random_{1};
};

using FloatTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(CompareFloats, FloatTypes);

// One value differs at a time, so that no neighbour sends its group down the exact path.
TYPED_TEST(CompareFloats, AgreesWithNumbersMatchAtEveryBound) {
  const Scalar scalar = sizeof(TypeParam) == sizeof(float) ? Scalar::kFloat : Scalar::kDouble;
  for (int round = 0; round < 50'000; ++round) {
    const size_t width = kWidths.at(this->random_() % kWidths.size());
    std::vector<Tolerance> tolerances(round % 2 == 0 ? 1 : width);
    for (Tolerance& tolerance : tolerances) tolerance = this->Bounds();
    Array expected({scalar, width}, 19);
    Array actual = expected.Clone();
    const size_t index = this->random_() % expected.value_count();
    const Tolerance& bounds = tolerances[index % tolerances.size()];
    const TypeParam wanted = this->Value();
    const TypeParam got = this->Near(wanted, bounds);
    expected.Set(index, wanted);
    actual.Set(index, got);

    ASSERT_EQ(!Compare(expected, actual, tolerances), NumbersMatch(wanted, got, bounds))
        << std::hexfloat << wanted << " and " << got << " with " << DescribeBounds(bounds);
  }
}

TEST(Compare, RanksComponentsAsMultiplesOfTheirOwnBounds) {
  const Array expected({Scalar::kFloat, 2}, 1);
  Array actual = expected.Clone();
  actual.Set(0, 200);
  actual.Set(1, 3);
  const std::array<Tolerance, 2> tolerances = {{{.abs = 100}, {.abs = 1}}};
  const Mismatch mismatch = Compare(expected, actual, tolerances).value_or(Mismatch{});
  EXPECT_EQ(mismatch.count, 2);
  EXPECT_EQ(mismatch.first.index, 0);
  EXPECT_EQ(mismatch.worst.index, 1);
}

}  // namespace
}  // namespace clrig::internal::golden
