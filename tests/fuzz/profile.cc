// clinfo's three forms of output, and overrides.

#include "clrig/fakes/sim/profile/profile.h"

#include <optional>

#include "clrig/tests/fuzz/target.h"

namespace clrig::fuzz {

std::vector<std::string> Seeds() {
  std::vector<std::string> seeds;
  for (const char* ending : {".txt", ".json", ".toml"}) {
    for (const std::string& file : FilesBelow("testdata/devices", ending)) seeds.push_back(file);
  }
  return seeds;
}

bool Accepts(std::string_view input) {
  std::optional<Profile> profile;
  try {
    profile = Profile::Load(WriteScratch("device", WithoutFolders(input)));
  } catch (const ProfileError&) {
    return false;
  }
  Require(!profile->Describe().empty(), "a profile can be described");
  Require(profile->Get<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() <= profile->Get<CL_DEVICE_GLOBAL_MEM_SIZE>(),
          "an allocation fits in memory");
  return true;
}

}  // namespace clrig::fuzz
