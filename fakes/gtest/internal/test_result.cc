#include "fakes/gtest/internal/test_result.h"

#include <atomic>

#include <gtest/gtest.h>

#include "clrig/fakes/base/printable.h"

namespace clrig::internal {
namespace {

constinit std::atomic<bool> has_failed_outside_tests = false;

const testing::TestInfo* CurrentTest() {
  return testing::UnitTest::GetInstance()->current_test_info();
}

}  // namespace

std::vector<std::string> RunningTest() {
  const testing::TestInfo* const test = CurrentTest();
  if (test == nullptr) return {};
  return {std::string(test->test_suite_name()) + '.' + test->name()};
}

void Skip(const std::string& reason) {
  const testing::TestInfo* const test = CurrentTest();
  GTEST_MESSAGE_AT_(test == nullptr ? nullptr : test->file(), test == nullptr ? -1 : test->line(),
                    PrintableLines(reason).c_str(), testing::TestPartResult::kSkip);
}

void Fail(const std::string& message) {
  const testing::TestInfo* const test = CurrentTest();
  FailAt(test == nullptr ? nullptr : test->file(), test == nullptr ? -1 : test->line(),
         WithoutCommands(PrintableLines(message)));
}

void FailAt(const char* file, int line, const std::string& text) {
  ADD_FAILURE_AT(file, line) << text;
  // An intercepted failure does not get there.
  if (testing::UnitTest::GetInstance()->ad_hoc_test_result().Failed())
    has_failed_outside_tests = true;
}

bool HasFailedOutsideTests() { return has_failed_outside_tests; }

void ReportFailures(Simulator& simulator) {
  for (const std::string& failure : simulator.TakeFailures()) Fail(failure);
}

int ProblemsSoFar() {
  const testing::TestInfo* const test = CurrentTest();
  int problems = 0;
  for (int i = 0; test != nullptr && i < test->result()->total_part_count(); ++i) {
    if (!test->result()->GetTestPartResult(i).passed()) ++problems;
  }
  return problems;
}

}  // namespace clrig::internal
