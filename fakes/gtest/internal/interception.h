// Hearing what a test tells GoogleTest, with or without passing it on.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_INTERCEPTION_H_
#define CLRIG_FAKES_GTEST_INTERNAL_INTERCEPTION_H_

#include <atomic>
#include <optional>

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

namespace clrig::internal {

// What GoogleTest has been told, by any thread.
struct Results {
  void Note(const testing::TestPartResult& result) {
    if (result.skipped()) skipped = true;
    if (result.failed() && !failed.exchange(true)) first_failure = result;
  }

  std::atomic<bool> failed = false;
  std::atomic<bool> skipped = false;
  std::optional<testing::TestPartResult> first_failure;  // to be read once the test has ended
};

// Keeps the results of all threads from GoogleTest while it lives.
class Interception {
 public:
  explicit Interception(Results& results)
      : others_(Reporter::INTERCEPT_ALL_THREADS, results),
        own_(Reporter::INTERCEPT_ONLY_CURRENT_THREAD, results) {
    ++count_;
  }
  Interception(const Interception&) = delete;
  Interception& operator=(const Interception&) = delete;
  ~Interception() { --count_; }

  static bool IsActive() { return count_ > 0; }

 private:
  class Reporter final : public testing::ScopedFakeTestPartResultReporter {
   public:
    Reporter(InterceptMode mode, Results& results)
        : ScopedFakeTestPartResultReporter(mode, nullptr), results_(results) {}

    void ReportTestPartResult(const testing::TestPartResult& result) override {
      results_.Note(result);
    }

   private:
    Results& results_;
  };

  static inline std::atomic<int> count_ = 0;

  Reporter others_;
  Reporter own_;
};

// Passes this thread's results on. Under EXPECT_NONFATAL_FAILURE they never reach the test's own.
class Witness final : public testing::internal::HasNewFatalFailureHelper {
 public:
  explicit Witness(Results& results) : results_(results) {}

  void ReportTestPartResult(const testing::TestPartResult& result) override {
    results_.Note(result);
    HasNewFatalFailureHelper::ReportTestPartResult(result);
  }

 private:
  Results& results_;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_INTERCEPTION_H_
