// The sweep behind `clrig sweep` and SweepFaults: which faults to try, and what came of them.
//
//   Sweep sweep(options, sites, findings_of_the_clean_run);
//   sweep.Run([&](const FaultPlan& faults, const Sweep::Record& record) {
//     for (size_t i = 0; i < faults.size(); ++i) record(i, RunWith(faults[i]));
//   });

#ifndef CLRIG_FAKES_FAULTS_SWEEP_H_
#define CLRIG_FAKES_FAULTS_SWEEP_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/faults/fault.h"
#include "clrig/fakes/faults/site_sampler.h"
#include "clrig/fakes/faults/site_table.h"
#include "clrig/fakes/faults/trial.h"

namespace clrig::internal::faults {

// Generous, since an error path may sleep between retries, or fall back on slower code.
std::chrono::milliseconds DefaultTimeLimit(std::chrono::nanoseconds clean_run);

class Sweep {
 public:
  // More would take days, and much memory before that.
  static constexpr uint64_t kMostRuns = 1'000'000;

  struct Options {
    bool every_call = false;
    bool references = false;      // retains and releases fail too
    bool simulated = true;        // so commands can fail late
    std::optional<Fault> only{};  // in place of all others
    std::string option = "--fail ";

    // Whether a finding makes its run a failure.
    std::function<bool(const Finding&)> fails{};

    // Hears of each new one, suppressed or not, as it comes.
    std::function<void(const Finding&)> on_finding{};
  };

  // Takes the result for the fault at an index. Results may come in any order.
  using Record = std::function<void(size_t, TrialResult)>;

  // Throws std::length_error past kMostRuns.
  Sweep(Options options, const std::vector<SiteSample>& sites,
        const std::vector<Finding>& clean_findings);

  // `try_all` is called once or twice.
  void Run(const std::function<void(const FaultPlan&, const Record&)>& try_all);

  // "12 of 80 faults tried, 1 failed"
  std::string Progress() const;

  const SiteTable& table() const { return table_; }
  const std::set<std::string>& obstacles() const { return obstacles_; }

  // Those whose runs never made the call.
  const FaultPlan& unreached() const { return unreached_; }

  // What else is worth saying, a sentence each.
  std::vector<std::string> Notes() const;

  // A warning for each sort of fault that could not be tried.
  std::vector<Finding> Unchecked() const;

 private:
  struct Trial {
    Fault fault;
    size_t series;  // the same for faults of one sort from one call stack
  };

  void Plan(std::vector<Trial>& trials, Function function, uint64_t number, size_t site) const;
  void RunRound(const std::vector<Trial>& trials,
                const std::function<void(const FaultPlan&, const Record&)>& try_all);
  void Judge(const Trial& trial, TrialResult result);

  const Options options_;
  std::set<std::string> known_;  // folding keys of the clean run's findings
  std::vector<Trial> first_round_;
  std::vector<Trial> second_round_;

  std::set<size_t> hanging_series_;
  std::set<std::string> reported_;
  std::set<std::string> obstacles_;
  SiteTable table_;
  uint64_t done_ = 0;
  FaultPlan unreached_;
  uint64_t skipped_ = 0;
};

}  // namespace clrig::internal::faults

#endif  // CLRIG_FAKES_FAULTS_SWEEP_H_
