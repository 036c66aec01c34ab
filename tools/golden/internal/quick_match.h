// A test of many values at once, which spares most of them the exact and slow NumbersMatch.

#ifndef CLRIG_TOOLS_GOLDEN_INTERNAL_QUICK_MATCH_H_
#define CLRIG_TOOLS_GOLDEN_INTERNAL_QUICK_MATCH_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "clrig/fakes/compare/tolerance.h"

namespace clrig::internal::golden {

// A whole number of elements of every vector type, so a lane always holds the same component.
inline constexpr size_t kLanes = 16;
using LaneTolerances = std::array<Tolerance, kLanes>;

// AllMatch is true only if NumbersMatch is for each of kLanes values. False decides nothing.
template <typename T>
class QuickMatch {
 public:
  QuickMatch(const LaneTolerances& /*tolerances*/, bool /*padded*/) {}

  bool AllMatch(const std::byte* expected, const std::byte* actual) const {
    return std::memcmp(expected, actual, kLanes * sizeof(T)) == 0;
  }
};

template <std::floating_point T>
class QuickMatch<T> {
 public:
  QuickMatch(const LaneTolerances& tolerances, bool padded) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const Tolerance& tolerance = tolerances[lane];
      Bounds& bounds = bounds_[lane / kPerVector];
      const size_t i = lane % kPerVector;
      bounds.abs[i] = RoundedDown(tolerance.abs);
      bounds.rel[i] = RoundedDown(tolerance.rel);
      bounds.ulps[i] = static_cast<Int>(std::min<uint64_t>(tolerance.ulps, kMagnitude));
      bounds.one_zero[i] = tolerance.signed_zeros ? 0 : -1;
      bounds.padding[i] = padded && lane % 4 == 3 ? -1 : 0;
    }
  }

  bool AllMatch(const std::byte* expected, const std::byte* actual) const {
    Ints all = ~Ints{};
    for (size_t i = 0; i < bounds_.size(); ++i) {
      Floats wanted;
      Floats got;
      std::memcpy(&wanted, expected + (i * kVectorBytes), kVectorBytes);
      std::memcpy(&got, actual + (i * kVectorBytes), kVectorBytes);
      all &= Matches(wanted, got, bounds_[i]);
    }
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>(all);
    return (halves[0] & halves[1]) == UINT64_MAX;
  }

 private:
  static constexpr size_t kVectorBytes = 16;  // What every 64-bit processor has.
  static constexpr size_t kPerVector = kVectorBytes / sizeof(T);
  using Int = std::conditional_t<sizeof(T) == sizeof(int32_t), int32_t, int64_t>;
  using Floats [[gnu::vector_size(kVectorBytes)]] = T;
  using Ints [[gnu::vector_size(kVectorBytes)]] = Int;
  static constexpr Int kMagnitude = std::numeric_limits<Int>::max();  // All bits but the sign.
  static constexpr unsigned kSignShift = std::numeric_limits<Int>::digits;

  struct Bounds {
    Floats abs;
    Floats rel;
    Ints ulps;
    Ints one_zero;
    Ints padding;
  };

  static T RoundedDown(double bound) {
    const auto rounded = static_cast<T>(std::min<double>(bound, std::numeric_limits<T>::max()));
    return rounded > bound ? std::nextafter(rounded, T{0}) : rounded;
  }

  static Ints Bits(Floats values) { return std::bit_cast<Ints>(values); }
  static Floats Abs(Floats values) { return std::bit_cast<Floats>(Bits(values) & kMagnitude); }

  // All bits are set in each lane that surely matches.
  static Ints Matches(Floats wanted, Floats got, const Bounds& bounds) {
    // Rounding keeps order, so `<` between rounded values also holds between the exact ones. It
    // is false where either value is a NaN or an infinity.
    const Floats distance = Abs(got - wanted);
    const Ints near = (distance < bounds.abs) | (distance < bounds.rel * Abs(wanted));

    const Ints same_sign = ~((Bits(wanted) ^ Bits(got)) >> kSignShift);
    const Ints steps = Bits(Abs(got)) - Bits(Abs(wanted));
    const Ints backwards = steps >> kSignShift;
    const Ints too_many = (bounds.ulps - ((steps ^ backwards) - backwards)) >> kSignShift;
    const Ints few_steps = same_sign & ~too_many & (distance < std::numeric_limits<T>::infinity());

    const Ints equal = wanted == got;
    const Ints both_nan = (wanted != wanted) & (got != got);  // NOLINT(misc-redundant-expression)
    return (equal & (same_sign | bounds.one_zero)) | (~equal & (near | few_steps)) | both_nan |
           bounds.padding;
  }

  std::array<Bounds, kLanes / kPerVector> bounds_{};
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_INTERNAL_QUICK_MATCH_H_
