// The warning about something that clrig has left unchecked, where no call is at fault.

#ifndef CLRIG_FAKES_REPORT_NOT_CHECKED_H_
#define CLRIG_FAKES_REPORT_NOT_CHECKED_H_

#include <string>
#include <utility>

#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/report/rules.h"

namespace clrig::internal::report {

inline Finding NotChecked(std::string message, std::string fix = "") {
  Finding finding = NewFinding(Rule::kNotChecked, Severity::kWarning, std::move(message));
  finding.fix = std::move(fix);
  return finding;
}

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_NOT_CHECKED_H_
