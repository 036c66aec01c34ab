// The members of a Checker that keeps its own findings.

#include "clrig/fakes/check/checker.h"
#include "clrig/fakes/report/collector.h"
#include "fakes/check/calls/call_decoder.h"

namespace clrig {

Checker::Checker(Api& target)
    : ForwardingApi(target),
      collector_(std::make_shared<internal::report::Collector>()),
      decoder_(std::make_unique<internal::check::CallDecoder>(target, *collector_)) {}

std::vector<Finding> Checker::TakeFindings() {
  CheckMappedMemory();
  Settle();
  return collector_ ? collector_->Take() : std::vector<Finding>();
}

std::vector<Finding> Checker::TakeFinalFindings(bool succeeded) {
  CheckMappedMemory();
  Settle();
  return collector_ ? collector_->Finish(succeeded) : std::vector<Finding>();
}

}  // namespace clrig
