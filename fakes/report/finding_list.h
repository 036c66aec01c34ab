// Resolved findings, with repeats folded.

#ifndef CLRIG_FAKES_REPORT_FINDING_LIST_H_
#define CLRIG_FAKES_REPORT_FINDING_LIST_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// The same for two resolved findings if one repeats the other: they agree in rule, severity, calls,
// the places shown and the kernel's lines. Findings that name no place must also agree in their
// message.
std::string FoldingKey(const Finding& finding);

class FindingList {
 public:
  // Returns whether it is new. A repeat only adds its count, tests and devices to the first. A
  // warning with no devices is dropped if it has the rule of an earlier error, and either its calls
  // or just one of them.
  bool Add(Finding finding);

  bool Has(const Finding& finding) const { return indices_.contains(FoldingKey(finding)); }

  // In the order in which they first came.
  const std::vector<Finding>& findings() const { return findings_; }

 private:
  std::vector<Finding> findings_;
  std::map<std::string, size_t> indices_;
  std::set<std::string> proven_;  // the folding keys of the warnings to drop
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_FINDING_LIST_H_
