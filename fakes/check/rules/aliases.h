// Arguments of one launch that share their memory. Rule: argument-aliased.

#ifndef CLRIG_FAKES_CHECK_RULES_ALIASES_H_
#define CLRIG_FAKES_CHECK_RULES_ALIASES_H_

#include "fakes/check/state/evidence.h"

namespace clrig::internal::check {

// For a command that has just been issued. Needs the checker's lock.
void CheckAliases(const Command& command, Evidence& evidence);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_ALIASES_H_
