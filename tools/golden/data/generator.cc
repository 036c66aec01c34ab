#include "clrig/tools/golden/data/generator.h"

#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"

namespace clrig::internal::golden {
namespace {

// Output `index` of SplitMix64, counted from 0.
uint64_t RandomBits(uint64_t seed, uint64_t index) {
  uint64_t z = seed + ((index + 1) * 0x9E3779B97F4A7C15U);
  z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31U);
}

void CheckBounds(Number min, Number max, Scalar scalar) {
  CheckFits(min, scalar);
  CheckFits(max, scalar);
  if (min > max) {
    throw CaseError(fmt::format("min, {}, is above max, {}", FormatNumber(min), FormatNumber(max)));
  }
}

void FillFloating(const RandomSpec& spec, Array& array) {
  const auto min = static_cast<double>(spec.min.value_or(0));
  const auto max = static_cast<double>(spec.max.value_or(1));
  CheckBounds(min, max, array.type().scalar);
  const double span = max - min;
  if (!std::isfinite(span)) throw CaseError("max - min must be finite");
  for (size_t i = 0; i < array.value_count(); ++i) {
    const double fraction = static_cast<double>(RandomBits(spec.seed, i) >> 11U) * 0x1p-53;
    array.Set(i, min + (fraction * span));
  }
}

template <typename T>
void FillIntegers(const RandomSpec& spec, Array& array) {
  const Number min = spec.min.value_or(std::numeric_limits<T>::lowest());
  const Number max = spec.max.value_or(std::numeric_limits<T>::max());
  CheckBounds(min, max, array.type().scalar);
  const uint64_t choices = static_cast<uint64_t>(max - min) + 1;  // 2^64 wraps to 0.
  for (size_t i = 0; i < array.value_count(); ++i) {
    const uint64_t bits = RandomBits(spec.seed, i);
    array.Set(i, min + static_cast<Number>(choices == 0 ? bits : bits % choices));
  }
}

}  // namespace

void FillRandom(const RandomSpec& spec, Array& array) {
  Visit(array.type().scalar, [&]<typename T>(T /*zero*/) {
    if constexpr (std::numeric_limits<T>::is_integer) {
      FillIntegers<T>(spec, array);
    } else {
      FillFloating(spec, array);
    }
  });
}

}  // namespace clrig::internal::golden
