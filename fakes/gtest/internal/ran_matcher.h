// The matcher behind Ran.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_RAN_MATCHER_H_
#define CLRIG_FAKES_GTEST_INTERNAL_RAN_MATCHER_H_

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <gmock/gmock.h>

#include "clrig/fakes/sim/history.h"

namespace clrig {

struct LocalMemory;

namespace internal {

template <class T>
ArgumentRecord RecordOf(const T& argument) {
  if constexpr (requires { argument.get(); }) {
    return RecordOf(argument.get());
  } else if constexpr (requires { argument.bytes().pointer; }) {
    return {.svm = argument.bytes().pointer};
  } else if constexpr (std::is_same_v<T, cl_mem>) {
    return {.memory = argument};
  } else if constexpr (std::is_same_v<T, cl_sampler>) {
    return {.sampler = argument};
  } else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    return {.svm = argument};
  } else if constexpr (std::is_same_v<T, LocalMemory>) {
    return {.local_bytes = argument.bytes};
  } else {
    static_assert(std::is_trivially_copyable_v<T>, "a kernel's values are plain data");
    const auto bytes = std::as_bytes(std::span(&argument, 1));
    return {.value = {bytes.begin(), bytes.end()}};
  }
}

// Nothing for testing::_. Other matchers can be plain data too, and must not pass for values.
template <class T>
std::optional<ArgumentRecord> ExpectationOf(const T& argument) {
  if constexpr (std::is_same_v<T, std::remove_const_t<decltype(testing::_)>>) {
    return std::nullopt;
  } else {
    static_assert(!std::is_class_v<T> || !(std::is_convertible_v<T, testing::Matcher<float>> ||
                                           std::is_convertible_v<T, testing::Matcher<double>>),
                  "Ran takes values and testing::_; apply a matcher to arguments[i].As<T>()");
    return RecordOf(argument);
  }
}

struct RanMatcher {
  using is_gtest_matcher = void;

  bool MatchAndExplain(const CommandRecord& record, std::ostream* out) const;
  void DescribeTo(std::ostream* out) const;
  void DescribeNegationTo(std::ostream* out) const;

  std::string name;
  std::vector<std::optional<ArgumentRecord>> arguments;  // none matches any
};

}  // namespace internal
}  // namespace clrig

#endif  // CLRIG_FAKES_GTEST_INTERNAL_RAN_MATCHER_H_
