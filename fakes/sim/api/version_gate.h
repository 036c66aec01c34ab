// Refuses the calls, queries, flags and properties that are newer than the platform. A device's
// queries follow the device's own version, which may be older.

#ifndef CLRIG_FAKES_SIM_API_VERSION_GATE_H_
#define CLRIG_FAKES_SIM_API_VERSION_GATE_H_

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "clrig/fakes/sim/profile/versions.h"
#include "fakes/sim/objects/objects.h"

namespace clrig::internal::sim {

// The one that describes the platform, which cannot be older than any of its devices.
const Profile& PlatformProfile(std::span<const Profile> devices);

class VersionGate {
 public:
  VersionGate(std::span<const Profile> devices, const Registry& objects);

  cl_version platform() const { return platform_; }

  template <class... Arguments>
  void Admit(std::string_view function, Arguments... arguments) const {
    if (!missing_.empty())
      AdmitWords(function, std::array<uint64_t, sizeof...(Arguments)>{WordOf(arguments)...});
  }

 private:
  template <class Argument>
  static uint64_t WordOf(Argument argument) {
    if constexpr (std::is_pointer_v<Argument>) {
      return reinterpret_cast<uintptr_t>(argument);
    } else {
      return static_cast<uint64_t>(argument);
    }
  }

  void AdmitWords(std::string_view function, std::span<const uint64_t> arguments) const;

  const Registry& objects_;
  const cl_version platform_;
  // By function, what the oldest device lacks.
  std::unordered_map<std::string_view, std::vector<const Addition*>> missing_;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_VERSION_GATE_H_
