// The findings of a whole test program, for --clrig_report.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_TEST_REPORT_H_
#define CLRIG_FAKES_GTEST_INTERNAL_TEST_REPORT_H_

#include "clrig/fakes/report/finding.h"

namespace clrig::internal {

// Both take a resolved finding, and do nothing without the flag.
void AddToReport(const Finding& finding);
void CountAsSuppressed(const Finding& finding);

// Writes the file for the last time. Ends the process if it cannot.
void FinishReport();

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_TEST_REPORT_H_
