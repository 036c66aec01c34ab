// The result of the GoogleTest test that is running.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_TEST_RESULT_H_
#define CLRIG_FAKES_GTEST_INTERNAL_TEST_RESULT_H_

#include <string>
#include <vector>

#include "clrig/fakes/sim/simulator.h"

namespace clrig::internal {

// Its name, as "Suite.Test", or none outside a test.
std::vector<std::string> RunningTest();

// Leaves it to the caller to end the test.
void Skip(const std::string& reason);

// Points at the user's test, since a line of clrig's would tell them nothing.
void Fail(const std::string& message);

// `file` may be null, and `line` -1.
void FailAt(const char* file, int line, const std::string& text);

// Whether one of the two has failed the program outside a test. If the tests had ended by then,
// their status does not tell of it.
bool HasFailedOutsideTests();

void ReportFailures(Simulator& simulator);

// Failures and skips. GoogleTest's HasFailure cannot tell a new one from an earlier one.
int ProblemsSoFar();

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_TEST_RESULT_H_
