// The user's own lines on a stack that has a script's frames.

#ifndef CLRIG_FAKES_REPORT_SCRIPT_PLACES_H_
#define CLRIG_FAKES_REPORT_SCRIPT_PLACES_H_

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// Takes a call whose native frames are named. Hides those of the script's runtime and binding, and
// all that lie beyond the runtime.
void PreferScriptLines(Finding::Call& call);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_SCRIPT_PLACES_H_
