// The options of clBuildProgram, clCompileProgram and clLinkProgram.

#ifndef CLRIG_FAKES_SIM_INTERNAL_BUILD_OPTIONS_H_
#define CLRIG_FAKES_SIM_INTERNAL_BUILD_OPTIONS_H_

#include <string>
#include <vector>

#include "clrig/fakes/sim/profile/profile.h"

namespace clrig::internal::sim {

class BuildOptions {
 public:
  // Refuses with `code` an option that is neither the specification's nor a vendor's "-cl-NAME-".
  BuildOptions(const char* text, cl_int code);

  const std::string& text() const { return text_; }
  bool Has(std::string_view option) const;

  // Why the device cannot build with these options, or nothing.
  std::string Obstacle(const Profile& profile) const;

  // Whether a program from source must be launched in whole work-groups.
  bool NeedsUniformGroups() const;

 private:
  std::string text_;
  std::vector<std::string> words_;  // without the values of -D and -I
  cl_version language_ = 0;         // 0 for the device's default
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_BUILD_OPTIONS_H_
