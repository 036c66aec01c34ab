// Which of a finding's calls is at fault above the others.

#ifndef CLRIG_FAKES_REPORT_LATEST_CALL_H_
#define CLRIG_FAKES_REPORT_LATEST_CALL_H_

#include <cstdint>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// The latest of those that `counts` accepts, or null.
template <class Counts>
const Finding::Call* LatestCall(const Finding& finding, const Counts& counts) {
  // The host's own load or store has no number, and comes after the calls that it offends.
  const auto time = [](const Finding::Call& call) {
    return call.serial == 0 ? UINT64_MAX : call.serial;
  };
  const Finding::Call* latest = nullptr;
  for (const Finding::Call& call : finding.calls) {
    if (counts(call) && (latest == nullptr || time(call) > time(*latest))) latest = &call;
  }
  return latest;
}

// Of those that have a place.
inline const Finding::Call* LatestCall(const Finding& finding) {
  return LatestCall(finding, [](const Finding::Call& call) { return !call.stack.empty(); });
}

// The number of the test that has caused it, or 0.
inline uint32_t TestOf(const Finding& finding) {
  const Finding::Call* const call =
      LatestCall(finding, [](const Finding::Call& each) { return each.test != 0; });
  return call == nullptr ? 0 : call->test;
}

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_LATEST_CALL_H_
