#include "clrig/fakes/gtest/rig.h"

#include <exception>
#include <iostream>
#include <stdexcept>

#include <gtest/gtest.h>

#include "clrig/fakes/gtest/internal/test_result.h"
#include "clrig/fakes/pocl/pocl_api.h"

namespace clrig {

using internal::ProblemsSoFar;
using internal::ReportFailures;

std::ostream& operator<<(std::ostream& out, Backend backend) {
  return out << (backend == Backend::kPocl ? "pocl" : "sim");
}

Rig::Rig(Backend backend, SimulatorOptions options) : earlier_problems_(ProblemsSoFar()) {
  if (backend == Backend::kPocl) {
    api_ = std::make_unique<PoclApi>();
    return;
  }
  auto simulator = std::make_unique<Simulator>(std::move(options));
  simulator_ = simulator.get();
  api_ = std::move(simulator);
}

Rig::~Rig() {
  if (!simulated()) return;
  ReportFailures(*simulator_);
  if (testing::Test::IsSkipped()) return;
  // A host shows only the code. This is no failure of its own, as the host may have coped with it.
  const std::string refusal = simulator_->LastRefusal();
  if (!refusal.empty() && (ProblemsSoFar() > earlier_problems_ || std::uncaught_exceptions() > 0))
    std::cout << "note: the last call that the simulator refused: " << refusal << "\n";
}

Simulator& Rig::simulator() const {
  if (!simulated()) throw std::logic_error("this Rig runs on POCL; ask simulated() first");
  return *simulator_;
}

}  // namespace clrig
