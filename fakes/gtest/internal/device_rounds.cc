#include "fakes/gtest/internal/device_rounds.h"

#include <atomic>
#include <cstdlib>
#include <iostream>
#include <map>
#include <utility>

#include <gtest/gtest.h>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/printable.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/gtest/internal/live_rigs.h"
#include "fakes/gtest/internal/settings.h"

namespace clrig::internal {
namespace {

// The child of a threadsafe death test starts anew and hears of no round, so it reads this.
constexpr const char* kRoundVariable = "CLRIG_DEVICE_ROUND";

constinit std::atomic<bool> round_is_used = false;

std::atomic<size_t>& RoundNumber() {
  static std::atomic<size_t> number = [] {
    const char* const text = std::getenv(kRoundVariable);
    return text == nullptr ? 0 : std::strtoul(text, nullptr, /*base=*/10);
  }();
  return number;
}

const std::string& OfThisRound(const std::vector<std::string>& devices) {
  return devices[RoundNumber() % devices.size()];
}

class DeviceRounds final : public testing::EmptyTestEventListener {
 public:
  explicit DeviceRounds(std::vector<std::string> devices)
      : devices_(std::move(devices)), tallies_(devices_.size()) {}

 private:
  struct Tally {
    size_t passed = 0;
    size_t skipped = 0;
    size_t failed = 0;
    size_t elsewhere = 0;  // none of these, since they did not use the device
    std::string names;     // of the first that failed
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
    const size_t round_number = RoundNumber() = static_cast<size_t>(iteration) % devices_.size();
    setenv(kRoundVariable, std::to_string(round_number).c_str(), /*replace=*/1);
    MoveLiveRigsToChosenDevice();
    std::cout << "clrig: device " << Printable(devices_[round_number]) << " (" << round_number + 1
              << " of " << devices_.size() << ")\n"
              << std::flush;
  }

  void OnTestStart(const testing::TestInfo& /*test*/) override { round_is_used = false; }

  void OnTestEnd(const testing::TestInfo& test) override {
    JudgeLiveRigs();
    Count(test, tallies_[RoundNumber()]);

    // GoogleTest's list of failures and its XML hold only the last round.
    std::vector<testing::TestPartResult>& earlier = failures_[&test];
    if (RoundNumber() + 1 < devices_.size()) return Remember(*test.result(), earlier);
    for (const testing::TestPartResult& failure : std::exchange(earlier, {}))
      ADD_FAILURE_AT(failure.file_name(), failure.line_number()) << failure.message();
  }

  static void Count(const testing::TestInfo& test, Tally& tally) {
    constexpr size_t kMostNamed = 10;
    if (test.result()->Skipped()) {
      ++tally.skipped;
    } else if (!round_is_used) {
      ++tally.elsewhere;
    } else if (test.result()->Passed()) {
      ++tally.passed;
    } else if (++tally.failed <= kMostNamed) {
      tally.names += std::string(" ") + test.test_suite_name() + '.' + test.name();
    }
  }

  void Remember(const testing::TestResult& result,
                std::vector<testing::TestPartResult>& failures) const {
    for (int i = 0; i < result.total_part_count(); ++i) {
      const testing::TestPartResult& part = result.GetTestPartResult(i);
      if (!part.failed()) continue;
      const std::string message =
          (round_is_used ? "earlier, on device " + Printable(OfThisRound(devices_))
                         : "in an earlier round") +
          ":\n" + part.summary();
      failures.emplace_back(part.type(), part.file_name(), part.line_number(), message.c_str());
    }
  }

  void OnTestProgramEnd(const testing::UnitTest& /*program*/) override {
    for (size_t i = 0; i < devices_.size(); ++i) {
      const Tally& tally = tallies_[i];
      std::cout << "clrig: device " << Printable(devices_[i]) << ": " << tally.passed << " passed, "
                << tally.skipped << " skipped, " << tally.failed << " failed"
                << (tally.names.empty() ? "" : ":") << Printable(tally.names);
      if (tally.elsewhere > 0) std::cout << "; " << tally.elsewhere << " did not use it";
      std::cout << '\n';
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
  if (devices.size() > 1)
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
  NoteChosenDevice();
  return loaded.at(OfThisRound(names));
}

void NoteChosenDevice() { round_is_used = true; }

std::vector<std::string> DeviceOfRunningTest() {
  if (!round_is_used) return {};
  const std::vector<std::string> names = ChosenDevices();
  if (names.size() < 2) return {};
  return {OfThisRound(names)};
}

}  // namespace clrig::internal
