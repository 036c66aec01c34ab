#include "clrig/fakes/pocl/cache_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace clrig::internal {
namespace {

bool IsFull(const std::string& folder) {
  constexpr size_t kRoomForABuild = size_t{4} << 20U;
  struct statvfs system{};
  if (folder.empty()) return false;
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return error.value() == ENOSPC || error.value() == EDQUOT;
  // A file system of no size has no limit.
  if (statvfs(folder.c_str(), &system) == 0 && system.f_blocks != 0 &&
      system.f_bavail * system.f_frsize < kRoomForABuild)
    return true;
  // Only a write shows a quota, or a lack of inodes.
  const int file = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
  const bool is_full = (file < 0 || write(file, "", 1) < 0) && (errno == ENOSPC || errno == EDQUOT);
  if (file >= 0) close(file);
  return is_full;
}

// POCL writes libraries there, and loads them.
bool CanHoldCache(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  struct statvfs system{};
  return std::filesystem::is_directory(folder, error) && access(folder.c_str(), W_OK | X_OK) == 0 &&
         statvfs(folder.c_str(), &system) == 0 && (system.f_flag & ST_NOEXEC) == 0 &&
         !IsFull(folder);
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

void RequireRoomInCache(const std::string& folder) {
  if (!IsFull(folder)) return;
  throw std::runtime_error("the disk of the kernel cache \"" + folder +
                           "\" is full; make room, or name another folder in POCL_CACHE_DIR");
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
  const std::string named = Variable("POCL_CACHE_DIR");
  if (!named.empty() && !IsFull(named)) return;
  const std::string folder = ChoosePoclCache();
  if (!folder.empty()) setenv("POCL_CACHE_DIR", folder.c_str(), /*replace=*/1);
}

}  // namespace clrig::internal
