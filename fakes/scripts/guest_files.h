// What the command lays out for the runtimes of the program that it runs.

#ifndef CLRIG_FAKES_SCRIPTS_GUEST_FILES_H_
#define CLRIG_FAKES_SCRIPTS_GUEST_FILES_H_

#include <map>
#include <string>

namespace clrig::internal::scripts {

// Below the run's folder.
inline constexpr const char* kFramesAssembly = "/Clrig.Frames.dll";

// Writes the files into `folder`, and names them in `environment`. Throws std::runtime_error.
void PrepareForRuntimes(const std::string& folder, std::map<std::string, std::string>& environment);

}  // namespace clrig::internal::scripts

#endif  // CLRIG_FAKES_SCRIPTS_GUEST_FILES_H_
