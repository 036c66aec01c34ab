// A swept test's runs, in forks of the test's process.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_FORKED_TRIALS_H_
#define CLRIG_FAKES_GTEST_INTERNAL_FORKED_TRIALS_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "clrig/fakes/faults/sweep.h"
#include "clrig/fakes/faults/workers.h"
#include "fakes/gtest/internal/swept_test.h"

namespace clrig::internal {

class ForkedTrials {
 public:
  // Whether a run has gone wrong.
  using Verdict = std::function<bool(const faults::TrialResult&)>;

  // A `time_limit` of zero is none.
  ForkedTrials(const SweptTest& test, const SweepOptions& options,
               std::chrono::milliseconds time_limit, Verdict is_wrong);

  // Whether the test passes there without a fault. It may not if it needs a thread that it has
  // started earlier, since a fork has none of those.
  bool CanFork() const;

  // A run that goes wrong after others in its fork is made again in a new one, since they may have
  // left the damage in a global variable.
  void TryAll(const FaultPlan& faults, const faults::Sweep::Record& record,
              const std::function<void()>& on_tick);

  bool has_shared_forks() const { return has_shared_; }

  // How many runs have gone wrong only after others.
  uint64_t unconfirmed() const { return unconfirmed_; }

 private:
  struct Desk {
    faults::RunRecord run_record;
    std::atomic<bool> has_exited;  // by calling exit
  };

  // `is_first` if its fork has made no run before.
  using Listener = std::function<void(size_t index, faults::TrialResult result, bool is_first)>;

  void Run(const std::vector<FaultPlan>& plans, size_t batch, const Listener& listener,
           const std::function<void()>& on_tick) const;
  faults::TrialResult Autopsy(const Desk& desk, const faults::WorkerEnd& end) const;

  const SweptTest& test_;
  const size_t jobs_;
  const bool may_share_forks_;
  const std::chrono::milliseconds time_limit_;
  const Verdict is_wrong_;
  uint64_t unconfirmed_ = 0;
  bool has_shared_ = false;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_FORKED_TRIALS_H_
