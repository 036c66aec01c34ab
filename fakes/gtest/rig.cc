#include "clrig/fakes/gtest/rig.h"

#include <exception>
#include <iostream>
#include <optional>
#include <stdexcept>

#include <gtest/gtest.h>

#include "clrig/fakes/check/checker.h"
#include "clrig/fakes/gtest/internal/judge.h"
#include "clrig/fakes/gtest/internal/settings.h"
#include "clrig/fakes/gtest/internal/test_result.h"
#include "clrig/fakes/gtest/internal/test_timeline.h"
#include "clrig/fakes/pocl/pocl_api.h"
#include "clrig/fakes/report/internal/collector.h"

namespace clrig {

using internal::ProblemsSoFar;
using internal::ReportFailures;

struct Rig::Checks {
  explicit Checks(CheckOptions options) : judge(options) {}

  internal::report::Collector& Settled() {
    // It returns none, but hands the collector what it has yet to judge.
    if (checker) checker->TakeFindings();
    return collector;
  }

  bool Admits(const Finding& finding) {
    const bool admitted = judge.Admits(finding);
    if (admitted && timeline) timeline->Mark(finding);
    return admitted;
  }

  internal::Judge judge;
  internal::report::Collector collector{[this](Finding& finding) { return Admits(finding); }};
  std::optional<Checker> checker;
  std::optional<internal::TestTimeline> timeline;
};

std::ostream& operator<<(std::ostream& out, Backend backend) {
  return out << (backend == Backend::kPocl ? "pocl" : "sim");
}

Rig::Rig() : Rig(SimulatorOptions()) {}

Rig::Rig(SimulatorOptions options, CheckOptions checks)
    : Rig(Backend::kSimulator, std::move(options), checks) {}

Rig::Rig(Backend backend, SimulatorOptions options, CheckOptions checks)
    : checks_(std::make_unique<Checks>(checks)), earlier_problems_(ProblemsSoFar()) {
  if (backend == Backend::kPocl) {
    backend_ = std::make_unique<PoclApi>();
  } else {
    auto simulator = std::make_unique<Simulator>(std::move(options));
    simulator_ = simulator.get();
    backend_ = std::move(simulator);
  }
  api_ = backend_.get();
  if (checks_->judge.enabled()) api_ = &checks_->checker.emplace(*backend_, checks_->collector);
  if (const std::optional<std::string> path = internal::ChosenTimeline())
    api_ = &checks_->timeline.emplace(*path, *api_, *backend_).api();
}

Rig::~Rig() {
  const auto failed = [this] {
    return ProblemsSoFar() > earlier_problems_ || std::uncaught_exceptions() > 0;
  };
  ReportFindings();
  if (testing::Test::IsSkipped()) return;
  checks_->judge.Report(checks_->collector.Finish(!failed()));
  if (checks_->timeline) checks_->timeline->Write(checks_->judge.enabled(), failed());
  // A host shows only the code. This is no failure of its own, as the host may have coped with it.
  const std::string refusal = simulated() ? simulator_->LastRefusal() : "";
  if (!refusal.empty() && failed())
    std::cout << "note: the last call that the simulator refused: " << refusal << "\n";
}

Simulator& Rig::simulator() const {
  if (!simulated()) throw std::logic_error("this Rig runs on POCL; ask simulated() first");
  return *simulator_;
}

void Rig::Suppress(const std::string& rule, const std::string& place) {
  checks_->judge.Suppress(rule, place);
}

std::vector<Finding> Rig::TakeFindings() { return checks_->Settled().Take(); }

std::vector<Finding> Rig::TakeFinalFindings() { return checks_->Settled().Finish(true); }

void Rig::ReportFindings() {
  checks_->judge.Report(TakeFindings());
  if (simulated()) ReportFailures(*simulator_);
}

}  // namespace clrig
