// Where the command finds its own files at run time.

#ifndef CLRIG_TOOLS_CLI_PROCESS_INSTALLATION_H_
#define CLRIG_TOOLS_CLI_PROCESS_INSTALLATION_H_

#include <string>

namespace clrig::internal::cli {

// The ICD and layer that belong to this command, in an installed prefix or in Bazel's output.
// Throws if the library is missing.
std::string FindIcdLibrary();

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_INSTALLATION_H_
