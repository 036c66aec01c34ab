// Findings as clrig's own JSON. docs/findings.md has the format.

#ifndef CLRIG_FAKES_REPORT_JSON_H_
#define CLRIG_FAKES_REPORT_JSON_H_

#include <cstddef>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// It is ASCII, so it is safe on a terminal. A byte that is not UTF-8 becomes U+FFFD.
std::string ToJson(const std::vector<Finding>& findings, size_t suppressed);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_JSON_H_
