// Carries a profile to another process of the same build. That process could not always load it
// again: the file may have been a pipe, or have changed since.

#ifndef CLRIG_FAKES_SIM_PROFILE_SNAPSHOT_H_
#define CLRIG_FAKES_SIM_PROFILE_SNAPSHOT_H_

#include <string>

#include "clrig/fakes/sim/profile/profile.h"

namespace clrig::internal {

struct ProfileSnapshot {
  // Leaves out the notes.
  static std::string Take(const Profile& profile);

  // Throws ProfileError unless Take made `snapshot`.
  static Profile Restore(const std::string& snapshot);
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_SIM_PROFILE_SNAPSHOT_H_
