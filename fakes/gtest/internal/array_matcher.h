// The matcher behind Within and its kin.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_ARRAY_MATCHER_H_
#define CLRIG_FAKES_GTEST_INTERNAL_ARRAY_MATCHER_H_

#include <cstddef>
#include <limits>
#include <ostream>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "clrig/fakes/compare/tolerance.h"

namespace clrig::internal {

// In a form that needs no template to explain.
struct ArrayMismatch {
  struct Value {
    size_t index = 0;
    long double expected = 0;
    long double actual = 0;
    Distance distance{};
  };

  void Add(const Value& value, const Tolerance& tolerance);
  void Explain(size_t size, int digits, bool is_floating, std::ostream& out) const;

  size_t count = 0;
  size_t poisoned = 0;
  Value first;
  Value worst;
};

// Whether a value holds the simulator's default poison. A narrow one could do so by chance.
bool IsPoison(std::span<const std::byte> value);

void DescribeArray(size_t size, const Tolerance& tolerance, bool negated, std::ostream& out);

template <ComparableNumber Expected>
class ArrayMatcher {
 public:
  using is_gtest_matcher = void;

  ArrayMatcher(std::vector<Expected> expected, const Tolerance& tolerance)
      : expected_(std::move(expected)), tolerance_(tolerance) {}

  template <std::ranges::sized_range Range>
  bool MatchAndExplain(const Range& values, std::ostream* out) const {
    using T = std::ranges::range_value_t<Range>;
    if (std::ranges::size(values) != expected_.size()) {
      if (out != nullptr) *out << "which has size " << std::ranges::size(values);
      return false;
    }
    ArrayMismatch mismatch;
    size_t index = 0;
    for (const T actual : values) {
      // A long double holds every 64-bit integer.
      const auto wanted = static_cast<long double>(expected_[index]);
      const size_t earlier = mismatch.count;
      if (!Represents<T>(wanted)) {
        mismatch.Add(
            {index, wanted, static_cast<long double>(actual),
             DistanceBetween<double>(static_cast<double>(wanted), static_cast<double>(actual))},
            tolerance_);
      } else if (const auto expected = static_cast<T>(wanted);
                 !NumbersMatch(expected, actual, tolerance_)) {
        mismatch.Add({index, static_cast<long double>(expected), static_cast<long double>(actual),
                      DistanceBetween(expected, actual)},
                     tolerance_);
      }
      if (mismatch.count > earlier && IsPoison(std::as_bytes(std::span(&actual, 1))))
        ++mismatch.poisoned;
      ++index;
    }
    constexpr bool kFloating = std::is_floating_point_v<T>;
    if (mismatch.count > 0 && out != nullptr) {
      mismatch.Explain(index, kFloating ? std::numeric_limits<T>::max_digits10 : 20, kFloating,
                       *out);
    }
    return mismatch.count == 0;
  }

  void DescribeTo(std::ostream* out) const {
    DescribeArray(expected_.size(), tolerance_, false, *out);
  }
  void DescribeNegationTo(std::ostream* out) const {
    DescribeArray(expected_.size(), tolerance_, true, *out);
  }

 private:
  // An integer never matches a number that its type cannot hold.
  template <class T>
  static bool Represents(long double number) {
    return std::is_floating_point_v<T> ||
           (number >= std::numeric_limits<T>::lowest() && number <= std::numeric_limits<T>::max() &&
            number == std::trunc(number));
  }

  std::vector<Expected> expected_;
  Tolerance tolerance_;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_ARRAY_MATCHER_H_
