// Expected and actual 2-D data side by side, with their difference.

#ifndef CLRIG_TOOLS_GOLDEN_OUTPUT_PICTURE_H_
#define CLRIG_TOOLS_GOLDEN_OUTPUT_PICTURE_H_

#include <optional>

#include "clrig/tools/golden/data/disagreement.h"
#include "clrig/tools/golden/output/canvas.h"

namespace clrig::internal::golden {

// None unless the data is 2-D, by the case's shape or else by its expected .npy file's.
std::optional<Canvas> DrawComparison(const Disagreement& disagreement);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_OUTPUT_PICTURE_H_
