#ifndef CLRIG_TOOLS_GOLDEN_PIGLIT_BUILD_OPTIONS_H_
#define CLRIG_TOOLS_GOLDEN_PIGLIT_BUILD_OPTIONS_H_

#include <string>

#include "clrig/tools/golden/piglit/test_file.h"

namespace clrig::internal::golden::piglit {

// The options of the file at `path` for any device: its own, and what its includes and its NULL
// buffers need.
std::string PortableOptions(const TestFile& file, const std::string& path);

// Adds -cl-std, unless the options have one. `version` is that of OpenCL C, times ten.
std::string WithLanguageVersion(const std::string& options, int version);

}  // namespace clrig::internal::golden::piglit

#endif  // CLRIG_TOOLS_GOLDEN_PIGLIT_BUILD_OPTIONS_H_
