// Tells each call's stack which lines of a script, and which test, lie behind it.

#ifndef CLRIG_FAKES_ICD_INTERNAL_CALLERS_H_
#define CLRIG_FAKES_ICD_INTERNAL_CALLERS_H_

#include "clrig/fakes/icd/run_directory.h"

namespace clrig::internal::icd {

// Once, when the process joins the run, which must last as long as the process.
void StartFindingCallers(const RunDirectory& run_directory, bool script_lines);

// Within a call's first CallScope, before any lock is taken. A runtime may run code of its own to
// give its frames, and must not do that under the checker's lock.
void TakeScriptFramesNow();

// Gives this process a running test of its own, and no longer its parent's. Returns the value of
// kTestsVariable for the processes that it starts.
Counter ShareTests();

// 0 for none. A thread's test comes before that of its process.
void SetProcessTest(Counter test);
void SetThreadTest(Counter test);

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_INTERNAL_CALLERS_H_
