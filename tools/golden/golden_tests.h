// Golden cases as GoogleTest cases, one test each.
//
//   const auto kTests = clrig::RegisterGoldenTests(
//       "Kernels", "testdata/golden", [] { return std::make_unique<clrig::SystemApi>(); });

#ifndef CLRIG_TOOLS_GOLDEN_GOLDEN_TESTS_H_
#define CLRIG_TOOLS_GOLDEN_GOLDEN_TESTS_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>  // IWYU pragma: export

#include "clrig/fakes/gtest/check_options.h"
#include "clrig/tools/golden/golden.h"

namespace clrig {

// Adds a test to `suite` for each case that FindGoldenCases(path) finds, or one failing test if it
// finds none, and returns their names. Each test calls `make_api` for a table of its own, and puts
// the checker over it. A simulator gets the devices of --clrig_device. If all of them are skipped,
// the last fails. Call this from a static initializer or from main, before RUN_ALL_TESTS.
std::vector<std::string> RegisterGoldenTests(const std::string& suite, const std::string& path,
                                             const std::function<std::unique_ptr<Api>()>& make_api,
                                             const GoldenOptions& options = {},
                                             CheckOptions checks = {});

}  // namespace clrig

#endif  // CLRIG_TOOLS_GOLDEN_GOLDEN_TESTS_H_
