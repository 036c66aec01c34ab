// A TOML file that changes a few values of another profile.

#ifndef CLRIG_FAKES_SIM_PROFILE_INTERNAL_OVERRIDE_H_
#define CLRIG_FAKES_SIM_PROFILE_INTERNAL_OVERRIDE_H_

#include <functional>
#include <string>
#include <string_view>

#include "fakes/sim/profile/internal/profile_data.h"

namespace clrig::internal::profile {

// By the file's name, or by a line that only an override has.
bool IsOverride(std::string_view path, std::string_view text);

// Throws ProfileError with the file and line. `load_base` gets the value of the key `base`.
Source ReadOverride(const std::string& path, std::string_view text,
                    const std::function<Source(const std::string&)>& load_base);

}  // namespace clrig::internal::profile

#endif  // CLRIG_FAKES_SIM_PROFILE_INTERNAL_OVERRIDE_H_
