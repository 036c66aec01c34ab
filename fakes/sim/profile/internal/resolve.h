// From what a profile states to what its device answers.

#ifndef CLRIG_FAKES_SIM_PROFILE_INTERNAL_RESOLVE_H_
#define CLRIG_FAKES_SIM_PROFILE_INTERNAL_RESOLVE_H_

#include <map>
#include <span>
#include <string_view>

#include "fakes/sim/profile/internal/value.h"

namespace clrig::internal::profile {

// Every parameter that a profile may state, with the value that it has otherwise: mostly the least
// that the full profile allows, with no optional feature.
const Values& Defaults();

// The extensions that a profile may advertise.
std::span<const std::string_view> ServedExtensions();

struct Resolution {
  Values answers;
  // For each answer that may differ from what was stated, why: "clrig has no pipes".
  std::map<cl_uint, std::string_view> reasons;
  cl_uint sub_group_size = 0;  // 0 if the device has no sub-groups
};

// Fills in what is not stated, masks what the simulator does not serve, and makes the answers agree
// with each other and with the specification. No stated value may have an Objection.
// `sub_group_size` is as in a Source.
Resolution Resolve(const Values& stated, cl_uint sub_group_size);

}  // namespace clrig::internal::profile

#endif  // CLRIG_FAKES_SIM_PROFILE_INTERNAL_RESOLVE_H_
