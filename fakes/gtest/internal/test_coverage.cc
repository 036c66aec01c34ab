#include "fakes/gtest/internal/test_coverage.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <tuple>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/coverage/coverage_file.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/gtest/internal/settings.h"

namespace clrig::internal {
namespace {

// Leads the programs that this one starts to its record: that path, a space, and the user's file.
constexpr const char* kRecordVariable = "CLRIG_COVERAGE_RECORD";
constexpr const char* kRecordName = "clrig-coverage";

// Empty unless a process that is still there has left one for this file.
std::string InheritedRecord(const coverage::CoverageFile& file) {
  const char* const variable = std::getenv(kRecordVariable);
  const std::string text = variable == nullptr ? "" : variable;
  const std::string path = text.substr(0, text.find(' '));
  std::error_code error;
  const std::string target = std::filesystem::read_symlink(path, error);
  return text == path + ' ' + file.path() &&
                 target.starts_with(std::string("/memfd:") + kRecordName)
             ? path
             : "";
}

[[noreturn]] void GiveUpCoverage(const std::exception& error) {
  std::cerr << "clrig: " << Printable(error.what()) << '\n';
  std::ignore = std::fflush(nullptr);
  _exit(EXIT_FAILURE);
}

class TestCoverage {
 public:
  explicit TestCoverage(const std::string& path) : file_(path) {
    std::string record = InheritedRecord(file_);
    if (record.empty()) {
      memory_ = File::InMemory(kRecordName);
      record = "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(memory_.get());
      setenv(kRecordVariable, (record + ' ' + file_.path()).c_str(), /*replace=*/1);
    }
    coverage::Record::Activate(record, [this](bool is_news) { WriteIfCheap(is_news); });
  }

  void Finish() const {
    const coverage::Record& record = *coverage::Record::Active();
    try {
      file_.Write(record);
      if (!record.IsComplete()) std::cerr << "clrig: warning: " << coverage::kIncomplete << '\n';
    } catch (const std::exception& error) {
      GiveUpCoverage(error);
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  // No other process outlives a crash to write the file. So this one keeps it up to date, in a
  // share of its time that is larger for code which has run for the first time.
  void WriteIfCheap(bool is_news) {
    constexpr auto kHeadStart = std::chrono::seconds(10);
    const Clock::time_point now = Clock::now();
    if (spent_ > ((now - start_ + kHeadStart) / (is_news ? 5 : 100)).count()) return;
    try {
      file_.Write(*coverage::Record::Active());
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): Finish says so, if it lasts
    }
    spent_ += (Clock::now() - now).count();
  }

  const coverage::CoverageFile file_;
  File memory_;
  const Clock::time_point start_ = Clock::now();
  std::atomic<Clock::rep> spent_ = 0;
};

// Never destroyed, since the program's global destructors may still launch kernels.
constinit TestCoverage* test_coverage = nullptr;

[[maybe_unused]] const bool kCountsFromTheStart = Quietly(CountChosenCoverage);

}  // namespace

void CountChosenCoverage() {
  [[maybe_unused]] static const bool kCounts = [] {
    const std::optional<std::string> path = ChosenCoverage();
    if (!path) return false;
    try {
      test_coverage = new TestCoverage(*path);
    } catch (const std::exception& error) {
      GiveUpCoverage(error);
    }
    return std::atexit([] { test_coverage->Finish(); }) == 0;
  }();
}

}  // namespace clrig::internal
