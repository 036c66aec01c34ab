// What a checker is told about a program that real devices may accept, though the specification
// does not promise it.

#ifndef CLRIG_FAKES_SIM_WATCH_BUILD_FINDINGS_H_
#define CLRIG_FAKES_SIM_WATCH_BUILD_FINDINGS_H_

#include "clrig/fakes/engine/build_options.h"
#include "fakes/sim/objects/journal.h"
#include "fakes/sim/objects/objects.h"

namespace clrig::internal::sim {

// The version and the features that it has used, and its device does not list. Needs the driver's
// lock, within the call that has built it.
void ReportUnlisted(Journal& journal, const Program::Build& build,
                    const engine::BuildOptions& options);

// Likewise, within a launch.
void ReportManyConstants(Journal& journal, const engine::KernelCode& code, const Profile& profile);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_WATCH_BUILD_FINDINGS_H_
