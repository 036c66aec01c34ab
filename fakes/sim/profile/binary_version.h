// The version of the simulator's program binaries. Clients key their caches by CL_DRIVER_VERSION,
// so that ends with it.

#ifndef CLRIG_FAKES_SIM_PROFILE_BINARY_VERSION_H_
#define CLRIG_FAKES_SIM_PROFILE_BINARY_VERSION_H_

#include <string>

namespace clrig::internal {

inline constexpr int kBinaryVersion = 1;

inline std::string DriverVersion(const std::string& base) {
  return base + "+clrig." + std::to_string(kBinaryVersion);
}

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_SIM_PROFILE_BINARY_VERSION_H_
