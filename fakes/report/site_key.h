// Tells findings apart by their lines of kernels.

#ifndef CLRIG_FAKES_REPORT_SITE_KEY_H_
#define CLRIG_FAKES_REPORT_SITE_KEY_H_

#include <string>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// The same for two findings with the same subject and lines, whichever of the lines came first.
std::string KeyOfSites(const Finding& finding);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_SITE_KEY_H_
