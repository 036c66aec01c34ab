#ifndef CLRIG_TOOLS_GOLDEN_DATA_GENERATOR_H_
#define CLRIG_TOOLS_GOLDEN_DATA_GENERATOR_H_

#include <cstdint>
#include <optional>

#include "clrig/tools/golden/data/array.h"

namespace clrig::internal::golden {

struct RandomSpec {
  uint64_t seed = 0;
  // By default 0 and 1 for a floating type, and the whole range of an integer type.
  std::optional<Number> min;
  std::optional<Number> max;
};

// Fills `array` as docs/golden.md specifies. Users' expected values depend on this sequence, so it
// must never change. Throws CaseError if the bounds do not suit the array's type.
void FillRandom(const RandomSpec& spec, Array& array);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_GENERATOR_H_
