// What a checker is told about a kernel that has gone wrong. All need the driver's lock.

#ifndef CLRIG_FAKES_SIM_INTERNAL_LAUNCH_FINDINGS_H_
#define CLRIG_FAKES_SIM_INTERNAL_LAUNCH_FINDINGS_H_

#include <string>

#include "clrig/fakes/sim/internal/objects.h"
#include "clrig/fakes/sim/internal/observer.h"
#include "clrig/fakes/sim/internal/read_only_check.h"

namespace clrig::internal::sim {

void ReportFailure(Observer& observer, const Event& command, std::string message);
void ReportOutOfBounds(Observer& observer, const Event& command, std::string message,
                       size_t argument);
void ReportReadOnlyWritten(Observer& observer, const Event& command,
                           const ReadOnlyCheck::Write& write);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_LAUNCH_FINDINGS_H_
