#include "clrig/tools/golden/internal/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace clrig::internal::golden {
namespace {

// Blocks with equal bytes need no look at their values.
constexpr size_t kBlockBytes = 4096;

// A half compares as the float of its value, except that its ULPs are its own.
Distance DistanceBetween(Half expected, Half actual) {
  Distance distance = clrig::DistanceBetween<float>(expected, actual);
  if (std::isfinite(distance.ulps)) {
    distance.ulps = UlpDistance(expected.StepsFromZero(), actual.StepsFromZero());
  }
  return distance;
}

bool NumbersMatch(Half expected, Half actual, Tolerance tolerance) {
  const uint64_t ulps = std::exchange(tolerance.ulps, 0);
  if (clrig::NumbersMatch<float>(expected, actual, tolerance)) return true;
  const Distance distance = DistanceBetween(expected, actual);
  return distance.ulps != 0 && distance.ulps <= ulps;
}

using clrig::DistanceBetween;
using clrig::NumbersMatch;

void Record(const Difference& difference, const Tolerance& tolerance, Mismatch& mismatch) {
  if (mismatch.count++ == 0) {
    mismatch.first = mismatch.worst = difference;
  } else if (RankingDistance(difference.distance, tolerance) >
             RankingDistance(mismatch.worst.distance, tolerance)) {
    mismatch.worst = difference;
  }
}

template <typename T>
Mismatch CompareAs(std::span<const std::byte> expected, std::span<const std::byte> actual,
                   bool padded, const Tolerance& tolerance) {
  Mismatch mismatch;
  for (size_t block = 0; block < expected.size(); block += kBlockBytes) {
    const size_t end = std::min(block + kBlockBytes, expected.size());
    if (std::memcmp(&expected[block], &actual[block], end - block) == 0) continue;
    for (size_t slot = block / sizeof(T); slot < end / sizeof(T); ++slot) {
      if (padded && slot % 4 == 3) continue;
      T wanted;
      T got;
      std::memcpy(&wanted, &expected[slot * sizeof(T)], sizeof(T));
      std::memcpy(&got, &actual[slot * sizeof(T)], sizeof(T));
      if (NumbersMatch(wanted, got, tolerance)) continue;
      Record({.index = padded ? slot - (slot / 4) : slot,
              .expected = static_cast<Number>(wanted),
              .actual = static_cast<Number>(got),
              .distance = DistanceBetween(wanted, got)},
             tolerance, mismatch);
    }
  }
  return mismatch;
}

}  // namespace

std::optional<Mismatch> Compare(const Array& expected, const Array& actual,
                                const Tolerance& tolerance) {
  const Mismatch mismatch = Visit(expected.type().scalar, [&]<typename T>(T /*zero*/) {
    return CompareAs<T>(expected.bytes(), actual.bytes(), expected.type().width == 3, tolerance);
  });
  if (mismatch.count == 0) return std::nullopt;
  return mismatch;
}

}  // namespace clrig::internal::golden
