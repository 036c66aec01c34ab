// The arguments of a call, by the names that the list of entry points gives them. GoogleMock hands
// matchers and actions only a tuple, whose types tell which entry point it belongs to.
//
//   if constexpr (kHas<Call, "region">) return Get<"region">(call);

#ifndef CLRIG_FAKES_MOCK_INTERNAL_CALL_H_
#define CLRIG_FAKES_MOCK_INTERNAL_CALL_H_

#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "clrig/fakes/mock/internal/codes.h"
#include "clrig/runtime/entry_points.h"

namespace clrig::internal::mock {

// A string literal as a template argument.
template <size_t kSize>
struct Name {
  // NOLINTNEXTLINE(google-explicit-constructor,modernize-avoid-c-arrays)
  constexpr Name(const char (&literal)[kSize]) {
    for (size_t i = 0; i < kSize; ++i) text[i] = literal[i];
  }

  char text[kSize] = {};  // NOLINT(modernize-avoid-c-arrays)
};

inline constexpr int kAbsent = -1;

// The position of `name` in a list such as "(kernel, arg_index)".
constexpr int PositionIn(std::string_view list, std::string_view name) {
  int position = 0;
  for (size_t begin = 1, end = 1; end < list.size(); ++end) {
    if (list[end] != ',' && list[end] != ')') continue;
    if (list.substr(begin, end - begin) == name) return position;
    ++position;
    begin = end + 2;
  }
  return kAbsent;
}

// The position of `name` in an entry point that has these parameter types.
template <typename... Args>
constexpr int PositionOf(std::string_view name) {
  int position = kAbsent;
#define CLRIG_SEARCH(Result, function, parameters, arguments)         \
  if constexpr (std::is_same_v<void(Args...), void parameters>) {     \
    if (position == kAbsent) position = PositionIn(#arguments, name); \
  }
  CLRIG_ENTRY_POINTS(CLRIG_SEARCH)
#undef CLRIG_SEARCH
  return position;
}

template <typename... Args>
struct Call {
  explicit Call(Args... args) : arguments(args...) {}

  // The position of the first of these names that the call has.
  template <Name... kNames>
  static constexpr int Position() {
    int position = kAbsent;
    ((position = position == kAbsent ? PositionOf<Args...>(kNames.text) : position), ...);
    return position;
  }

  std::tuple<Args...> arguments;
};

template <typename... Args>
Call<RawParameter<Args>...> ToCall(const std::tuple<Args...>& arguments) {
  return std::make_from_tuple<Call<RawParameter<Args>...>>(arguments);
}

// Whether the call has a parameter with one of these names.
template <typename C, Name... kNames>
inline constexpr bool kHas = C::template Position<kNames...>() != kAbsent;

template <Name... kNames, typename C>
  requires kHas<C, kNames...>
auto Get(const C& call) {
  return std::get<C::template Position<kNames...>()>(call.arguments);
}

// Whether the call has a parameter with one of these names, and it is a T.
template <typename C, typename T, Name... kNames>
inline constexpr bool kHasTyped =
    requires(const C& call) { requires std::is_same_v<decltype(Get<kNames...>(call)), T>; };

}  // namespace clrig::internal::mock

#endif  // CLRIG_FAKES_MOCK_INTERNAL_CALL_H_
