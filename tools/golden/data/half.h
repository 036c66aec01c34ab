// OpenCL C's `half`, for which C++20 has no type.

#ifndef CLRIG_TOOLS_GOLDEN_DATA_HALF_H_
#define CLRIG_TOOLS_GOLDEN_DATA_HALF_H_

#include <limits>

#include "clrig/runtime/opencl.h"

namespace clrig::internal::golden {

struct Half {
  Half() = default;

  // Rounds to the nearest, and a tie to the even one.
  explicit Half(long double value);

  operator float() const;  // NOLINT(google-explicit-constructor)

  // Neighbouring values differ by 1 in this, and the two zeros are one value.
  int StepsFromZero() const;

  cl_half bits;
};

}  // namespace clrig::internal::golden

// NOLINTBEGIN(readability-identifier-naming)
template <>
struct std::numeric_limits<clrig::internal::golden::Half> {
  static constexpr bool is_integer = false;
  static constexpr bool is_iec559 = true;
  static auto max() { return clrig::internal::golden::Half(65504); }
  static auto lowest() { return clrig::internal::golden::Half(-65504); }
};
// NOLINTEND(readability-identifier-naming)

#endif  // CLRIG_TOOLS_GOLDEN_DATA_HALF_H_
