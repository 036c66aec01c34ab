// The wrappers between a program and its driver, in their one order. A call passes
//
//   the tracer, which draws a call as the program made it, also one that is made to fail;
//   the fault injector, since the checker must not take a fault for the host's mistake;
//   the checker.

#ifndef CLRIG_FAKES_STACK_STACK_H_
#define CLRIG_FAKES_STACK_STACK_H_

#include <memory>
#include <optional>

#include "clrig/fakes/check/checker.h"
#include "clrig/fakes/device/device_control.h"
#include "clrig/fakes/faults/fault_injector.h"
#include "clrig/fakes/faults/injection.h"
#include "clrig/fakes/report/sink.h"
#include "clrig/fakes/trace/log.h"
#include "clrig/fakes/trace/tracer.h"
#include "clrig/runtime/api.h"

namespace clrig::internal::stack {

// A wrapper that is not asked for is left out, and costs nothing.
struct Wrappers {
  report::Sink* findings = nullptr;  // for a checker
  bool faults = false;
};

class Stack {
 public:
  // `driver` and the sink must outlive it.
  Stack(Api& driver, Wrappers wrappers);

  // Puts a tracer on top, in place of any earlier one. Only while no call is under way.
  void Trace(std::unique_ptr<trace::Log> log);

  // Forgets the faults and the counts of calls. Only while no call is under way.
  void ClearFaults();

  // The table that the program calls.
  Api& top() { return tracer_ ? *tracer_ : *untraced_; }

  // Null for a real driver.
  DeviceControl* device() const { return device_; }

  // Each is null if its wrapper is left out.
  check::CheckerControl* checker() { return checker_ ? &*checker_ : nullptr; }
  faults::Injection* injection() { return injector_ ? &InjectionOf(*injector_) : nullptr; }
  trace::Log* log() const { return tracer_ ? &LogOf(*tracer_) : nullptr; }

  // Hands the sink what the checker has yet to judge.
  void Settle();

 private:
  Api& driver_;
  DeviceControl* const device_;
  Api* untraced_;

  // From the bottom up, so that each outlives those that call it.
  std::optional<Checker> checker_;
  std::optional<FaultInjector> injector_;
  std::optional<Tracer> tracer_;
};

}  // namespace clrig::internal::stack

#endif  // CLRIG_FAKES_STACK_STACK_H_
