#include "clrig/tools/golden/piglit/literals.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>
#include <type_traits>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/csv_cell.h"
#include "clrig/tools/golden/piglit/config_text.h"

namespace clrig::internal::golden::piglit {
namespace {

struct Literal {
  bool is_negative = false;
  bool is_hexadecimal = false;
  std::string_view digits;
};

Literal Split(std::string_view word) {
  Literal literal{.is_negative = word.starts_with('-'), .digits = word};
  if (literal.is_negative || word.starts_with('+')) literal.digits.remove_prefix(1);
  literal.is_hexadecimal = literal.digits.starts_with("0x") || literal.digits.starts_with("0X");
  if (literal.is_hexadecimal) literal.digits.remove_prefix(2);
  return literal;
}

template <typename T, typename Format>
std::errc ReadAll(std::string_view digits, T& value, Format format) {
  if (digits.starts_with('-')) return std::errc::invalid_argument;
  const char* const end = std::to_address(digits.end());
  const auto [stop, error] = std::from_chars(std::to_address(digits.begin()), end, value, format);
  return stop == end ? error : std::errc::invalid_argument;
}

// In two's complement.
uint64_t ParseIntegerBits(std::string_view word, bool is_signed) {
  const Literal literal = Split(word);
  int base = literal.digits.starts_with('0') ? 8 : 10;
  if (literal.is_hexadecimal) base = 16;
  uint64_t magnitude = 0;
  const std::errc error = ReadAll(literal.digits, magnitude, base);
  if (error == std::errc::invalid_argument) {
    const bool looks_decimal = base == 8 && ReadAll(literal.digits, magnitude, 10) == std::errc{};
    throw CaseError(Quoted(word) + " is not a whole number" +
                    (looks_decimal ? ": a leading 0 means octal" : ""));
  }
  if (literal.is_negative && !is_signed && magnitude != 0)
    throw CaseError(Quoted(word) + " must not be negative");
  if (error != std::errc{} || (literal.is_negative && magnitude > uint64_t{1} << 63U))
    throw CaseError(Quoted(word) + " does not fit in 64 bits");
  return literal.is_negative ? 0 - magnitude : magnitude;
}

double ParseDouble(std::string_view word) {
  const Literal literal = Split(word);
  const auto format = literal.is_hexadecimal ? std::chars_format::hex : std::chars_format::general;
  double magnitude = 0;
  std::errc error = ReadAll(literal.digits, magnitude, format);
  if (error == std::errc::result_out_of_range) {
    long double wide = 0;
    error = ReadAll(literal.digits, wide, format);
    magnitude = static_cast<double>(wide);
  }
  if (error == std::errc::invalid_argument) throw CaseError(Quoted(word) + " is not a number");
  if (error != std::errc{}) throw CaseError(Quoted(word) + " is far outside the range of double");
  return literal.is_negative ? -magnitude : magnitude;
}

Half TowardZero(double value) {
  Half half(value);
  const float nearest = half;
  if (std::isfinite(nearest) && std::abs(nearest) > std::abs(value)) --half.bits;
  return half;
}

}  // namespace

std::string_view Words::Peek() const {
  const std::string_view text =
      rest_.substr(std::min(rest_.find_first_not_of(kSpaces), rest_.size()));
  return text.substr(0, text.find_first_of(kSpaces));
}

std::string_view Words::Take(std::string_view what) {
  const std::string_view word = Peek();
  if (word.empty()) throw CaseError(fmt::format("{} is missing at the end", what));
  rest_.remove_prefix(rest_.find_first_not_of(kSpaces) + word.size());
  return word;
}

bool Words::Skip(std::string_view keyword) {
  if (!IsKeyword(Peek(), keyword)) return false;
  Take(keyword);
  return true;
}

std::string_view Words::TakeAfter(std::string_view keyword) {
  const std::string_view word = Take(keyword);
  if (!IsKeyword(word, keyword))
    throw CaseError(fmt::format("{} must come next, not {}", keyword, Quoted(word)));
  return Take(fmt::format("the value of {}", keyword));
}

void Words::ExpectEnd() const {
  if (!empty()) throw CaseError(Quoted(Peek()) + " is left over at the end");
}

bool IsKeyword(std::string_view word, std::string_view keyword) {
  return EqualsIgnoringCase(word, keyword);
}

bool ParseBool(std::string_view word) {
  if (word == "1" || IsKeyword(word, "true")) return true;
  if (word == "0" || IsKeyword(word, "false")) return false;
  throw CaseError(Quoted(word) + " is not true, false, 1 or 0");
}

uint64_t ParseUnsigned(std::string_view word, uint64_t max) {
  const uint64_t value = ParseIntegerBits(word, /*is_signed=*/false);
  if (value > max) throw CaseError(fmt::format("{} is more than {}", value, max));
  return value;
}

Number ParseScalar(std::string_view word, Scalar scalar) {
  return Visit(scalar, [&]<typename T>(T /*zero*/) -> Number {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(ParseIntegerBits(word, std::is_signed_v<T>));
    } else if constexpr (std::is_same_v<T, Half>) {
      return static_cast<float>(TowardZero(ParseDouble(word)));
    } else {
      return static_cast<T>(ParseDouble(word));
    }
  });
}

}  // namespace clrig::internal::golden::piglit
