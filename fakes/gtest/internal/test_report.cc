#include "fakes/gtest/internal/test_report.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/report/not_checked.h"
#include "clrig/fakes/report/report_file.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/gtest/internal/settings.h"

namespace clrig::internal {
namespace {

[[noreturn]] void GiveUpReport(const std::string& cause) {
  std::ignore = std::fflush(nullptr);
  Say(cause);
  _exit(EXIT_FAILURE);
}

// Thread-safe. No other process outlives a crash to write the file, so this one keeps it up to
// date.
class TestReport {
 public:
  // A test may change the current folder.
  explicit TestReport(const std::string& path) : path_(std::filesystem::absolute(path)) {}

  void Start() {
    struct stat status{};
    if (!IsStream(path_) && stat(path_.c_str(), &status) == 0 && status.st_size > 0) {
      if (std::ifstream file(path_); !report::IsReport(file))
        GiveUpReport("the report would replace \"" + path_ + "\", which is no report of clrig's");
    }
    const Lock lock(mutex_);
    process_ = getpid();
    Write();
  }

  void Add(const Finding& finding, bool is_suppressed) {
    const Lock lock(mutex_);
    if (!(is_suppressed ? suppressed_ : findings_).Add(finding) || is_suppressed) return;
    // Less and less often, so that the time stays linear.
    constexpr size_t kShare = 8;
    if (findings_.findings().size() > written_ + written_ / kShare) Write();
  }

  void NoteEndOfTests() {
    const Lock lock(mutex_);
    is_complete_ = true;
    Write();
  }

  void Finish() {
    const Lock lock(mutex_);
    Write(/*is_last=*/true);
  }

 private:
  void Write(bool is_last = false) CLRIG_REQUIRES(mutex_) {
    // A stream is only added to.
    const bool is_stream = IsStream(path_) && !std::filesystem::is_directory(path_);
    if (process_ != getpid() || (is_stream && !is_last)) return;
    std::vector<Finding> findings = findings_.findings();
    written_ = findings.size();
    if (!is_complete_) {
      findings.push_back(
          report::NotChecked("the tests did not reach their end, so this report is not complete"));
    }
    const std::string text = report::ReportText(path_, findings, suppressed_.findings().size());
    std::ignore = std::fflush(nullptr);
    const int mode = is_stream ? O_APPEND : O_CREAT | O_TRUNC;
    const int file = open(path_.c_str(), O_WRONLY | O_CLOEXEC | mode, 0666);
    if (file < 0 || !WriteAll(file, text) || close(file) != 0)
      GiveUpReport("cannot write the report \"" + path_ + "\": " + std::strerror(errno));
  }

  const std::string path_;
  Mutex mutex_;
  pid_t process_ CLRIG_GUARDED_BY(mutex_) = 0;  // none while tests are only listed
  report::FindingList findings_ CLRIG_GUARDED_BY(mutex_);
  report::FindingList suppressed_ CLRIG_GUARDED_BY(mutex_);
  size_t written_ CLRIG_GUARDED_BY(mutex_) = 0;
  bool is_complete_ CLRIG_GUARDED_BY(mutex_) = false;
};

// Never destroyed, since static variables may have findings as they end.
constinit TestReport* test_report = nullptr;

// A death test's child hears of neither event.
class ReportListener final : public testing::EmptyTestEventListener {
  void OnTestProgramStart(const testing::UnitTest& /*program*/) override { test_report->Start(); }
  void OnTestProgramEnd(const testing::UnitTest& /*program*/) override {
    test_report->NoteEndOfTests();
  }
};

// Each Judge meets a bad flag again.
[[maybe_unused]] const bool kHasReportFromTheStart = Quietly([] {
  const std::optional<std::string> path = ChosenReport();
  if (!path) return;
  test_report = new TestReport(*path);
  testing::UnitTest::GetInstance()->listeners().Append(new ReportListener);
});

}  // namespace

void AddToReport(const Finding& finding) {
  if (test_report != nullptr) test_report->Add(finding, /*is_suppressed=*/false);
}

void CountAsSuppressed(const Finding& finding) {
  if (test_report != nullptr) test_report->Add(finding, /*is_suppressed=*/true);
}

void FinishReport() {
  if (test_report != nullptr) test_report->Finish();
}

}  // namespace clrig::internal
