// Floats that are summed in another order give a result that is as right, but not the same.

#ifndef CLRIG_FAKES_EXPLORE_ROUNDING_H_
#define CLRIG_FAKES_EXPLORE_ROUNDING_H_

#include "clrig/fakes/explore/subject.h"

namespace clrig::internal::explore {

// `other`, but with the reference's text for each fraction that is nearly the same in both.
Outcome RoundedLike(const Outcome& reference, Outcome other);

}  // namespace clrig::internal::explore

#endif  // CLRIG_FAKES_EXPLORE_ROUNDING_H_
