// Numbers on their way between files and typed memory.

#ifndef CLRIG_TOOLS_GOLDEN_DATA_NUMBER_H_
#define CLRIG_TOOLS_GOLDEN_DATA_NUMBER_H_

#include <cstddef>
#include <limits>
#include <string>

#include "clrig/tools/golden/data/element_type.h"

namespace clrig::internal::golden {

// Holds every value of every scalar type exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

Number LoadNumber(Scalar scalar, const std::byte* source);

// A floating type takes the nearest value. Throws CaseError if `value` overflows the type, or if an
// integer type is given a fraction.
void StoreNumber(Number value, Scalar scalar, std::byte* destination);

// Throws if StoreNumber would.
void CheckFits(Number value, Scalar scalar);

// The shortest text that reads back as this value of `scalar`; for a half, as that float.
std::string FormatNumber(Number value, Scalar scalar);

// The same for a number that has no type yet.
std::string FormatNumber(Number value);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_NUMBER_H_
