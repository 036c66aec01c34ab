// The specification's and the device's limits on a launch's work-items.

#ifndef CLRIG_FAKES_SIM_API_LAUNCH_RANGE_H_
#define CLRIG_FAKES_SIM_API_LAUNCH_RANGE_H_

#include "clrig/fakes/engine/kernel_code.h"
#include "clrig/fakes/sim/profile/profile.h"

namespace clrig::internal::sim {

struct RangeParameters {
  cl_uint dimensions;
  const size_t* offset;
  const size_t* global;
  const size_t* local;
};

// The range that the kernel sees. A null global size is an empty range.
NDRange CheckedRange(const RangeParameters& given, const Profile& profile,
                     const engine::KernelCode& code, bool uniform_groups);

// The range with the largest work-groups that divide it and fit the device, and that leave at least
// `least_groups` of them if it has as many items.
NDRange WithChosenGroups(const NDRange& range, const Profile& profile, size_t least_groups);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_LAUNCH_RANGE_H_
