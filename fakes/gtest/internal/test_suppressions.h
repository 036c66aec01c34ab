// What a whole test program does about its files of suppressions. All take resolved findings.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_TEST_SUPPRESSIONS_H_
#define CLRIG_FAKES_GTEST_INTERNAL_TEST_SUPPRESSIONS_H_

#include "clrig/fakes/report/finding.h"

namespace clrig::internal {

// Throws std::invalid_argument for a bad flag or file.
void RequireValidSuppressions();

// Whether the flags' files cover it.
bool IsSuppressedByFile(const Finding& finding);

// Under --clrig_write_suppressions, gives it an entry and returns true. It is for findings that are
// about to be reported, since one that a test expects must keep coming.
bool WriteSuppression(const Finding& finding);

// At the end: names the entries that have matched nothing, and writes the new ones. False if that
// fails.
bool FinishSuppressions();

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_TEST_SUPPRESSIONS_H_
