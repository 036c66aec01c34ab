// What the test runners in fakes/scripts/guests call. A test's number is 0 outside a run.

#include <string>

#include "clrig/fakes/icd/test_channel.h"
#include "fakes/icd/internal/callers.h"
#include "fakes/icd/internal/process.h"

namespace icd = clrig::internal::icd;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

icd::Counter clrigShareTests() { return icd::Process::Get() == nullptr ? 0 : icd::ShareTests(); }

icd::Counter clrigBeginTest(const char* name) {
  const icd::Process* const process = icd::Process::Get();
  return process == nullptr ? 0 : icd::BeginTest(process->run_directory(), name);
}

void clrigSetProcessTest(icd::Counter test) { icd::SetProcessTest(test); }
void clrigSetThreadTest(icd::Counter test) { icd::SetThreadTest(test); }

void clrigExcuse(icd::Counter test, const char* rule, const char* place, int is_expected) {
  if (test != 0)
    icd::SendExcuse(icd::Process::Get()->run_directory(), {test, rule, place, is_expected != 0});
}

// At the end of a test's body.
void clrigRunPendingWork() {
  const icd::Process* const process = icd::Process::Get();
  if (process != nullptr && process->built_stack() != nullptr)
    process->built_stack()->AtEndOfTest();
}

void clrigEndTest(icd::Counter test) {
  if (test != 0) icd::EndTest(icd::Process::Get()->run_directory(), test);
}

// The text lasts until this thread's next call.
const char* clrigJudgeTest(icd::Counter test, int has_succeeded) {
  if (test == 0) return "";
  thread_local std::string verdict;
  verdict = icd::AskForVerdict(icd::Process::Get()->run_directory(), {test, has_succeeded != 0});
  return verdict.c_str();
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
