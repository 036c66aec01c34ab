#include "clrig/fakes/gtest/fixture.h"

#include <stdexcept>
#include <utility>

#include "clrig/fakes/base/printable.h"
#include "clrig/runtime/error.h"
#include "fakes/gtest/internal/settings.h"

namespace clrig {

Backend RigTest::ChooseBackend() const {
  return internal::ChosenBackend().value_or(Backend::kSimulator);
}

void RigTest::SetUp() {
  const bool demands_pocl =
      internal::ChosenBackend() == Backend::kPocl || internal::PoclIsRequired();
  const Backend backend = ChooseBackend();
  SimulatorOptions options = Options();
  if (backend == Backend::kSimulator) options = internal::WithChosenSimulator(std::move(options));
  try {
    rig_ = std::make_unique<Rig>(backend, std::move(options), Checks());
  } catch (const Error& error) {
    if (backend == Backend::kSystem)
      FAIL() << "the system has no OpenCL device: " << internal::Printable(error.what());
    if (demands_pocl)
      FAIL() << "POCL is required but missing: " << internal::Printable(error.what());
    GTEST_SKIP() << "POCL is missing: " << internal::Printable(error.what());
  }
}

Rig& RigTest::rig() const {
  if (rig_ == nullptr)
    throw std::logic_error("there is no Rig before RigTest::SetUp has run, nor in a skipped test");
  return *rig_;
}

std::vector<Backend> Backends() {
  try {
    if (const std::optional<Backend> chosen = internal::ChosenBackend()) return {*chosen};
  } catch (const std::invalid_argument&) {
    // GoogleTest cannot report an error yet; each test's SetUp meets this one again.
  }
  return {Backend::kSimulator, Backend::kPocl};
}

}  // namespace clrig
