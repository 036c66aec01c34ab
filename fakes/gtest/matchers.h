// Matchers for arrays of numbers, for a simulator's history, and for findings.
//
//   EXPECT_THAT(result, clrig::WithinUlps(expected, 2));
//   EXPECT_THAT(result, clrig::Within({1.0F, 2.0F}, {.abs = 1e-6, .rel = 1e-3}));
//   EXPECT_THAT(simulator.Launches(), ElementsAre(clrig::Ran("scan"), clrig::Ran("add", x, 4U)));
//   EXPECT_THAT(rig.TakeFindings(), ElementsAre(clrig::IsError("double-release", "pool.cc")));
//
// Tolerance states the rules for NaN, infinity and signed zero. A mismatch says how many values
// differ, and shows the first and the worst.

#ifndef CLRIG_FAKES_GTEST_MATCHERS_H_
#define CLRIG_FAKES_GTEST_MATCHERS_H_

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "clrig/fakes/compare/tolerance.h"
#include "clrig/fakes/gtest/internal/array_matcher.h"
#include "clrig/fakes/gtest/internal/ran_matcher.h"
#include "clrig/fakes/report/finding.h"

namespace clrig {

// `expected` is copied, and rounded to the actual values' type if that is float or double.
template <class T = double, std::ranges::range Range = std::initializer_list<T>>
auto Within(const Range& expected, const Tolerance& tolerance) {
  static_assert(ComparableNumber<std::ranges::range_value_t<Range>>,
                "compare integers, floats or doubles; view vectors and structs as a span of those");
  return internal::ArrayMatcher(
      std::vector(std::ranges::begin(expected), std::ranges::end(expected)), tolerance);
}

template <class T = double, std::ranges::range Range = std::initializer_list<T>>
auto WithinUlps(const Range& expected, uint64_t ulps) {
  return Within(expected, {.ulps = ulps});
}

// ULPs are counted, so a bound such as 1e-5 would mean 0: use WithinAbs or WithinRel.
template <class T = double, std::ranges::range Range = std::initializer_list<T>>
void WithinUlps(const Range& expected, std::floating_point auto ulps) = delete;

template <class T = double, std::ranges::range Range = std::initializer_list<T>>
auto WithinAbs(const Range& expected, double distance) {
  return Within(expected, {.abs = distance});
}

template <class T = double, std::ranges::range Range = std::initializer_list<T>>
auto WithinRel(const Range& expected, double fraction) {
  return Within(expected, {.rel = fraction});
}

// Matches a completed command by its kernel's name or its entry point's. With arguments, a launch
// must have had exactly those: each is a value, a cl_mem or cl_sampler or a runtime object that
// holds one, an SVM pointer or slice, nullptr, clrig::Local<T>(count), or testing::_ for any.
template <class... Arguments>
internal::RanMatcher Ran(std::string name, const Arguments&... arguments) {
  return {std::move(name), {internal::ExpectationOf(arguments)...}};
}

// Match a finding by its rule or kind, and by a file, file:line, function or module on the stack of
// one of its calls. Both may hold * and ?. They throw std::invalid_argument for an unknown rule.
testing::Matcher<const Finding&> IsError(std::string rule, std::string place = "*");
testing::Matcher<const Finding&> IsWarning(std::string rule, std::string place = "*");

}  // namespace clrig

#endif  // CLRIG_FAKES_GTEST_MATCHERS_H_
