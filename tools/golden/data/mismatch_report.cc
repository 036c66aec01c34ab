#include "clrig/tools/golden/data/mismatch_report.h"

#include <cmath>

#include <fmt/core.h>

namespace clrig::internal::golden {
namespace {

std::string Ulps(Number count) { return FormatNumber(count) + (count == 1 ? " ULP" : " ULPs"); }

std::string DescribeDistance(const Distance& distance, Scalar scalar, const Tolerance& tolerance) {
  if (std::isinf(distance.abs)) return "inf";
  if (distance.abs == 0) return "0 (the signs differ)";
  const std::string relative =
      tolerance.rel == 0 ? "" : fmt::format("{:.3g} relative", static_cast<double>(distance.rel));
  if (!IsFloating(scalar)) {
    return FormatNumber(distance.abs) + (relative.empty() ? "" : " (" + relative + ")");
  }
  return fmt::format("{:.6g} ({}{})", distance.abs, relative.empty() ? "" : relative + ", ",
                     Ulps(distance.ulps));
}

std::string DescribeDifference(std::string_view buffer, ElementType type,
                               const Tolerance& tolerance, const Difference& difference) {
  const std::string component =
      type.width == 1 ? "" : fmt::format(".s{:x}", difference.index % type.width);
  return fmt::format("{}[{}]{} expected {}, actual {}, distance {}", buffer,
                     difference.index / type.width, component,
                     FormatNumber(difference.expected, type.scalar),
                     FormatNumber(difference.actual, type.scalar),
                     DescribeDistance(difference.distance, type.scalar, tolerance));
}

}  // namespace

std::string DescribeMismatch(std::string_view buffer, const Array& expected,
                             const Tolerance& tolerance, const Mismatch& mismatch) {
  const std::string bounds = DescribeBounds(tolerance);
  return fmt::format("buffer \"{}\": {} of {} values {}{}\n  first: {}\n  worst: {}", buffer,
                     mismatch.count, expected.value_count(),
                     mismatch.count == 1 ? "differs" : "differ",
                     bounds.empty() ? "" : " by more than " + bounds,
                     DescribeDifference(buffer, expected.type(), tolerance, mismatch.first),
                     DescribeDifference(buffer, expected.type(), tolerance, mismatch.worst));
}

}  // namespace clrig::internal::golden
