// What a compiler's log says of a build that has failed.

#ifndef CLRIG_FAKES_REPORT_BUILD_LOG_H_
#define CLRIG_FAKES_REPORT_BUILD_LOG_H_

#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

struct BuildError {
  std::string message{};
  std::vector<Finding::Site> sites{};  // one, if the log has clang's form and names a line
};

// The first line that speaks of an error, or else the first line.
BuildError FirstErrorIn(const std::string& log);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_BUILD_LOG_H_
