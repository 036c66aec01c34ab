// A table that makes chosen calls fail, over any other table.
//
//   clrig::Simulator simulator;
//   clrig::Checker checker(simulator);
//   clrig::FaultInjector faults(checker, {clrig::Fault::Nth("clCreateBuffer", 3)});
//   EXPECT_THROW(RunApplication(faults), clrig::Error);
//
// A Rig has one already. Put it above a Checker, which must not take a fault for the host's
// mistake.

#ifndef CLRIG_FAKES_FAULTS_FAULT_INJECTOR_H_
#define CLRIG_FAKES_FAULTS_FAULT_INJECTOR_H_

#include <memory>

#include "clrig/fakes/faults/fault.h"  // IWYU pragma: export
#include "clrig/runtime/forwarding_api.h"

namespace clrig {
namespace internal::faults {

class Injection;

}  // namespace internal::faults

// A failed call does not reach the target, and leaves its outputs as a driver would. Over a Checker
// or a Simulator, a failed clFinish or clWaitForEvents still lets the commands end, since the host
// has no other way to get its memory back. Thread-safe.
class FaultInjector final : public ForwardingApi {
 public:
  // `target` must outlive it. Throws as Add does.
  explicit FaultInjector(Api& target, const FaultPlan& plan = {});
  ~FaultInjector() override;

  // Its calls count from now. Throws std::invalid_argument if it needs a Simulator, and there is
  // none below.
  void Add(const Fault& fault);

  // Those that have not made any call fail so far.
  FaultPlan Unreached() const;

#define CLRIG_DECLARE(Result, name, parameters, arguments) Result name parameters override;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE

 private:
  friend internal::faults::Injection& InjectionOf(FaultInjector& injector) {
    return *injector.injection_;
  }

  std::unique_ptr<internal::faults::Injection> injection_;
};

}  // namespace clrig

#endif  // CLRIG_FAKES_FAULTS_FAULT_INJECTOR_H_
