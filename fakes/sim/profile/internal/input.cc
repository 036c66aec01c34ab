#include "fakes/sim/profile/internal/input.h"

#include <stdexcept>

#include "clrig/fakes/base/text_input.h"

namespace clrig::internal::profile {

std::string ReadText(const std::string& path) {
  try {
    return ReadSettingsFile(path);
  } catch (const std::invalid_argument& error) {
    throw ProfileError(error.what());
  }
}

ProfileError ErrorAt(const std::string& path, size_t line, const std::string& message) {
  return ProfileError(path + (line == 0 ? "" : ":" + std::to_string(line)) + ": " + message);
}

}  // namespace clrig::internal::profile
