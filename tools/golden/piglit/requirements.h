// Whether a device can run a test.

#ifndef CLRIG_TOOLS_GOLDEN_PIGLIT_REQUIREMENTS_H_
#define CLRIG_TOOLS_GOLDEN_PIGLIT_REQUIREMENTS_H_

#include <optional>

#include "clrig/runtime/device.h"
#include "clrig/tools/golden/piglit/test_file.h"
#include "clrig/tools/golden/result.h"

namespace clrig::internal::golden::piglit {

// The version of OpenCL C to build for, times ten: the device's, or the file's maximum.
int LanguageVersion(const Requirements& requirements, const Device& device);

// Throws CaseError for a malformed regular expression.
std::optional<GoldenProblem> ReasonToSkip(const Requirements& requirements, const Device& device);

// A work-group that is too large for the device.
std::optional<GoldenProblem> ReasonToSkip(const Test& test, const Device& device);

}  // namespace clrig::internal::golden::piglit

#endif  // CLRIG_TOOLS_GOLDEN_PIGLIT_REQUIREMENTS_H_
