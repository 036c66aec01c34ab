#include "clrig/tools/golden/data/csv_cell.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>

namespace clrig::internal::golden {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kMinusSign = "\u2212";
constexpr size_t kMaxNumberBytes = 1100;  // Any double, written out in full.

inline bool Consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view TakeDigits(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

template <typename T, typename... Base>
std::optional<T> ParseAll(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// `text` as C writes it, unless its thousands are grouped wrongly.
std::optional<std::string> WithoutLocale(std::string_view text, char decimal) {
  std::string plain(TakeDigits(text));
  if (!plain.empty() && plain.size() <= 3 && plain.front() != '0') {
    for (const std::string_view separator :
         {decimal == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"}) {
      if (!text.starts_with(separator)) continue;
      while (Consume(text, separator)) {
        const std::string_view group = TakeDigits(text);
        if (group.size() != 3) return std::nullopt;
        plain += group;
      }
      break;
    }
  }
  if (text.starts_with(decimal)) {
    plain += '.';
    text.remove_prefix(1);
  } else if (text.starts_with('.')) {
    return std::nullopt;
  }
  return plain.append(text);
}

// Digits with at most one point and perhaps a minus, as nearly every cell is.
bool IsPlainNumber(std::string_view text) {
  constexpr size_t kMostThatADoubleHolds = 300;
  Consume(text, "-");
  size_t digits = TakeDigits(text).size();
  if (Consume(text, ".")) digits += TakeDigits(text).size();
  return text.empty() && digits > 0 && digits <= kMostThatADoubleHolds;
}

std::optional<Number> ParseMagnitude(std::string_view text, char decimal) {
  if (text.starts_with('-') || text.size() > kMaxNumberBytes) return std::nullopt;
  if (Consume(text, "0x") || Consume(text, "0X")) return ParseAll<uint64_t>(text, 16);
  const std::optional<std::string> plain = WithoutLocale(text, decimal);
  if (!plain) return std::nullopt;
  // A double gives the value that NumPy would read, but drops digits of the largest integers.
  const std::optional<double> value = ParseAll<double>(*plain);
  if (value && (*value < 0x1p53 || *value > 0x1p64)) return value;
  return ParseAll<Number>(*plain);
}

}  // namespace

std::optional<Number> ParseCell(std::string_view cell, char decimal) {
  if (cell.size() <= kMaxNumberBytes &&
      (decimal == '.' || cell.find('.') == std::string_view::npos)) {
    const std::optional<double> as_in_c = ParseAll<double>(cell);
    if (as_in_c && std::abs(*as_in_c) < 0x1p53) return *as_in_c;
  }
  if (EqualsIgnoringCase(cell, "true")) return 1;
  if (EqualsIgnoringCase(cell, "false")) return 0;
  const bool negative = Consume(cell, "-") || Consume(cell, kMinusSign);
  if (!negative) Consume(cell, "+");
  const std::optional<Number> magnitude = ParseMagnitude(cell, decimal);
  return magnitude && negative ? -*magnitude : magnitude;
}

bool IsNumberCell(std::string_view cell) {
  return IsPlainNumber(cell) || ParseCell(cell, '.') || ParseCell(cell, ',');
}

bool IsValueCell(std::string_view cell) {
  constexpr std::array kMissing = {"-",    "?",    "na",     "n/a",   "#n/a",
                                   "none", "null", "\u2013", "\u2014"};
  if (std::ranges::any_of(kMissing, [&](auto word) { return EqualsIgnoringCase(cell, word); })) {
    return true;
  }
  const bool is_formula_error =
      cell.starts_with("Err:") || cell.starts_with("##") ||
      (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')));
  // A name has a letter before any digit.
  const size_t digit = cell.find_first_of(kDigits);
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const bool begins_as_number =
      digit <= kMinusSign.size() + 1 && std::ranges::none_of(cell.substr(0, digit), is_letter);
  const bool has_wide_digit = cell >= "\uFF10" && cell < "\uFF1A";
  return is_formula_error || begins_as_number || has_wide_digit || IsNumberCell(cell);
}

bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

}  // namespace clrig::internal::golden
