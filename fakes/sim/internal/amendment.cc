#include "clrig/fakes/sim/internal/amendment.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <utility>

namespace clrig::internal::sim {
namespace {

// In the order of Amendment::Kind.
constexpr std::array<std::string_view, 12> kWords = {
    "eager",         "early-writes",   "late-reads",     "zero-copy", "discrete", "rising-items",
    "falling-items", "shuffled-items", "sub-group-size", "poison",    "margin",   "outside"};

template <class Number>
std::optional<Number> ReadNumber(std::string_view text, int base = 10) {
  Number number = 0;
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number, base);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

// Cuts `text` at the first `mark`, and returns what followed it.
std::optional<std::string_view> CutAt(std::string_view& text, char mark) {
  const size_t at = text.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

}  // namespace

std::optional<Numbers> Numbers::Parse(std::string_view text) {
  std::vector<Range> ranges;
  for (std::optional<std::string_view> rest = text; rest;) {
    std::string_view start = *rest;
    rest = CutAt(start, '+');
    const std::string_view end = CutAt(start, '-').value_or(start);
    const std::optional<uint64_t> first = ReadNumber<uint64_t>(start);
    const std::optional<uint64_t> last = end.empty() ? kLast : ReadNumber<uint64_t>(end);
    if (!first || !last || *first == 0 || *last < *first) return std::nullopt;
    ranges.push_back({*first, *last});
  }
  return Of(std::move(ranges));
}

std::string Numbers::ToString() const {
  std::string text;
  for (const auto [first, last] : ranges_) {
    text += (text.empty() ? "" : "+") + std::to_string(first);
    if (last > first) text += last == kLast ? "-" : "-" + std::to_string(last);
  }
  return text;
}

bool Numbers::Contains(uint64_t number) const {
  const auto range = std::ranges::lower_bound(ranges_, number, {}, &Range::last);
  return range != ranges_.end() && range->first <= number;
}

void Numbers::Append(uint64_t first, uint64_t last) {
  if (empty() || first - 1 > ranges_.back().last) {
    ranges_.push_back({first, last});
  } else {
    ranges_.back().last = std::max(ranges_.back().last, last);
  }
}

Numbers Numbers::Of(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::first);
  Numbers numbers;
  for (const auto [first, last] : ranges) numbers.Append(first, last);
  return numbers;
}

Numbers Numbers::Complement() const {
  Numbers gaps;
  uint64_t passed = 0;
  for (const auto [first, last] : ranges_) {
    if (first - 1 > passed) gaps.Append(passed + 1, first - 1);
    passed = last;
  }
  if (passed < kLast) gaps.Append(passed + 1, kLast);
  return gaps;
}

Numbers operator|(const Numbers& a, const Numbers& b) {
  std::vector<Numbers::Range> ranges = a.ranges_;
  ranges.insert(ranges.end(), b.ranges_.begin(), b.ranges_.end());
  return Numbers::Of(std::move(ranges));
}

std::optional<Amendment> Amendment::Parse(std::string_view text) {
  const std::optional<std::string_view> ranges = CutAt(text, ':');
  std::optional<std::string_view> value = CutAt(text, '=');
  const auto word = static_cast<size_t>(std::ranges::find(kWords, text) - kWords.begin());
  std::optional<Numbers> numbers = ranges ? Numbers::Parse(*ranges) : Numbers::All();
  if (word == kWords.size() || !numbers) return std::nullopt;
  Amendment amendment{static_cast<Kind>(word), *std::move(numbers)};
  if (amendment.kind == Kind::kShuffledItems) {
    const std::optional<uint64_t> seed = ReadNumber<uint64_t>(value.value_or(""));
    amendment.value = seed.value_or(0);
    return seed ? std::optional(amendment) : std::nullopt;
  }
  if (amendment.kind == Kind::kSubGroupSize) {
    constexpr uint64_t kLargest = 128;
    amendment.value = ReadNumber<uint64_t>(value.value_or("")).value_or(0);
    const bool is_size = std::has_single_bit(amendment.value) && amendment.value <= kLargest;
    return is_size && !ranges ? std::optional(amendment) : std::nullopt;
  }
  if (!value) return amendment;
  if (value->starts_with("0x")) value->remove_prefix(2);
  amendment.poison = ReadNumber<uint32_t>(*value, 16);
  if (amendment.kind < Kind::kPoison || !amendment.poison) return std::nullopt;
  return amendment;
}

std::string Amendment::ToString() const {
  std::string text(kWords.at(static_cast<size_t>(kind)));
  if (kind == Kind::kShuffledItems || kind == Kind::kSubGroupSize)
    text += "=" + std::to_string(value);
  if (poison) {
    std::array<char, 8> digits{};
    text.append("=").append(digits.begin(),
                            std::to_chars(digits.begin(), digits.end(), *poison, 16).ptr);
  }
  return numbers == Numbers::All() ? text : text + ":" + numbers.ToString();
}

const char* ScheduleSyntax(std::string_view text) {
  if (text.find(',') == std::string_view::npos) return "eager, late or a seed";
  return "eager, late or a seed, then after commas eager, early-writes, late-reads, zero-copy, "
         "discrete, rising-items, falling-items, shuffled-items=SEED, poison=HEX, margin=HEX or "
         "outside=HEX, each with any numbers such as :2+5-7, or sub-group-size=N with a power of "
         "two up to 128";
}

}  // namespace clrig::internal::sim
