// A simulator under a stand-in for the checker.

#ifndef CLRIG_TESTS_FAKES_SIM_EVIDENCE_OBSERVED_H_
#define CLRIG_TESTS_FAKES_SIM_EVIDENCE_OBSERVED_H_

#include <cstdio>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/device/device_observer.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/tests/fakes/sim/host.h"

namespace clrig::test {

using internal::ByteSet;
using internal::Footprint;

struct FakeObserver final : internal::DeviceObserver {
  Plan WillRun(uint64_t /*command*/, bool is_awaited) override {
    awaited.push_back(is_awaited);
    return plan;
  }
  void Recorded(uint64_t /*command*/, std::shared_ptr<const Footprint> recording) override {
    recordings.push_back(std::move(recording));
  }
  void Refused(const internal::Refusal& /*refusal*/) override {}
  void Found(Finding finding) override {
    const std::lock_guard lock(mutex);
    if (prints) std::fputs(finding.rule.c_str(), stderr);
    findings.push_back(std::move(finding));
  }
  std::string NameOf(const void* /*handle*/) override { return "object"; }

  Plan plan;
  bool prints = false;
  std::vector<bool> awaited;
  std::vector<std::shared_ptr<const Footprint>> recordings;
  std::mutex mutex;
  std::vector<Finding> findings;  // guarded by mutex
};

struct Observed : Host {
  explicit Observed(SimulatorOptions options = {}) : Host(std::move(options)) { Set(observer); }
  ~Observed() { Set(nullptr); }

  void Set(std::shared_ptr<FakeObserver> next) {
    static_cast<internal::DeviceControl&>(simulator).Observe(std::move(next));
  }

  std::vector<Finding> Findings() const {
    const std::lock_guard lock(observer->mutex);
    return std::exchange(observer->findings, {});
  }

  // Of the findings since the last call, with spaces between.
  std::string Rules() const {
    std::string rules;
    for (const Finding& finding : Findings()) rules += (rules.empty() ? "" : " ") + finding.rule;
    return rules;
  }

  void Run(const Kernel& kernel, const NDRange& range) {
    queue.Launch(kernel, range);
    simulator.clFinish(queue.get());
  }

  void* Svm(size_t size, cl_svm_mem_flags flags = 0) {
    return simulator.clSVMAlloc(context.get(), flags, size, 0);
  }

  const std::shared_ptr<FakeObserver> observer = std::make_shared<FakeObserver>();
};

// Runs `call` as a checker would run the entry point `function`.
template <class Call>
auto InScope(const char* function, const Call& call) {
  const internal::report::CallScope scope(function, nullptr);
  return call();
}

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_SIM_EVIDENCE_OBSERVED_H_
