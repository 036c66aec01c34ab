// What a checker is told about a kernel or a callback that has gone wrong.

#ifndef CLRIG_FAKES_SIM_WATCH_LAUNCH_FINDINGS_H_
#define CLRIG_FAKES_SIM_WATCH_LAUNCH_FINDINGS_H_

#include <exception>
#include <string>

#include "clrig/fakes/device/device_observer.h"
#include "clrig/fakes/engine/engine.h"
#include "fakes/sim/objects/journal.h"
#include "fakes/sim/objects/objects.h"

namespace clrig::internal::sim {

// All need the driver's lock. This one tells the journal if there is no checker.
void ReportCallbackThrew(Journal& journal, const report::Site& site,
                         const std::exception_ptr& exception);

// `kernel "blur" failed: it wrote at byte 40 of ...`
std::string MessageOf(const Event& command, const engine::KernelFault& fault);

// Of a launch or a native kernel. The fault must be the program's, and no limit of the engine.
void ReportFault(DeviceObserver& observer, const Event& command, const engine::KernelFault& fault);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_WATCH_LAUNCH_FINDINGS_H_
