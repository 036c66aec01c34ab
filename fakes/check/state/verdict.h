// What two accesses did to each other's bytes. None of this needs the checker's lock.

#ifndef CLRIG_FAKES_CHECK_STATE_VERDICT_H_
#define CLRIG_FAKES_CHECK_STATE_VERDICT_H_

#include <optional>

#include "fakes/check/state/evidence.h"

namespace clrig::internal::check {

// Neither is set if the evidence does not tell.
struct Verdict {
  std::optional<Conflict> conflict{};
  bool is_cleared = false;
};

// Whether the calls alone tell what both sides touch.
bool IsExact(const RaceCandidate& candidate);

// In the bytes of its space. A side that is a kernel must have an exact footprint.
Footprint::Accesses TouchedBy(const RaceSide& side);

// The conflict if both do all that they declare.
Conflict Supposed(const RaceCandidate& candidate);

// Each side that is a kernel must have its footprint. The questions to those belong to `series`.
Verdict Judge(const RaceCandidate& candidate, Series& series);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_VERDICT_H_
