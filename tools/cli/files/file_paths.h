// Paths as the kernel reads them.

#ifndef CLRIG_TOOLS_CLI_FILES_FILE_PATHS_H_
#define CLRIG_TOOLS_CLI_FILES_FILE_PATHS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clrig::internal::cli {

// An absolute path without links, dots and double slashes; the file need not exist. A link at the
// end stays unless `follows`. `process` is the folder that /proc/self stands for, which is where
// /dev/stdout leads. Nothing for a loop of links, or for an open file that has no name.
std::optional<std::string> ResolvePath(const std::string& absolute, bool follows,
                                       const std::string& process);

// The same for this process, from its current folder, and following every link.
std::string RealPath(const std::string& path);

bool IsAtOrBelow(std::string_view path, std::string_view folder);

// `root` itself comes first, even if there is no such file. No link is followed.
std::vector<std::string> PathsAtOrBelow(const std::string& root);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_FILES_FILE_PATHS_H_
