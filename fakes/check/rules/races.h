// Commands that nothing orders. Rules: read-write-race, write-write-race, ordered-by-poll.

#ifndef CLRIG_FAKES_CHECK_RULES_RACES_H_
#define CLRIG_FAKES_CHECK_RULES_RACES_H_

#include <vector>

#include "fakes/check/state/evidence.h"

namespace clrig::internal::check {

// The object that holds these bytes of the access's space, with their place in it.
Finding::Object DescribeBytes(const Access& access, Range bytes);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_RACES_H_
