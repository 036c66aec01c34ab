#include "clrig/fakes/sim/schedule.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace clrig {
namespace {

using internal::sim::Amendment;

std::optional<Schedule> ParseOrder(std::string_view text) {
  if (text == "eager") return Schedule::Eager();
  if (text == "late") return Schedule::Late();
  uint64_t seed = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return Schedule::Seeded(seed);
}

}  // namespace

std::optional<Schedule> Schedule::Parse(std::string_view text) {
  std::optional<Schedule> schedule = ParseOrder(text.substr(0, text.find(',')));
  for (size_t comma = 0; schedule && (comma = text.find(',')) != std::string_view::npos;) {
    text.remove_prefix(comma + 1);
    std::optional<Amendment> amendment = Amendment::Parse(text.substr(0, text.find(',')));
    if (!amendment) return std::nullopt;
    schedule->amendments_.push_back(*std::move(amendment));
  }
  return schedule;
}

std::string Schedule::ToString() const {
  std::string text = kind_ == Kind::kEager ? "eager" : "late";
  if (kind_ == Kind::kSeeded) text = std::to_string(seed_);
  for (const Amendment& amendment : amendments_) text += "," + amendment.ToString();
  return text;
}

Schedule Amended(Schedule schedule, Amendment amendment) {
  if (!amendment.numbers.empty()) schedule.amendments_.push_back(std::move(amendment));
  return schedule;
}

bool Says(const Schedule& schedule, Amendment::Kind kind, uint64_t number) {
  return std::ranges::any_of(schedule.amendments_, [&](const Amendment& amendment) {
    return amendment.kind == kind && amendment.numbers.Contains(number);
  });
}

}  // namespace clrig
