// Runs golden cases, as docs/golden.md describes them, on any table.
//
//   clrig::SystemApi api;
//   for (const std::string& path : clrig::FindGoldenCases("testdata/golden")) {
//     for (const clrig::GoldenProblem& problem : clrig::RunGoldenCase(api, path).problems) {
//       std::cerr << path << ':' << problem.line << ": " << problem.message << '\n';
//     }
//   }

#ifndef CLRIG_TOOLS_GOLDEN_GOLDEN_H_
#define CLRIG_TOOLS_GOLDEN_GOLDEN_H_

#include <string>
#include <vector>

#include "clrig/runtime/api.h"
#include "clrig/runtime/platform.h"
#include "clrig/tools/golden/result.h"  // IWYU pragma: export

namespace clrig {

struct GoldenOptions {
  // A case runs on the first device that this finds.
  DeviceConfig device{};
};

// A file stands for itself, and a folder for each *.golden.toml and piglit test below it, in sorted
// order. Never empty: it throws a std::runtime_error that names the path and the cause instead.
std::vector<std::string> FindGoldenCases(const std::string& path);

// Runs the file's cases in a context of their own, and gives the worst outcome. Whatever that is,
// its commands have ended and its objects are released on return. Several threads may run cases at
// once. It adds no checker: to have findings, pass a table that has one.
[[nodiscard]] GoldenResult RunGoldenCase(Api& api, const std::string& path,
                                         const GoldenOptions& options = {});

}  // namespace clrig

#endif  // CLRIG_TOOLS_GOLDEN_GOLDEN_H_
