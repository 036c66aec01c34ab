#include "clrig/fakes/explore/rounding.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>
#include <string>
#include <string_view>

namespace clrig::internal::explore {
namespace {

constexpr double kTolerance = 1e-3;

struct Number {
  std::string_view text;
  double value = 0;

  bool IsFraction() const { return text.find_first_of(".eE") != std::string_view::npos; }
};

// Takes the next number from `text`, and all before it. At the end, its text is empty.
Number TakeNumber(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  Number number;
  const char* const begin = std::to_address(text.begin());
  number.text = {begin, std::from_chars(begin, begin + text.size(), number.value).ptr};
  text.remove_prefix(number.text.size());
  return number;
}

std::string TextRoundedLike(std::string_view reference, std::string_view other) {
  std::string rounded;
  while (!other.empty()) {
    const std::string_view before = other;
    const Number theirs = TakeNumber(reference);
    const Number ours = TakeNumber(other);
    const bool is_near = (theirs.IsFraction() || ours.IsFraction()) &&
                         std::abs(theirs.value - ours.value) <= kTolerance * theirs.value;
    rounded += before.substr(0, before.size() - other.size() - ours.text.size());
    rounded += is_near ? theirs.text : ours.text;
  }
  return rounded;
}

}  // namespace

Outcome RoundedLike(const Outcome& reference, Outcome other) {
  for (auto& [name, text] : other.outputs) {
    const auto theirs = reference.outputs.find(name);
    if (theirs != reference.outputs.end()) text = TextRoundedLike(theirs->second, text);
  }
  return other;
}

}  // namespace clrig::internal::explore
