#include "clrig/fakes/report/internal/finding_list.h"

#include <utility>

#include "clrig/fakes/report/internal/places.h"

namespace clrig::internal::report {

std::string FoldingKey(const Finding& finding) {
  std::string key = finding.rule + (finding.severity == Severity::kError ? " error" : " warning");
  bool has_place = false;
  for (const Finding::Call& call : finding.calls) {
    key += '\n' + call.function;
    for (const Finding::Frame& frame : ShownFrames(call)) key += '\t' + PlaceOf(frame);
    has_place = has_place || !call.stack.empty();
  }
  return has_place ? key : key + '\n' + finding.message;
}

bool FindingList::Add(Finding finding) {
  const auto [entry, is_new] = indices_.try_emplace(FoldingKey(finding), findings_.size());
  if (is_new) {
    findings_.push_back(std::move(finding));
  } else {
    findings_[entry->second].count += finding.count;
  }
  return is_new;
}

}  // namespace clrig::internal::report
