// The options of clBuildProgram, clCompileProgram and clLinkProgram.

#ifndef CLRIG_FAKES_ENGINE_BUILD_OPTIONS_H_
#define CLRIG_FAKES_ENGINE_BUILD_OPTIONS_H_

#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/sim/profile/profile.h"

namespace clrig::internal::engine {

class BuildOptions {
 public:
  struct Macro {
    std::string name;                  // with its parameters
    std::optional<std::string> value;  // nothing for -U
  };

  // Refuses with `code` an option that is not the specification's, a vendor's, or one of the C
  // compilers' that drivers commonly take.
  BuildOptions(const char* text, cl_int code);

  // As with -I for each folder, and -D for each NAME or NAME=VALUE.
  BuildOptions(std::vector<std::string> folders, const std::vector<std::string>& defines);

  const std::string& text() const { return text_; }
  bool Has(std::string_view option) const;

  cl_version language() const { return language_; }  // 0 for the device's default
  const std::vector<Macro>& macros() const { return macros_; }
  const std::vector<std::string>& include_folders() const { return include_folders_; }

  // The options that change what the compiler does, each after a space.
  std::string CompilerFlags() const;

  // Why the device cannot build with these options, or nothing.
  std::string Obstacle(const Profile& profile) const;

  // Whether the device has the version that -cl-std names, if it names any.
  bool ListsLanguage(const Profile& profile) const;

  // Refuses with `code` an option that is newer than a platform of this version.
  void RequireInVersion(cl_version version, cl_int code) const;

  // Whether a program from source must be launched in whole work-groups.
  bool NeedsUniformGroups() const;

 private:
  void AddValue(char option, const std::string& value);

  std::string text_;
  std::vector<std::string> words_;  // of the specification's that take no value
  cl_version language_ = 0;
  std::vector<Macro> macros_;
  std::vector<std::string> include_folders_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_BUILD_OPTIONS_H_
