// What a checker is told about a kernel or a callback that has gone wrong.

#ifndef CLRIG_FAKES_SIM_INTERNAL_LAUNCH_FINDINGS_H_
#define CLRIG_FAKES_SIM_INTERNAL_LAUNCH_FINDINGS_H_

#include <exception>
#include <string>

#include "clrig/fakes/sim/internal/journal.h"
#include "clrig/fakes/sim/internal/objects.h"
#include "clrig/fakes/sim/internal/observer.h"
#include "clrig/fakes/sim/internal/read_only_check.h"

namespace clrig::internal::sim {

// `site` registered the callback, and may be empty.
Finding CallbackThrew(const report::Site& site, const std::exception_ptr& exception);

// The rest need the driver's lock. This one tells the journal if there is no checker.
void ReportCallbackThrew(Journal& journal, const report::Site& site,
                         const std::exception_ptr& exception);

void ReportFailure(Observer& observer, const Event& command, std::string message);
void ReportOutOfBounds(Observer& observer, const Event& command, std::string message,
                       size_t argument);
void ReportReadOnlyWritten(Observer& observer, const Event& command,
                           const ReadOnlyCheck::Write& write);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_LAUNCH_FINDINGS_H_
