#include "clrig/fakes/stack/stack.h"

#include <utility>

#include "clrig/fakes/device/find_below.h"

namespace clrig::internal::stack {

Stack::Stack(Api& driver, Wrappers wrappers)
    : driver_(driver), device_(FindBelow<DeviceControl>(driver)), untraced_(&driver) {
  if (wrappers.findings != nullptr) untraced_ = &checker_.emplace(*untraced_, *wrappers.findings);
  if (wrappers.faults) untraced_ = &injector_.emplace(*untraced_);
}

void Stack::Trace(std::unique_ptr<trace::Log> log) {
  tracer_.emplace(*untraced_, driver_, std::move(log));
}

void Stack::ClearFaults() {
  if (injector_) injector_.emplace(injector_->target());
}

void Stack::Settle() {
  if (checker_) checker()->Settle();
}

}  // namespace clrig::internal::stack
