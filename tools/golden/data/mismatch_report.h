#ifndef CLRIG_TOOLS_GOLDEN_DATA_MISMATCH_REPORT_H_
#define CLRIG_TOOLS_GOLDEN_DATA_MISMATCH_REPORT_H_

#include <string>
#include <string_view>

#include "clrig/tools/golden/data/compare.h"

namespace clrig::internal::golden {

// Three lines, the last without a line feed:
//   buffer "y": 2 of 4 values differ by more than 2 ULPs
//     first: y[1] expected 4, actual 5, distance 1 (2097152 ULPs)
//     worst: y[3] expected 8, actual 16, distance 8 (8388608 ULPs)
std::string DescribeMismatch(std::string_view buffer, const Array& expected,
                             const Tolerance& tolerance, const Mismatch& mismatch);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_MISMATCH_REPORT_H_
