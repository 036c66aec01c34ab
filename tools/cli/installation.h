// Where the things are that the command needs at run time.

#ifndef CLRIG_TOOLS_CLI_INSTALLATION_H_
#define CLRIG_TOOLS_CLI_INSTALLATION_H_

#include <optional>
#include <string>

namespace clrig::internal::cli {

// The ICD and layer that belong to this command, in an installed prefix or in Bazel's output.
// Throws if the library is missing.
std::string FindIcdLibrary();

// POCL's library, if an .icd file names it.
std::optional<std::string> FindPoclDriver();

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_INSTALLATION_H_
