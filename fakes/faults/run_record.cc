#include "clrig/fakes/faults/run_record.h"

#include <algorithm>
#include <vector>

#include "clrig/fakes/faults/spec.h"
#include "clrig/fakes/report/call_scope.h"

namespace clrig::internal::faults {

void RunRecord::Firing::Note(Function function) {
  if (count_++ > 0) return;
  SuspectThisThread();
  function_ = function;
  const report::CallStack stack = report::CallScope::Current().stack;
  test_ = stack.test();
  stack_.WriteFrames(stack.Frames());
}

std::optional<FailedCall> RunRecord::Firing::First() const {
  if (count_ == 0 || function_ >= Function::kAny) return std::nullopt;
  return FailedCall{function_,
                    {.role = "failed call",
                     .function = NameOf(function_),
                     .stack = stack_.Read(),
                     .test = test_}};
}

std::vector<Firings> RunRecord::FiringsOf(const FaultPlan& plan) const {
  std::vector<Firings> found;
  for (const Fault& fault : plan) {
    const Firing& firing = firings.at(found.size());
    found.push_back({fault, calls.at(static_cast<size_t>(SpecOf(fault).function)), firing.count_,
                     firing.First()});
  }
  return found;
}

bool RunRecord::HasFired() const {
  return std::ranges::any_of(firings, [](const Firing& firing) { return firing.count_ > 0; });
}

void RunRecord::Clear() {
  for (std::atomic<uint64_t>& count : calls) count.store(0, std::memory_order_relaxed);
  for (Firing& firing : firings) {
    // Reading leaves an unused page shared.
    if (firing.count_ != 0) firing.count_ = 0;
  }
  crash_report.Clear();
}

}  // namespace clrig::internal::faults
