// A simulator or a real driver under the checker, joined to GoogleTest.
//
//   TEST(Blur, WaitsForTheUploadOnEverySchedule) {
//     clrig::ForEachSchedule([](clrig::Rig& rig) {
//       rig.DefineKernel("blur", [](std::span<const float> in, std::span<float> out) { ... });
//       EXPECT_THAT(Blur(rig.api()).Run(image), clrig::WithinUlps(expected, 2));
//     });
//   }

#ifndef CLRIG_FAKES_GTEST_RIG_H_
#define CLRIG_FAKES_GTEST_RIG_H_

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/faults/fault.h"         // IWYU pragma: export
#include "clrig/fakes/gtest/check_options.h"  // IWYU pragma: export
#include "clrig/fakes/gtest/matchers.h"       // IWYU pragma: export
#include "clrig/fakes/sim/simulator.h"

namespace clrig {

namespace internal {

struct RigParts;

}  // namespace internal

// The last is the ICD loader, with all the devices that it finds.
enum class Backend { kSimulator, kPocl, kSystem };

// "sim", "pocl" or "system".
std::ostream& operator<<(std::ostream& out, Backend backend);

// Create and destroy it on the test's thread, and let it outlive the objects made through it. Those
// that static variables keep are the exception: they pass to the next Rig of the same backend. If
// it outlives a test, ReportFindings is called as that ends. --clrig_device replaces a default
// device.
class Rig {
 public:
  // Each throws std::invalid_argument for a flag or a file of suppressions that is not valid.
  Rig();
  explicit Rig(SimulatorOptions options, CheckOptions checks = {});

  // A real driver ignores `options`. Throws Error if it is missing, or has no device.
  explicit Rig(Backend backend, SimulatorOptions options = {}, CheckOptions checks = {});

  // Calls ReportFindings, and then fails the test for each leak. If the test has failed, prints why
  // the simulator last refused a call.
  ~Rig();

  Api& api() const { return *api_; }
  bool simulated() const { return simulator_ != nullptr; }

  // On a real driver it throws std::logic_error, or skips the test if --clrig_backend chose that.
  Simulator& simulator() const;

  // Does nothing on a real driver, which runs the program's own OpenCL C.
  template <class Body>
  void DefineKernel(std::string name, Body body, KernelOptions options = {}) {
    if (simulated()) simulator_->DefineKernel(std::move(name), std::move(body), std::move(options));
  }

  // Its calls count from now, and the test fails if it makes none of them fail. For one that
  // needs the simulator, a real driver throws std::invalid_argument, or skips as simulator() does.
  void Inject(const Fault& fault);

  // Drops the findings that IsError(rule, place) or IsWarning would match, also those that have
  // happened but are not yet taken. Throws std::invalid_argument for an unknown rule.
  void Suppress(const std::string& rule, const std::string& place = "*");

  // What has been found since the last call. These are then the test's to judge, and do not fail
  // it.
  std::vector<Finding> TakeFindings();

  // The same, and what would be found if the program ended now, such as leaks.
  std::vector<Finding> TakeFinalFindings();

  // Fails the current test, at the user's line, with each error so far and each failure of the
  // simulator's. Prints the warnings.
  void ReportFindings();

 private:
  friend internal::RigParts& PartsOf(Rig& rig) { return *rig.parts_; }

  std::unique_ptr<internal::RigParts> parts_;
  Api* api_ = nullptr;
  Simulator* simulator_ = nullptr;
  int earlier_problems_;
};

struct ScheduleOptions {
  // The seeds from 1 to this are tried, if the commands have more than one order.
  uint64_t seeds = 20;

  // Its schedule is ignored.
  SimulatorOptions simulator{};

  CheckOptions checks{};
};

// Runs `test` on a new Rig for each schedule that could change its outcome. The first failure is
// shown with its schedule; further runs, whose failures are not, then look for the call at fault.
// The flag --clrig_schedule=SCHEDULE runs only that one, and --clrig_device=NAME|FILE replaces
// every device.
void ForEachSchedule(const std::function<void(Rig&)>& test, const ScheduleOptions& options = {});

}  // namespace clrig

#endif  // CLRIG_FAKES_GTEST_RIG_H_
