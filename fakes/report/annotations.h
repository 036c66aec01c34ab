// Findings as GitHub Actions shows them, beside the lines of a commit.

#ifndef CLRIG_FAKES_REPORT_ANNOTATIONS_H_
#define CLRIG_FAKES_REPORT_ANNOTATIONS_H_

#include <functional>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// Workflow commands for resolved findings, to print as they are. One that `fails` is an error, and
// any other a warning. Empty except under GitHub Actions.
std::string Annotations(const std::vector<Finding>& findings,
                        const std::function<bool(const Finding&)>& fails);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_ANNOTATIONS_H_
