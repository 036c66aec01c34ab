// A second opinion on an address, from binutils.

#ifndef CLRIG_FAKES_REPORT_INTERNAL_ADDR2LINE_H_
#define CLRIG_FAKES_REPORT_INTERNAL_ADDR2LINE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// The frames there, innermost first, with mangled names. Empty if no line is known, or addr2line is
// missing.
std::vector<Finding::Frame> AskAddr2line(const std::string& module, uint64_t address);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_INTERNAL_ADDR2LINE_H_
