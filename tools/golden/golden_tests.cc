#include "clrig/tools/golden/golden_tests.h"

#include <exception>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "clrig/fakes/device/device_control.h"
#include "clrig/fakes/device/find_below.h"
#include "clrig/fakes/gtest/chosen_device.h"
#include "clrig/fakes/gtest/judge.h"
#include "clrig/tools/golden/checked_case.h"
#include "clrig/tools/golden/printable_problem.h"

namespace clrig {
namespace {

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

// Counts anew when GoogleTest repeats the tests, as on the next device.
struct Skips {
  // Returns whether all cases are skipped now.
  bool Note(const std::string& name, bool is_skipped) {
    if (!seen.insert(name).second) *this = {.cases = cases, .seen = {name}};
    skipped += is_skipped ? 1 : 0;
    return skipped == cases;
  }

  size_t cases = 0;
  std::set<std::string> seen{};
  size_t skipped = 0;
};

// "blur/wide-edge.golden.toml" below `root` gives "blur/wide_edge".
std::string TestName(std::string_view root, const internal::golden::CaseId& id) {
  std::string_view file = id.path;
  constexpr std::string_view kSuffix = ".golden.toml";
  file.remove_prefix(file == root ? file.rfind('/') + 1 : file.find_first_not_of('/', root.size()));
  if (file.size() > kSuffix.size() && file.ends_with(kSuffix)) file.remove_suffix(kSuffix.size());
  std::string name = std::string(file) + (id.name.empty() ? "" : '/' + id.name);
  for (char& c : name) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (!is_letter && (c < '0' || c > '9') && c != '/') c = '_';
  }
  return name;
}

// Returns why the case was skipped, if it was.
std::optional<std::string> RunAsTest(Api& api, const internal::golden::CaseId& id,
                                     const GoldenOptions& options, CheckOptions checks) {
  using internal::golden::PrintableProblem;
  const internal::Judge judge(checks);
  internal::FollowDeviceFlags(api);
  const internal::golden::Watchers watchers{
      .checker = judge.enabled(),
      .suppresses = [&judge](const Finding& finding) { return judge.Suppresses(finding); }};
  auto [result, findings, no_trace, unused] =
      internal::golden::CheckedRunner(api, options, watchers).Run(id);
  std::erase_if(findings, [&judge](const Finding& finding) { return !judge.Admits(finding); });
  judge.Report(findings);
  // A build that the engine could not try would pass for one that the case expects to fail.
  if (auto* const device = internal::FindBelow<internal::DeviceControl>(api)) {
    for (const std::string& failure : device->TakeFailures())
      ADD_FAILURE_AT(id.path.c_str(), 1) << PrintableProblem(failure);
  }
  if (result.outcome == GoldenOutcome::kSkipped)
    return PrintableProblem(result.problems.front().message);
  for (const GoldenProblem& problem : result.problems) {
    ADD_FAILURE_AT(id.path.c_str(), problem.line) << PrintableProblem(problem.message);
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> RegisterGoldenTests(const std::string& suite, const std::string& path,
                                             const std::function<std::unique_ptr<Api>()>& make_api,
                                             const GoldenOptions& options, CheckOptions checks) {
  std::vector<std::string> files;
  try {
    files = FindGoldenCases(path);
  } catch (const std::exception& error) {
    FunctionTest::Register(suite, "FindsCases", path, [cause = std::string(error.what())] {
      FAIL() << internal::golden::PrintableProblem(cause);
    });
    return {"FindsCases"};
  }

  std::vector<std::string> names;
  std::set<std::string> taken;
  const auto skips = std::make_shared<Skips>();
  for (const std::string& file : files) {
    for (const internal::golden::CaseId& id : internal::golden::ListCases(file)) {
      std::string name = TestName(path, id);
      while (!taken.insert(name).second) name += '_';
      FunctionTest::Register(suite, name, file, [=] {
        const std::optional<std::string> reason = RunAsTest(*make_api(), id, options, checks);
        const bool are_all_skipped = skips->Note(name, reason.has_value());
        if (!reason) return;
        if (are_all_skipped)
          FAIL() << "every case was skipped, so nothing was checked: " << *reason;
        GTEST_SKIP() << *reason;
      });
      names.push_back(std::move(name));
    }
  }
  skips->cases = names.size();
  return names;
}

}  // namespace clrig
