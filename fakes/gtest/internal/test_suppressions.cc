#include "fakes/gtest/internal/test_suppressions.h"

#include <unistd.h>

#include <exception>
#include <filesystem>
#include <iostream>
#include <map>
#include <optional>
#include <string>

#include <gtest/gtest.h>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/report/identity.h"
#include "clrig/fakes/report/suppressions.h"
#include "clrig/fakes/report/suppressions_writer.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/gtest/internal/settings.h"

namespace clrig::internal {
namespace {

// Thread-safe.
class TestSuppressions {
 public:
  // Never destroyed, since static variables may have findings as they end.
  static TestSuppressions& Get() {
    static auto* const instance = new TestSuppressions;
    return *instance;
  }

  bool Covers(const Finding& finding) {
    if (known_.Covers(finding)) return true;
    const Lock lock(mutex_);
    if (writer_)
      repeats_[report::FoldingKey(finding)].try_emplace(report::IdentityOf(finding).place, finding);
    return false;
  }

  bool Take(const Finding& finding) {
    const Lock lock(mutex_);
    if (!writer_) return false;
    for (const auto& [place, repeat] : repeats_[report::FoldingKey(finding)]) writer_->Take(repeat);
    return writer_->Take(finding);
  }

  void Finish(bool has_checked_all) {
    if (has_checked_all) std::cout << known_.Notes() << std::flush;
    const Lock lock(mutex_);
    if (writer_) Say(writer_->Write());
  }

 private:
  TestSuppressions() {
    if (const std::optional<std::string> path = ChosenSuppressions()) known_.Load(*path);
    // A test may change the current folder.
    if (const std::optional<std::string> path = ChosenSuppressionsToWrite())
      writer_.emplace(std::filesystem::absolute(*path), known_);
  }

  report::Suppressions known_;
  Mutex mutex_;
  std::optional<report::SuppressionsWriter> writer_ CLRIG_GUARDED_BY(mutex_);

  // By folding key and place. Those that are folded into one finding may need an entry each.
  std::map<std::string, std::map<std::string, Finding>> repeats_ CLRIG_GUARDED_BY(mutex_);
};

// Set once the tests have ended, which a forked child does not hear of.
constinit pid_t process_of_tests = 0;
constinit bool has_run_all_tests = false;

class SuppressionsListener final : public testing::EmptyTestEventListener {
  void OnTestProgramEnd(const testing::UnitTest& program) override {
    process_of_tests = getpid();
    // Under a filter or in a shard, an entry may be for another test.
    has_run_all_tests =
        program.test_to_run_count() + program.disabled_test_count() >= program.total_test_count();
  }
};

// Each Judge meets a bad flag again.
[[maybe_unused]] const bool kHasSuppressionsFromTheStart = Quietly([] {
  if (!ChosenSuppressions() && !ChosenSuppressionsToWrite()) return;
  TestSuppressions::Get();
  testing::UnitTest::GetInstance()->listeners().Append(new SuppressionsListener);
});

}  // namespace

void RequireValidSuppressions() { TestSuppressions::Get(); }

bool IsSuppressedByFile(const Finding& finding) { return TestSuppressions::Get().Covers(finding); }

bool WriteSuppression(const Finding& finding) { return TestSuppressions::Get().Take(finding); }

bool FinishSuppressions() {
  if (process_of_tests != getpid()) return true;
  try {
    TestSuppressions::Get().Finish(has_run_all_tests && WithChosenChecks({}).enabled);
  } catch (const std::exception& error) {
    Say(error.what());
    return false;
  }
  return true;
}

}  // namespace clrig::internal
