// Matchers for .With(), which read one value out of a call and hand it to an inner matcher.

#ifndef CLRIG_FAKES_MOCK_INTERNAL_CALL_MATCHER_H_
#define CLRIG_FAKES_MOCK_INTERNAL_CALL_MATCHER_H_

#include <cstring>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <gmock/gmock.h>

#include "clrig/fakes/mock/internal/call.h"

namespace clrig::internal::mock {

// A value read from a call, or the reason why the call has none.
template <typename T>
struct Reading {
  std::optional<T> value = std::nullopt;
  std::string problem = {};
};

// `Reader` names its Value type and turns a Call into a Reading of it.
template <typename Reader>
class CallMatcher {
 public:
  using is_gtest_matcher = void;  // NOLINT(readability-identifier-naming)
  using Inner = testing::Matcher<const typename Reader::Value&>;

  CallMatcher(std::string subject, Inner inner, Reader reader = {})
      : subject_(std::move(subject)), inner_(std::move(inner)), reader_(reader) {}

  template <typename... Args>
  bool MatchAndExplain(const std::tuple<Args...>& arguments,
                       testing::MatchResultListener* listener) const {
    return Judge(reader_(ToCall(arguments)), *listener);
  }

  void DescribeTo(std::ostream* out) const { inner_.DescribeTo(&(*out << subject_ << ' ')); }
  void DescribeNegationTo(std::ostream* out) const {
    inner_.DescribeNegationTo(&(*out << subject_ << ' '));
  }

 private:
  bool Judge(const Reading<typename Reader::Value>& reading,
             testing::MatchResultListener& listener) const {
    if (!reading.value) {
      listener << reading.problem;
      return false;
    }
    if (!listener.IsInterested()) return inner_.Matches(*reading.value);
    testing::StringMatchResultListener detail;
    const bool matches = inner_.MatchAndExplain(*reading.value, &detail);
    listener << subject_ << " is " << testing::PrintToString(*reading.value);
    if (!detail.str().empty()) listener << ", " << detail.str();
    return matches;
  }

  std::string subject_;
  Inner inner_;
  Reader reader_;
};

template <Name kName, typename T>
struct ReadParameter {
  using Value = T;

  template <typename C>
  Reading<T> operator()(const C& call) const {
    return {.value = Get<kName>(call)};
  }
};

// Waits for the entry point, which gives the inner matcher its type.
template <Name kName, typename M>
class ParameterMatcher {
 public:
  explicit ParameterMatcher(M matcher) : matcher_(std::move(matcher)) {}

  template <typename... Args>
  // NOLINTNEXTLINE(google-explicit-constructor)
  operator testing::Matcher<const std::tuple<Args...>&>() const {
    using C = Call<RawParameter<Args>...>;
    static_assert(kHas<C, kName>, "clrig: this call has no parameter of that name");
    using T = decltype(Get<kName>(std::declval<C>()));
    return CallMatcher<ReadParameter<kName, T>>(kName.text,
                                                testing::MatcherCast<const T&>(Typed<T>()));
  }

 private:
  template <typename T>
  testing::Matcher<T> Typed() const {
    // GoogleMock would compare the addresses of two C strings.
    if constexpr (std::is_same_v<T, const char*> && !std::is_null_pointer_v<M> &&
                  std::is_convertible_v<M, std::string_view>) {
      return testing::StrEq(std::string(matcher_));
    } else {
      return testing::MatcherCast<T>(matcher_);
    }
  }

  M matcher_;
};

// Equality for anything that OpenCL copies as bytes: vector types have no operator==, and NaN is a
// value like any other. A struct's own operator== comes first, as it knows where the padding is.
template <typename T>
class SameValue {
 public:
  using is_gtest_matcher = void;  // NOLINT(readability-identifier-naming)

  explicit SameValue(const T& expected) : expected_(expected) {}

  bool MatchAndExplain(const T& actual, std::ostream* /*out*/) const {
    if constexpr (std::is_class_v<T> && requires { actual == expected_; }) {
      return actual == expected_;
    } else {
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,bugprone-sizeof-expression,bugprone-multi-level-implicit-pointer-conversion)
      return std::memcmp(&actual, &expected_, sizeof(T)) == 0;
    }
  }
  void DescribeTo(std::ostream* out) const {
    *out << "is equal to " << testing::PrintToString(expected_);
  }
  void DescribeNegationTo(std::ostream* out) const {
    *out << "isn't equal to " << testing::PrintToString(expected_);
  }

 private:
  T expected_;
};

// Many matchers are plain data, and would otherwise be compared byte by byte as if they were
// values.
template <typename T>
testing::Matcher<const T&> ValueMatcher(const T& value) {
  static_assert(!std::is_class_v<T> || !(std::is_convertible_v<T, testing::Matcher<float>> ||
                                         std::is_convertible_v<T, testing::Matcher<double>>),
                "clrig: a matcher needs the value's type, as in SetsArg<float>(0, Gt(1))");
  return SameValue<T>(value);
}

}  // namespace clrig::internal::mock

#endif  // CLRIG_FAKES_MOCK_INTERNAL_CALL_MATCHER_H_
