// Times for commands of which a real driver told none.

#ifndef CLRIG_FAKES_TRACE_INTERNAL_ESTIMATE_H_
#define CLRIG_FAKES_TRACE_INTERNAL_ESTIMATE_H_

#include <cstddef>
#include <span>
#include <vector>

#include "clrig/fakes/trace/timeline.h"

namespace clrig::internal::trace {

inline constexpr const char* kNotSeenToEnd = "not seen to end";

// Such a command ran after its call and what it waits for, and before whatever waits for it ended.
// Each is placed within those bounds so that all arrows hold, and a chain shares its time equally.
//
// `commands` are indices of `slices` in rising order, and each begins with its call. Those of which
// no end is known stay in it. `arrows` are in the order of the slices that they lead to.
void EstimateTimes(std::span<const Arrow> arrows, std::vector<Slice>& slices,
                   std::vector<size_t>& commands);

}  // namespace clrig::internal::trace

#endif  // CLRIG_FAKES_TRACE_INTERNAL_ESTIMATE_H_
