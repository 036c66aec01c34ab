#include "clrig/fakes/base/same_path.h"

#include <filesystem>
#include <system_error>

namespace clrig::internal {

bool IsSamePath(const std::string& one, const std::string& other) {
  std::error_code error;
  const auto real = [&error](const std::string& name) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(name, error), error);
  };
  return !one.empty() && !other.empty() && real(one) == real(other) && !error;
}

}  // namespace clrig::internal
