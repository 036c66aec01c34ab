// Accesses past an end of a mapped region, other than those that the simulator's guards see. Rule:
// map-overrun.

#ifndef CLRIG_FAKES_CHECK_RULES_MAP_OVERRUNS_H_
#define CLRIG_FAKES_CHECK_RULES_MAP_OVERRUNS_H_

#include "fakes/check/rules/mappings.h"
#include "fakes/check/state/command.h"
#include "fakes/check/state/reporter.h"

namespace clrig::internal::check {

// All need the checker's lock.

// For the host's side of the current call's transfer.
void CheckOverrun(Range addresses, const OpenMappings& open, Reporter& reporter);

// The bytes beside a map of the host's own memory, from when the map is complete until its unmap.
void WatchSurroundings(const Command& map);
void CheckSurroundings(Mapping& mapping, const char* role, Reporter& reporter);

// A command may change them: anywhere, or at these addresses.
void StopWatchingSurroundings(Mapping& mapping);
void StopWatchingSurroundings(Range addresses, const OpenMappings& open);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_MAP_OVERRUNS_H_
