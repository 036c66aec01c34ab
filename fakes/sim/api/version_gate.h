// Refuses the calls, queries, flags and properties that are newer than the platform. A device's
// queries follow the device's own version, which may be older.

#ifndef CLRIG_FAKES_SIM_API_VERSION_GATE_H_
#define CLRIG_FAKES_SIM_API_VERSION_GATE_H_

#include <array>
#include <span>
#include <vector>

#include "clrig/fakes/model/call_arguments.h"
#include "clrig/fakes/sim/profile/versions.h"
#include "fakes/sim/objects/objects.h"

namespace clrig::internal::sim {

// The one that describes the platform, which cannot be older than any of its devices.
const Profile& PlatformProfile(std::span<const Profile> devices);

class VersionGate {
 public:
  VersionGate(std::span<const Profile> devices, const Registry& objects);

  cl_version platform() const { return platform_; }

  void Admit(const CallArguments& call) const;

 private:
  const Registry& objects_;
  const cl_version platform_;
  // By function, what the oldest device lacks.
  std::array<std::vector<const Addition*>, kFunctionCount> missing_;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_VERSION_GATE_H_
