// When a computed number matches an expected one.
//
//   clrig::NumbersMatch(1.0F, 1.0000001F, {.ulps = 1});  // true
//   clrig::NumbersMatch(0.0, -0.0, {.signed_zeros = true});  // false
//
// Every function is pure, and so safe from any thread.

#ifndef CLRIG_FAKES_COMPARE_TOLERANCE_H_
#define CLRIG_FAKES_COMPARE_TOLERANCE_H_

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

namespace clrig {

template <class T>
concept ComparableNumber =
    std::is_integral_v<T> || std::is_same_v<T, float> || std::is_same_v<T, double>;

// A number matches if it is equal or within any one bound, so the default is an exact match.
// Whatever the bounds, a NaN matches every NaN and nothing else, and an infinity only itself.
struct Tolerance {
  double abs = 0;
  double rel = 0;  // A fraction of the expected number's magnitude.
  uint64_t ulps = 0;
  bool signed_zeros = false;  // Whether 0 and -0 differ, whatever the bounds.
};

// How many steps from one value of T to the next lead from `a` to `b`. Neither may be a NaN. The
// two zeros are one value.
template <ComparableNumber T>
constexpr uint64_t UlpDistance(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return a < b ? static_cast<uint64_t>(b) - static_cast<uint64_t>(a)
                 : static_cast<uint64_t>(a) - static_cast<uint64_t>(b);
  } else {
    using Bits = std::conditional_t<sizeof(T) == sizeof(int32_t), int32_t, int64_t>;
    const auto steps_from_zero = [](T value) {
      const auto bits = std::bit_cast<Bits>(value);
      return bits < 0 ? std::numeric_limits<Bits>::min() - bits : bits;
    };
    return UlpDistance(steps_from_zero(a), steps_from_zero(b));
  }
}

namespace internal {

// All three are infinite where either number is a NaN or an infinity. A long double holds the
// distance between any two 64-bit integers exactly.
struct Distance {
  long double abs = 0;
  long double rel = 0;
  long double ulps = 0;
};

template <ComparableNumber T>
Distance DistanceBetween(T expected, T actual) {
  constexpr long double kInfinity = std::numeric_limits<long double>::infinity();
  if (!std::isfinite(expected) || !std::isfinite(actual)) return {kInfinity, kInfinity, kInfinity};
  if (expected == actual) return {};
  const auto reference = static_cast<long double>(expected);
  const long double abs = std::abs(static_cast<long double>(actual) - reference);
  return {.abs = abs,
          .rel = reference == 0 ? kInfinity : abs / std::abs(reference),
          .ulps = static_cast<long double>(UlpDistance(expected, actual))};
}

// What ranks mismatches: the distance by the first bound that is set among ulps, rel and abs.
inline long double RankingDistance(const Distance& distance, const Tolerance& tolerance) {
  if (tolerance.ulps != 0) return distance.ulps;
  return tolerance.rel != 0 ? distance.rel : distance.abs;
}

// "0.001 absolute and 2 ULPs", to follow "differs by more than". Empty if no bound is set.
std::string DescribeBounds(const Tolerance& tolerance);

}  // namespace internal

template <ComparableNumber T>
bool NumbersMatch(T expected, T actual, const Tolerance& tolerance = {}) {
  if (expected == actual) {
    return !tolerance.signed_zeros || std::signbit(expected) == std::signbit(actual);
  }
  if (!std::isfinite(expected) || !std::isfinite(actual)) {
    return std::isnan(expected) && std::isnan(actual);
  }
  if (UlpDistance(expected, actual) <= tolerance.ulps) return true;
  const internal::Distance distance = internal::DistanceBetween(expected, actual);
  // Rounded like the bound, so that 13 is within `rel = 0.3` of 10.
  return distance.abs <= tolerance.abs || static_cast<double>(distance.rel) <= tolerance.rel;
}

}  // namespace clrig

#endif  // CLRIG_FAKES_COMPARE_TOLERANCE_H_
