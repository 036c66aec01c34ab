#include "clrig/fakes/report/finding_list.h"

#include <algorithm>
#include <utility>

#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/site_key.h"

namespace clrig::internal::report {
namespace {

std::set<std::string> KeysOfWarningsAbout(Finding error) {
  error.severity = Severity::kWarning;
  std::set<std::string> keys = {FoldingKey(error)};
  for (const Finding::Call& call : std::exchange(error.calls, {})) {
    error.calls = {call};
    keys.insert(FoldingKey(error));
  }
  return keys;
}

void AddNew(std::vector<std::string>& names, const std::vector<std::string>& more) {
  // A finding in a shared helper may come in every test.
  constexpr size_t kMostNames = 100;
  for (const std::string& name : more) {
    if (names.size() < kMostNames && std::ranges::find(names, name) == names.end())
      names.push_back(name);
  }
}

}  // namespace

std::string FoldingKey(const Finding& finding) {
  std::string key = finding.rule + (finding.severity == Severity::kError ? " error" : " warning");
  bool has_place = !finding.sites.empty();
  key += KeyOfSites(finding);
  for (const Finding::Call& call : finding.calls) {
    key += '\n' + call.function + '\t' + call.kernel;
    for (const Finding::Frame& frame : ShownFrames(call)) key += '\t' + PlaceOf(frame);
    has_place = has_place || !call.stack.empty();
  }
  return has_place ? key : key + '\n' + finding.message;
}

bool FindingList::Add(Finding finding) {
  std::string key = FoldingKey(finding);
  // An error on one device proves nothing of another.
  if (finding.devices.empty() && proven_.contains(key) && !indices_.contains(key)) return false;
  const auto [entry, is_new] = indices_.try_emplace(std::move(key), findings_.size());
  if (is_new) {
    if (finding.severity == Severity::kError) proven_.merge(KeysOfWarningsAbout(finding));
    findings_.push_back(std::move(finding));
  } else {
    Finding& first = findings_[entry->second];
    first.count += finding.count;
    AddNew(first.tests, finding.tests);
    AddNew(first.devices, finding.devices);
  }
  return is_new;
}

}  // namespace clrig::internal::report
