// Golden cases as GoogleTest cases, one test each.
//
//   const auto kTests = clrig::RegisterGoldenTests(
//       "Kernels", "testdata/golden", [] { return std::make_unique<clrig::SystemApi>(); });

#ifndef CLRIG_TOOLS_GOLDEN_GOLDEN_TESTS_H_
#define CLRIG_TOOLS_GOLDEN_GOLDEN_TESTS_H_

#include <exception>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/tools/golden/golden.h"

namespace clrig {
namespace internal::golden {

class FunctionTest : public testing::Test {
 public:
  static void Register(const std::string& suite, const std::string& name, const std::string& file,
                       const std::function<void()>& body) {
    testing::RegisterTest(suite.c_str(), name.c_str(), nullptr, nullptr, file.c_str(), 1,
                          [body] { return new FunctionTest(body); });
  }

 private:
  explicit FunctionTest(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

  std::function<void()> body_;
};

// "blur/wide-edge.golden.toml" below `root` gives "blur/wide_edge".
inline std::string TestName(std::string_view root, std::string_view file) {
  constexpr std::string_view kSuffix = ".golden.toml";
  file.remove_prefix(file == root ? file.rfind('/') + 1 : file.find_first_not_of('/', root.size()));
  if (file.size() > kSuffix.size() && file.ends_with(kSuffix)) file.remove_suffix(kSuffix.size());
  std::string name(file);
  for (char& c : name) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (!is_letter && (c < '0' || c > '9') && c != '/') c = '_';
  }
  return name;
}

}  // namespace internal::golden

// Adds a test to `suite` for each case that FindGoldenCases(path) finds, or one failing test if it
// finds none, and returns their names. Each test calls `make_api` for a table of its own. Call this
// from a static initializer or from main, before RUN_ALL_TESTS.
inline std::vector<std::string> RegisterGoldenTests(
    const std::string& suite, const std::string& path,
    const std::function<std::unique_ptr<Api>()>& make_api, const GoldenOptions& options = {}) {
  using internal::golden::FunctionTest;
  std::vector<std::string> files;
  try {
    files = FindGoldenCases(path);
  } catch (const std::exception& error) {
    FunctionTest::Register(suite, "FindsCases", path,
                           [cause = std::string(error.what())] { FAIL() << cause; });
    return {"FindsCases"};
  }

  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const std::string& file : files) {
    std::string name = internal::golden::TestName(path, file);
    while (!taken.insert(name).second) name += '_';
    FunctionTest::Register(suite, name, file, [=] {
      const std::unique_ptr<Api> api = make_api();
      const GoldenResult result = RunGoldenCase(*api, file, options);
      for (const GoldenProblem& problem : result.problems) {
        ADD_FAILURE_AT(file.c_str(), problem.line) << problem.message;
      }
    });
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace clrig

#endif  // CLRIG_TOOLS_GOLDEN_GOLDEN_TESTS_H_
