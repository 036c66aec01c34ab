#include "fakes/check/state/reporter.h"

#include <utility>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/report/site_key.h"

namespace clrig::internal::check {

void Reporter::Report(Finding finding) {
  if (sink_ == nullptr) return;
  if (finding.severity == Severity::kError) CallOutcome::NoteExplained();
  std::string key = finding.rule + (finding.severity == Severity::kError ? "!" : "?");
  for (const Finding::Call& call : finding.calls) {
    key += Encoded(call.kernel, call.test);
    for (const Finding::Frame& frame : call.stack)
      key += Encoded(frame.address, frame.file, frame.line);
  }
  key += report::KeyOfSites(finding);
  if (const auto known = worded_.find(key); known != worded_.end()) {
    Add(known->second, 1);
  } else {
    worded_[key] = sink_->Enter(std::move(finding), Due::kAtOnce);
  }
}

}  // namespace clrig::internal::check
