// The labels of clinfo's plain text.

#ifndef CLRIG_FAKES_SIM_PROFILE_INTERNAL_CLINFO_LABELS_H_
#define CLRIG_FAKES_SIM_PROFILE_INTERNAL_CLINFO_LABELS_H_

#include <array>
#include <string_view>

#include "clrig/runtime/opencl.h"

namespace clrig::internal::profile {

// The parameters that a label's line holds, in order, and then zeros. All zero for a label that is
// of no use.
std::array<cl_uint, 3> LabelledParameters(std::string_view label);

// clinfo's label for a flag that AMD's program labels otherwise. Any other label as it is.
std::string_view FlagLabel(std::string_view label);

}  // namespace clrig::internal::profile

#endif  // CLRIG_FAKES_SIM_PROFILE_INTERNAL_CLINFO_LABELS_H_
