#include "tools/cli/files/file_paths.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

namespace clrig::internal::cli {

std::optional<std::string> ResolvePath(const std::string& absolute, bool follows,
                                       const std::string& process) {
  constexpr int kMostLinks = 42;  // the kernel's 40, and those that lead through /proc
  std::string done;
  std::string rest = absolute;
  for (int links = 0; !rest.empty();) {
    const size_t slash = rest.find('/');
    const std::string part = rest.substr(0, slash);
    rest.erase(0, slash == std::string::npos ? slash : slash + 1);
    if (part == "..") done.erase(std::min(done.rfind('/'), done.size()));
    if (part.empty() || part == "." || part == "..") continue;
    std::string next = done + '/' + part;
    if (next == "/proc/self" || next == "/proc/thread-self") next = process;
    std::error_code no_link;
    const std::string target = std::filesystem::read_symlink(next, no_link);
    if (no_link || (slash == std::string::npos && !follows)) {
      done = std::move(next);
      continue;
    }
    if (++links > kMostLinks || (done.starts_with("/proc/") && target.ends_with(" (deleted)")))
      return std::nullopt;
    if (target.starts_with('/')) done.clear();
    rest.insert(0, target + '/');
  }
  return done.empty() ? "/" : done;
}

std::string RealPath(const std::string& path) {
  const std::string absolute = path.starts_with('/') ? path : "/proc/self/cwd/" + path;
  return ResolvePath(absolute, true, "/proc/" + std::to_string(getpid())).value_or(absolute);
}

bool IsAtOrBelow(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

std::vector<std::string> PathsAtOrBelow(const std::string& root) {
  namespace fs = std::filesystem;
  std::vector<std::string> paths = {root};
  std::error_code error;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (!fs::is_directory(fs::symlink_status(paths[i], error))) continue;
    for (fs::directory_iterator entry(paths[i], error), end; !error && entry != end;
         entry.increment(error))
      paths.push_back(entry->path());
  }
  return paths;
}

}  // namespace clrig::internal::cli
