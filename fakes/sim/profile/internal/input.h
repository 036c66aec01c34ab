// A file's text, however it was saved, and errors that point into it.

#ifndef CLRIG_FAKES_SIM_PROFILE_INTERNAL_INPUT_H_
#define CLRIG_FAKES_SIM_PROFILE_INTERNAL_INPUT_H_

#include <string>
#include <string_view>

#include "clrig/fakes/sim/profile/profile.h"

namespace clrig::internal::profile {

// As UTF-8, with no byte order mark and with "\n" between lines. Throws ProfileError.
std::string ReadText(const std::string& path);

// "PATH:LINE: MESSAGE", without the line if it is 0.
ProfileError ErrorAt(const std::string& path, size_t line, const std::string& message);

}  // namespace clrig::internal::profile

#endif  // CLRIG_FAKES_SIM_PROFILE_INTERNAL_INPUT_H_
