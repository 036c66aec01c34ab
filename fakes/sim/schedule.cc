#include "clrig/fakes/sim/schedule.h"

#include <charconv>

namespace clrig {

std::optional<Schedule> Schedule::Parse(std::string_view text) {
  if (text == "eager") return Eager();
  if (text == "late") return Late();
  uint64_t seed = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return Seeded(seed);
}

std::string Schedule::ToString() const {
  if (kind_ == Kind::kSeeded) return std::to_string(seed_);
  return kind_ == Kind::kEager ? "eager" : "late";
}

}  // namespace clrig
