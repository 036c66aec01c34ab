// Addresses in a form that outlasts their process.

#ifndef CLRIG_FAKES_REPORT_INTERNAL_MODULES_H_
#define CLRIG_FAKES_REPORT_INTERNAL_MODULES_H_

#include <cstdint>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// Gives each frame that has only an address in this process its module, and the address in that.
// Thread-safe.
void FindModules(Finding& finding);

// What was added to the addresses of this process's executable when it was loaded.
uintptr_t ExecutableBias();

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_INTERNAL_MODULES_H_
