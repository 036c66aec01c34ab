#include "clrig/tools/golden/data/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "clrig/tools/golden/data/quick_match.h"

namespace clrig::internal::golden {
namespace {

// Blocks with equal bytes need no look at their values.
constexpr size_t kBlockBytes = 4096;
constexpr size_t kPrefetchBytes = 2048;

// A half compares as the float of its value, except that its ULPs are its own.
Distance DistanceBetween(Half expected, Half actual) {
  Distance distance = internal::DistanceBetween<float>(expected, actual);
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

using clrig::NumbersMatch;
using internal::DistanceBetween;

// Makes distances comparable between components that have different bounds.
long double Severity(const Distance& distance, const Tolerance& tolerance) {
  const Distance bounds = {
      .abs = tolerance.abs, .rel = tolerance.rel, .ulps = static_cast<long double>(tolerance.ulps)};
  const long double bound = RankingDistance(bounds, tolerance);
  return RankingDistance(distance, tolerance) / (bound == 0 || std::isinf(bound) ? 1 : bound);
}

template <typename T>
class Comparison {
 public:
  Comparison(const Array& expected, const Array& actual, std::span<const Tolerance> tolerances)
      : expected_(expected.bytes()), actual_(actual.bytes()), padded_(expected.type().width == 3) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      tolerances_[lane] = tolerances[lane % expected.type().slots() % tolerances.size()];
    }
  }

  Mismatch Run() {
    const QuickMatch<T> quick(tolerances_, padded_);
    for (size_t block = 0; block < expected_.size(); block += kBlockBytes) {
      const size_t end = std::min(block + kBlockBytes, expected_.size());
      if (std::memcmp(&expected_[block], &actual_[block], end - block) == 0) continue;
      for (size_t group = block; group < end; group += kGroupBytes) {
        Prefetch(std::min(group + kPrefetchBytes, expected_.size() - 1));
        const size_t group_end = std::min(group + kGroupBytes, end);
        if (group_end - group == kGroupBytes &&
            quick.AllMatch(&expected_[group], &actual_[group])) {
          continue;
        }
        for (size_t slot = group / sizeof(T); slot < group_end / sizeof(T); ++slot) Judge(slot);
      }
    }
    return mismatch_;
  }

 private:
  static constexpr size_t kGroupBytes = kLanes * sizeof(T);

  // A processor's own prefetching stops at the end of each page.
  void Prefetch(size_t offset) const {
    __builtin_prefetch(&expected_[offset]);
    __builtin_prefetch(&actual_[offset]);
  }

  void Judge(size_t slot) {
    if (padded_ && slot % 4 == 3) return;
    T wanted;
    T got;
    std::memcpy(&wanted, &expected_[slot * sizeof(T)], sizeof(T));
    std::memcpy(&got, &actual_[slot * sizeof(T)], sizeof(T));
    const Tolerance& tolerance = tolerances_[slot % kLanes];
    if (NumbersMatch(wanted, got, tolerance)) return;

    const Distance distance = DistanceBetween(wanted, got);
    const long double severity = Severity(distance, tolerance);
    if (mismatch_.count++ > 0 && severity <= worst_severity_) return;
    worst_severity_ = severity;
    mismatch_.worst = {.index = padded_ ? slot - (slot / 4) : slot,
                       .expected = static_cast<Number>(wanted),
                       .actual = static_cast<Number>(got),
                       .distance = distance};
    if (mismatch_.count == 1) mismatch_.first = mismatch_.worst;
  }

  std::span<const std::byte> expected_;
  std::span<const std::byte> actual_;
  bool padded_;
  LaneTolerances tolerances_;
  Mismatch mismatch_;
  long double worst_severity_ = 0;
};

}  // namespace

std::optional<Mismatch> Compare(const Array& expected, const Array& actual,
                                const Tolerance& tolerance) {
  return Compare(expected, actual, std::span(&tolerance, 1));
}

std::optional<Mismatch> Compare(const Array& expected, const Array& actual,
                                std::span<const Tolerance> tolerances) {
  const Mismatch mismatch = Visit(expected.type().scalar, [&]<typename T>(T /*zero*/) {
    return Comparison<T>(expected, actual, tolerances).Run();
  });
  if (mismatch.count == 0) return std::nullopt;
  return mismatch;
}

}  // namespace clrig::internal::golden
