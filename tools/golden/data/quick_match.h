// A test of many values at once, which spares most of them the exact and slow NumbersMatch.

#ifndef CLRIG_TOOLS_GOLDEN_DATA_QUICK_MATCH_H_
#define CLRIG_TOOLS_GOLDEN_DATA_QUICK_MATCH_H_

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
      bounds.ulps[i] = static_cast<Word>(std::min(tolerance.ulps, kMaxUlps));
      bounds.signed_zeros[i] = tolerance.signed_zeros ? kSign : 0;
      bounds.compared[i] = padded && lane % 4 == 3 ? 0 : kSign;
    }
  }

  bool AllMatch(const std::byte* expected, const std::byte* actual) const {
    Words doubts{};
#pragma GCC unroll 8
    for (size_t i = 0; i < kVectors; ++i) {
      Floats wanted;
      Floats got;
      std::memcpy(&wanted, expected + (i * kVectorBytes), kVectorBytes);
      std::memcpy(&got, actual + (i * kVectorBytes), kVectorBytes);
      doubts |= Doubts(wanted, got, bounds_[i]);
    }
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>(doubts);
    return (halves[0] | halves[1]) == 0;
  }

 private:
  static constexpr size_t kVectorBytes = 16;  // What every 64-bit processor has.
  static constexpr size_t kPerVector = kVectorBytes / sizeof(T);
  static constexpr size_t kVectors = kLanes / kPerVector;
  using Word = std::conditional_t<sizeof(T) == sizeof(uint32_t), uint32_t, uint64_t>;
  using Floats [[gnu::vector_size(kVectorBytes)]] = T;
  using Words [[gnu::vector_size(kVectorBytes)]] = Word;
  static constexpr Word kSign = ~(std::numeric_limits<Word>::max() / 2);
  // Fewer than there are NaNs, which lie between the bits of numbers of opposite signs.
  static constexpr uint64_t kMaxUlps = uint64_t{1} << unsigned{std::numeric_limits<T>::digits - 2};

  struct Bounds {
    Floats abs;
    Floats rel;
    Words ulps;
    Words signed_zeros;
    Words compared;
  };

  static T RoundedDown(double bound) {
    const auto rounded = static_cast<T>(std::min<double>(bound, std::numeric_limits<T>::max()));
    return rounded > bound ? std::nextafter(rounded, T{0}) : rounded;
  }

  static Words Bits(auto values) { return std::bit_cast<Words>(values); }
  static Floats Abs(Floats values) { return std::bit_cast<Floats>(Bits(values) & ~kSign); }

  // kSign in each lane that may not match. On the way, too, only the sign bits count.
  static Words Doubts(Floats wanted, Floats got, const Bounds& bounds) {
    // Rounding keeps order, so `<` between rounded values also holds between the exact ones. It
    // is false where either value is a NaN or an infinity.
    const Floats distance = Abs(got - wanted);
    const Words near = Bits(distance < bounds.abs) | Bits(distance < bounds.rel * Abs(wanted)) |
                       Bits(wanted == got);
    const Words wrong_sign = (Bits(wanted) ^ Bits(got)) & bounds.signed_zeros;

    const Words steps = Bits(got) - Bits(wanted);
    const Words too_many = (bounds.ulps - steps) | (bounds.ulps + steps);
    const Words few_steps = ~too_many & Bits(distance < std::numeric_limits<T>::infinity());

    return (~(near | few_steps) | wrong_sign) & bounds.compared;
  }

  std::array<Bounds, kVectors> bounds_{};
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_QUICK_MATCH_H_
