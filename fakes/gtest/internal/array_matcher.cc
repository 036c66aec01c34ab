#include "clrig/fakes/gtest/internal/array_matcher.h"

#include <array>
#include <cstdint>
#include <cstring>
#include <iomanip>
#include <sstream>

#include "clrig/fakes/sim/simulator.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal {

void ArrayMismatch::Add(const Value& value, const Tolerance& tolerance) {
  if (count++ == 0) first = worst = value;
  if (RankingDistance(value.distance, tolerance) > RankingDistance(worst.distance, tolerance))
    worst = value;
}

void ArrayMismatch::Explain(size_t size, int digits, bool is_floating, std::ostream& out) const {
  std::ostringstream text;
  text << "where " << count << " of " << Count(size, "value")
       << (count == 1 ? " differs" : " differ");
  for (const auto& [label, value] : {std::pair("first", first), std::pair("worst", worst)}) {
    text << std::setprecision(digits) << "\n  " << label << ": [" << value.index << "] expected "
         << value.expected << ", actual " << value.actual << ", distance " << value.distance.abs;
    if (is_floating && std::isfinite(value.distance.ulps))
      text << " (" << Count(static_cast<size_t>(value.distance.ulps), "ULP") << ")";
  }
  if (poisoned > 0) {
    text << "\n  poison in " << Count(poisoned, "value")
         << ": memory was read before it was written; is an event or a transfer missing?";
  }
  out << text.str();
}

bool IsPoison(std::span<const std::byte> value) {
  static const uint32_t poison = SimulatorOptions().poison;
  const std::array pattern = {poison, poison};
  return (value.size() == sizeof(poison) || value.size() == sizeof(pattern)) &&
         std::memcmp(value.data(), pattern.data(), value.size()) == 0;
}

void DescribeArray(size_t size, const Tolerance& tolerance, bool negated, std::ostream& out) {
  const std::string bounds = DescribeBounds(tolerance);
  out << (negated ? "is not " : "is ") << (bounds.empty() ? "equal to" : "within " + bounds + " of")
      << " the " << Count(size, "expected value");
}

}  // namespace clrig::internal
