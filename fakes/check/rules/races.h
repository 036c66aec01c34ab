// Commands that nothing orders. Rules: read-write-race, write-write-race, ordered-by-poll.

#ifndef CLRIG_FAKES_CHECK_RULES_RACES_H_
#define CLRIG_FAKES_CHECK_RULES_RACES_H_

#include <array>

#include "fakes/check/state/evidence.h"

namespace clrig::internal::check {

// The object that holds these bytes of the access's space, with their place in it.
Finding::Object DescribeBytes(const Access& access, Range bytes);

// It races with nothing: its map has done so already, or it is a use while mapped.
bool IsIdleUnmap(const Access& access);

// For a conflict that is proven. `polled` if the host had seen by a poll that the first had ended.
void ReportRace(std::array<RaceSide, 2> sides, const Conflict& conflict, bool polled,
                Evidence& evidence);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_RACES_H_
