// The file that --report and --clrig_report write.

#ifndef CLRIG_FAKES_REPORT_REPORT_FILE_H_
#define CLRIG_FAKES_REPORT_REPORT_FILE_H_

#include <cstddef>
#include <istream>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// SARIF if the path ends in ".sarif", and otherwise clrig's JSON. It takes folded findings.
std::string ReportText(const std::string& path, const std::vector<Finding>& findings,
                       size_t suppressed);

// Whether it begins as a report of clrig's does, in either format. One that was cut short counts.
bool IsReport(std::istream& file);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_REPORT_FILE_H_
