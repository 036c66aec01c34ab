// Where the things are that the command needs at run time.

#ifndef CLRIG_TOOLS_CLI_INSTALLATION_H_
#define CLRIG_TOOLS_CLI_INSTALLATION_H_

#include <optional>
#include <string>
#include <vector>

namespace clrig::internal::cli {

// The ICD and layer that belong to this command, in an installed prefix or in Bazel's output.
// Throws if the library is missing.
std::string FindIcdLibrary();

// The libraries that the system's .icd files name.
std::vector<std::string> SystemDrivers();

// POCL's among them, if it is installed.
std::optional<std::string> FindPoclDriver();

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_INSTALLATION_H_
