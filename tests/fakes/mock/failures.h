#ifndef CLRIG_TESTS_FAKES_MOCK_FAILURES_H_
#define CLRIG_TESTS_FAKES_MOCK_FAILURES_H_

#include <functional>
#include <string>

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

namespace clrig {

// Runs `body`, and returns the messages of the failures that it would have given the test.
inline std::string FailuresOf(const std::function<void()>& body) {
  testing::TestPartResultArray results;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(
        testing::ScopedFakeTestPartResultReporter::INTERCEPT_ALL_THREADS, &results);
    body();
  }
  std::string messages;
  for (int i = 0; i < results.size(); ++i) messages += results.GetTestPartResult(i).message();
  return messages;
}

}  // namespace clrig

#endif  // CLRIG_TESTS_FAKES_MOCK_FAILURES_H_
