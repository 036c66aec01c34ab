// What two accesses did to each other's bytes. None of this needs the checker's lock.

#ifndef CLRIG_FAKES_CHECK_INTERNAL_VERDICT_H_
#define CLRIG_FAKES_CHECK_INTERNAL_VERDICT_H_

#include <optional>

#include "clrig/fakes/check/internal/evidence.h"

namespace clrig::internal::check {

// Neither is set if the evidence does not tell.
struct Verdict {
  std::optional<Clash> clash{};
  bool is_cleared = false;
};

// Whether the calls alone tell what both parties touch.
bool IsExact(const Suspicion& suspicion);

// The clash if both do all that they declare.
Clash Supposed(const Suspicion& suspicion);

// Each party that is a kernel must have its recording.
Verdict Judge(const Suspicion& suspicion, bool may_rerun);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_INTERNAL_VERDICT_H_
