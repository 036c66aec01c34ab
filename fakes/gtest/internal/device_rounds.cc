#include "fakes/gtest/internal/device_rounds.h"

#include <atomic>
#include <iostream>
#include <map>
#include <utility>

#include <gtest/gtest.h>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/printable.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/gtest/internal/settings.h"

namespace clrig::internal {
namespace {

constinit std::atomic<size_t> round_number = 0;
constinit std::atomic<bool> round_is_used = false;

class DeviceRounds final : public testing::EmptyTestEventListener {
 public:
  explicit DeviceRounds(std::vector<std::string> devices)
      : devices_(std::move(devices)), tallies_(devices_.size()) {}

 private:
  struct Tally {
    size_t passed = 0;
    size_t skipped = 0;
    size_t failed = 0;
    std::string names;  // of the first that failed
  };

  // GoogleTest has read its flags by now, but not yet acted on this one.
  void OnTestProgramStart(const testing::UnitTest& /*program*/) override {
#ifdef GTEST_FLAG_SET
    GTEST_FLAG_SET(repeat, GTEST_FLAG_GET(repeat) * static_cast<int>(devices_.size()));
#else
    testing::GTEST_FLAG(repeat) *= static_cast<int>(devices_.size());
#endif
  }

  void OnTestIterationStart(const testing::UnitTest& /*program*/, int iteration) override {
    round_number = static_cast<size_t>(iteration) % devices_.size();
    std::cout << "clrig: device " << Printable(devices_[round_number]) << " (" << round_number + 1
              << " of " << devices_.size() << ")\n"
              << std::flush;
  }

  void OnTestStart(const testing::TestInfo& /*test*/) override { round_is_used = false; }

  void OnTestEnd(const testing::TestInfo& test) override {
    const testing::TestResult& result = *test.result();
    Tally& tally = tallies_[round_number];
    ++(result.Failed() ? tally.failed : result.Skipped() ? tally.skipped : tally.passed);
    constexpr size_t kMostNamed = 10;
    if (result.Failed() && tally.failed <= kMostNamed)
      tally.names += std::string(" ") + test.test_suite_name() + '.' + test.name();

    // GoogleTest's list of failures and its XML hold only the last round.
    std::vector<testing::TestPartResult>& earlier = failures_[&test];
    if (round_number + 1 < devices_.size()) return Remember(result, earlier);
    for (const testing::TestPartResult& failure : std::exchange(earlier, {}))
      ADD_FAILURE_AT(failure.file_name(), failure.line_number()) << failure.message();
  }

  void Remember(const testing::TestResult& result,
                std::vector<testing::TestPartResult>& failures) const {
    for (int i = 0; i < result.total_part_count(); ++i) {
      const testing::TestPartResult& part = result.GetTestPartResult(i);
      if (!part.failed()) continue;
      const std::string message =
          "earlier, on device " + Printable(devices_[round_number]) + ":\n" + part.summary();
      failures.emplace_back(part.type(), part.file_name(), part.line_number(), message.c_str());
    }
  }

  void OnTestProgramEnd(const testing::UnitTest& /*program*/) override {
    for (size_t i = 0; i < devices_.size(); ++i) {
      const Tally& tally = tallies_[i];
      std::cout << "clrig: device " << Printable(devices_[i]) << ": " << tally.passed << " passed, "
                << tally.skipped << " skipped, " << tally.failed << " failed"
                << (tally.names.empty() ? "" : ":") << Printable(tally.names) << '\n';
    }
    std::cout << std::flush;
  }

  const std::vector<std::string> devices_;
  std::vector<Tally> tallies_;
  std::map<const testing::TestInfo*, std::vector<testing::TestPartResult>> failures_;
};

// Each test meets a bad flag again.
[[maybe_unused]] const bool kHasRoundsFromTheStart = Quietly([] {
  std::vector<std::string> devices = ChosenDevices();
  if (devices.size() > 1 && !RealBackendIsChosen())
    testing::UnitTest::GetInstance()->listeners().Append(new DeviceRounds(std::move(devices)));
});

}  // namespace

std::optional<Profile> UseChosenDevice() {
  const std::vector<std::string> names = ChosenDevices();
  if (names.empty()) return std::nullopt;
  // A file may be a pipe.
  static constinit Mutex mutex;
  static auto& loaded = *new std::map<std::string, Profile>;
  const Lock lock(mutex);
  for (const std::string& name : names) {
    if (!loaded.contains(name)) loaded.emplace(name, Profile::Load(name));
  }
  round_is_used = names.size() > 1;
  return loaded.at(names[round_number % names.size()]);
}

std::vector<std::string> DeviceOfRunningTest() {
  if (!round_is_used) return {};
  return {ChosenDevices().at(round_number)};
}

}  // namespace clrig::internal
