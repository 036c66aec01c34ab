#include "clrig/fakes/gtest/rig.h"

#include <algorithm>
#include <exception>
#include <iostream>
#include <optional>
#include <stdexcept>

#include <gtest/gtest.h>

#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/faults/spec.h"
#include "fakes/gtest/internal/chosen_backend.h"
#include "fakes/gtest/internal/live_rigs.h"
#include "fakes/gtest/internal/rig_parts.h"
#include "fakes/gtest/internal/settings.h"
#include "fakes/gtest/internal/test_result.h"

namespace clrig {

using internal::ProblemsSoFar;
using internal::ReportFailures;

namespace {

// Copies of a profile share their data.
bool IsUnnamedDevice(const Profile& device) {
  return &device.name() == &internal::UnnamedDevice().name();
}

std::unique_ptr<internal::RigParts> MakeParts(Backend backend, SimulatorOptions options,
                                              CheckOptions checks) {
  const bool follows_flags =
      backend == Backend::kSimulator && std::ranges::all_of(options.devices, IsUnnamedDevice);
  if (follows_flags) options.devices = internal::WithChosenDevices(std::move(options.devices));
  auto parts = std::make_unique<internal::RigParts>(backend, std::move(options), checks);
  parts->follows_device_flags = follows_flags;
  return parts;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, Backend backend) {
  if (backend == Backend::kSystem) return out << "system";
  return out << (backend == Backend::kPocl ? "pocl" : "sim");
}

Rig::Rig() : Rig(SimulatorOptions()) {}

Rig::Rig(SimulatorOptions options, CheckOptions checks)
    : Rig(Backend::kSimulator, std::move(options), checks) {}

Rig::Rig(Backend backend, SimulatorOptions options, CheckOptions checks)
    : parts_(MakeParts(backend, std::move(options), checks)),
      simulator_(parts_->station->simulator()),
      earlier_problems_(ProblemsSoFar()) {
  if (const std::optional<std::string> path = internal::ChosenTimeline()) {
    parts_->timeline.emplace(*path, simulator_);
    parts_->stack.Trace(std::make_unique<internal::trace::Log>());
  }
  api_ = &parts_->stack.top();
  internal::AddLiveRig(*this);
}

Rig::~Rig() {
  const auto failed = [this] {
    return ProblemsSoFar() > earlier_problems_ || std::uncaught_exceptions() > 0;
  };
  internal::RemoveLiveRig(*this);
  ReportFindings();
  parts_->station->EndTest();
  if (simulated()) ReportFailures(*simulator_);
  if (testing::Test::IsSkipped()) return;
  parts_->judge.Report(parts_->Settled().Finish(!failed()));
  if (!failed()) {
    for (const Fault& fault : parts_->stack.injection()->Unreached())
      internal::Fail("the fault " + fault.ToString() + " was injected, but made no call fail");
  }
  if (parts_->timeline && parts_->is_drawn)
    parts_->timeline->Write(*parts_->stack.log(), parts_->judge.enabled(), failed());
  // A host shows only the code. This is no failure of its own, as the host may have coped with it.
  const std::string refusal = simulated() ? simulator_->LastRefusal() : "";
  if (!refusal.empty() && failed())
    std::cout << "note: the last call that the simulator refused: " << internal::Printable(refusal)
              << "\n";
  if (failed() && internal::Station::IsAnyWaiting()) {
    std::cout << "note: static variables keep objects of an earlier test, which this one cannot "
                 "use, since it has another backend, engine, poison or time limit, or a second "
                 "Rig; if it needs them, run it apart\n";
  }
}

Simulator& Rig::simulator() const {
  parts_->was_used = true;
  if (simulated()) return *simulator_;
  internal::LeaveTestOnChosenBackend("Rig::simulator()");
  throw std::logic_error("this Rig runs on a real driver; ask simulated() first");
}

void Rig::Inject(const Fault& fault) {
  if (!simulated() && SpecOf(fault).NeedsSimulator())
    internal::LeaveTestOnChosenBackend("the fault " + fault.ToString());
  parts_->stack.injection()->Add(fault);
}

void Rig::Suppress(const std::string& rule, const std::string& place) {
  parts_->judge.Suppress(rule, place);
}

std::vector<Finding> Rig::TakeFindings() { return parts_->Settled().Take(); }

std::vector<Finding> Rig::TakeFinalFindings() { return parts_->FinalFindings(true); }

void Rig::ReportFindings() {
  parts_->judge.Report(TakeFindings());
  if (simulated()) ReportFailures(*simulator_);
}

}  // namespace clrig
