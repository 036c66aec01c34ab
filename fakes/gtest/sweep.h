// Walks every error path of a host: each OpenCL call of the test is made to fail in turn.
//
//   TEST(Blur, CleansUpAfterEveryFailure) {
//     clrig::SweepFaults([](clrig::Rig& rig) {
//       rig.DefineKernel("blur", ...);
//       EXPECT_EQ(Blur(rig.api()).Run(image), expected);  // Run may throw
//     });
//   }

#ifndef CLRIG_FAKES_GTEST_SWEEP_H_
#define CLRIG_FAKES_GTEST_SWEEP_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

#include "clrig/fakes/gtest/rig.h"  // IWYU pragma: export

namespace clrig {

// In a fork of the test's process, a crash or a hang is one failure among others.
enum class Isolation {
  kEachRun,    // so that what one run leaves in a global variable cannot hide another's bug
  kAutomatic,  // past 150 runs a fork makes many, which is faster, and gets a warning
  kNone,       // one by one on this thread, with no time limit; always so on POCL
};

struct SweepOptions {
  // Otherwise the first, second and last from each call stack are failed.
  bool every_call = false;

  // Retains and releases fail too.
  bool references = false;

  // A run that takes longer hangs. The default is 10 s and ten times the clean run. Zero for none.
  std::optional<std::chrono::milliseconds> time_limit{};

  // How many runs go at once. Zero for one on each core.
  size_t jobs = 0;

  Isolation isolation = Isolation::kEachRun;

  Backend backend = Backend::kSimulator;
  SimulatorOptions simulator{};
  CheckOptions checks{};
};

// The last three count runs.
struct SweepCounts {
  uint64_t call_sites = 0;
  uint64_t handled = 0;
  uint64_t tolerated = 0;  // the test has passed all the same
  uint64_t failed = 0;
};

namespace internal {

// `test` returns whether the host has succeeded.
SweepCounts SweepFaults(const std::function<bool(Rig&)>& test, SweepOptions options);

}  // namespace internal

// Runs `test` on a new Rig, once without a fault and then once for each. The host has handled a
// fault if `test` throws, or returns false or a number other than 0. A crash, a hang, an error
// finding, a leak, or a failed expectation fails the test. The flag
// --clrig_fail=FAULT tries only that one, in this process.
template <class Test>
SweepCounts SweepFaults(Test test, const SweepOptions& options = {}) {
  using Result = std::invoke_result_t<Test&, Rig&>;
  static_assert(std::is_void_v<Result> || std::is_integral_v<Result>,
                "the test must return nothing, a bool or a status");
  const auto succeeds = [&test](Rig& rig) {
    if constexpr (std::is_void_v<Result>) {
      test(rig);
      return true;
    } else if constexpr (std::is_same_v<Result, bool>) {
      return test(rig);
    } else {
      return test(rig) == 0;
    }
  };
  return internal::SweepFaults(succeeds, options);
}

}  // namespace clrig

#endif  // CLRIG_FAKES_GTEST_SWEEP_H_
