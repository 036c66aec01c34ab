#include "clrig/tools/golden/data/number.h"

#include <array>
#include <cmath>
#include <cstring>
#include <type_traits>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"

namespace clrig::internal::golden {
namespace {

template <typename T>
bool InRange(Number value) {
  return value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max();
}

template <typename T>
[[noreturn]] void ThrowOutOfRange(Number value, Scalar scalar) {
  throw CaseError(fmt::format("{} is outside the range of {}, {} to {}", FormatNumber(value),
                              NameOf(scalar), +std::numeric_limits<T>::lowest(),
                              +std::numeric_limits<T>::max()));
}

template <typename T>
T Narrow(Number value, Scalar scalar) {
  if constexpr (!std::is_integral_v<T>) {
    static_assert(std::numeric_limits<T>::is_iec559);
    const auto rounded = static_cast<T>(value);
    if (std::isinf(+rounded) && !std::isinf(value)) ThrowOutOfRange<T>(value, scalar);
    return rounded;
  } else {
    if (!std::isnan(value) && !InRange<T>(value)) ThrowOutOfRange<T>(value, scalar);
    if (std::isnan(value) || static_cast<T>(value) != value) {
      throw CaseError(fmt::format("{} is not a whole number, so it does not fit {}",
                                  FormatNumber(value), NameOf(scalar)));
    }
    return static_cast<T>(value);
  }
}

}  // namespace

Number LoadNumber(Scalar scalar, const std::byte* source) {
  return Visit(scalar, [&](auto value) {
    std::memcpy(&value, source, sizeof value);
    return static_cast<Number>(value);
  });
}

void StoreNumber(Number value, Scalar scalar, std::byte* destination) {
  Visit(scalar, [&]<typename T>(T /*zero*/) {
    const T narrowed = Narrow<T>(value, scalar);
    std::memcpy(destination, &narrowed, sizeof narrowed);
  });
}

void CheckFits(Number value, Scalar scalar) {
  std::array<std::byte, sizeof(double)> unused{};
  StoreNumber(value, scalar, unused.data());
}

std::string FormatNumber(Number value, Scalar scalar) {
  if (std::isnan(value)) return "nan";
  return Visit(scalar,
               [&]<typename T>(T /*zero*/) { return fmt::format("{}", +static_cast<T>(value)); });
}

std::string FormatNumber(Number value) {
  if (std::trunc(value) == value) {
    if (InRange<int64_t>(value)) return FormatNumber(value, Scalar::kLong);
    if (InRange<uint64_t>(value)) return FormatNumber(value, Scalar::kUlong);
  }
  return FormatNumber(value, Scalar::kDouble);
}

}  // namespace clrig::internal::golden
