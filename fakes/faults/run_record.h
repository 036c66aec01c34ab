// What one run leaves for whoever has started it. It is plain data and starts as zeros, so it may
// lie in memory that processes share, where it outlasts a crash.

#ifndef CLRIG_FAKES_FAULTS_RUN_RECORD_H_
#define CLRIG_FAKES_FAULTS_RUN_RECORD_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "clrig/fakes/faults/crash_report.h"
#include "clrig/fakes/faults/fault.h"
#include "clrig/fakes/faults/functions.h"
#include "clrig/fakes/faults/stack_note.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::faults {

using CallCounts = std::array<std::atomic<uint64_t>, kFunctionCount + 1>;

// The first call that a fault has made fail.
struct FailedCall {
  static auto Fields(auto& self) { return std::tie(self.function, self.call, self.tests); }

  Function function = Function::kAny;
  Finding::Call call{};  // not resolved
  std::vector<std::string> tests{};
};

// What one fault has done in a run.
struct Firings {
  Fault fault;
  uint64_t calls = 0;  // of its function
  uint64_t count = 0;
  std::optional<FailedCall> first{};
};

struct RunRecord {
  // With room for a sweep's own.
  static constexpr size_t kMostFaults = 33;

  class Firing {
   public:
    // Within the call's CallScope.
    void Note(Function function);

    std::optional<FailedCall> First() const;

   private:
    friend RunRecord;

    std::atomic<uint64_t> count_;
    Function function_;
    uint32_t test_;
    StackNote stack_;
  };

  // `plan` is what the run has followed.
  std::vector<Firings> FiringsOf(const FaultPlan& plan) const;

  bool HasFired() const;

  // For the next run.
  void Clear();

  CallCounts calls;
  CrashReport crash_report;
  std::array<Firing, kMostFaults> firings;
};

}  // namespace clrig::internal::faults

#endif  // CLRIG_FAKES_FAULTS_RUN_RECORD_H_
