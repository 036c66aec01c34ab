#include "clrig/fakes/pocl/internal/cache_folder.h"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace clrig::internal {
namespace {

// POCL writes libraries there, and loads them.
bool CanHoldCache(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  struct statvfs system{};
  return std::filesystem::is_directory(folder, error) && access(folder.c_str(), W_OK | X_OK) == 0 &&
         statvfs(folder.c_str(), &system) == 0 && (system.f_flag & ST_NOEXEC) == 0;
}

// In a folder that all users share, someone else may have made it first.
bool MakePrivate(const std::string& folder) {
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid();
}

}  // namespace

std::string Variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string ChoosePoclCache() {
  for (const auto& [variable, below] : {std::pair{"POCL_CACHE_DIR", ""},
                                        {"TEST_TMPDIR", "/pocl"},
                                        {"XDG_CACHE_HOME", "/pocl/kcache"},
                                        {"HOME", "/.cache/pocl/kcache"}}) {
    const std::string root = Variable(variable);
    if (!root.empty() && CanHoldCache(root + below)) return root + below;
  }
  for (const std::string& root :
       {Variable("TMPDIR"), std::string("/tmp"), std::string("/var/tmp")}) {
    const std::string folder = root + "/clrig-cache-" + std::to_string(geteuid());
    if (!root.empty() && MakePrivate(folder) && CanHoldCache(folder)) return folder;
  }
  return "";
}

void GivePoclACache() {
  if (!Variable("POCL_CACHE_DIR").empty()) return;
  const std::string folder = ChoosePoclCache();
  if (!folder.empty()) setenv("POCL_CACHE_DIR", folder.c_str(), /*replace=*/1);
}

}  // namespace clrig::internal
