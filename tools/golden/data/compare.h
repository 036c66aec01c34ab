#ifndef CLRIG_TOOLS_GOLDEN_DATA_COMPARE_H_
#define CLRIG_TOOLS_GOLDEN_DATA_COMPARE_H_

#include <cstddef>
#include <optional>
#include <span>

#include "clrig/fakes/compare/tolerance.h"
#include "clrig/tools/golden/data/array.h"

namespace clrig::internal::golden {

struct Difference {
  size_t index = 0;  // Of the value, not the element.
  Number expected = 0;
  Number actual = 0;
  Distance distance;
};

struct Mismatch {
  size_t count = 0;
  Difference first;
  Difference worst;  // By RankingDistance, as a multiple of its component's bound.
};

// The arrays must have the same type and count. Padding is not compared.
std::optional<Mismatch> Compare(const Array& expected, const Array& actual,
                                const Tolerance& tolerance);

// The same with one tolerance for all components of a vector, or one for each.
std::optional<Mismatch> Compare(const Array& expected, const Array& actual,
                                std::span<const Tolerance> tolerances);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_COMPARE_H_
