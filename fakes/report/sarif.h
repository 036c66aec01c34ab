// Findings as SARIF 2.1.0, which code scanners and editors read. docs/ci.md has what it holds.

#ifndef CLRIG_FAKES_REPORT_SARIF_H_
#define CLRIG_FAKES_REPORT_SARIF_H_

#include <cstddef>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

std::string ToSarif(const std::vector<Finding>& findings, size_t suppressed);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_SARIF_H_
