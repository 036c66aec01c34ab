#include "tools/cli/files/file_roles.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "clrig/fakes/pocl/cache_folder.h"
#include "tools/cli/files/file_paths.h"

namespace clrig::internal::cli {

FileRoles::FileRoles(std::vector<std::string> named) : named_(std::move(named)) {
  const auto add = [this, here = RealPath(".")](const std::string& root, const char* below,
                                                FileRole role) {
    if (root.empty()) return;
    const std::string folder = RealPath(root + below);
    // A folder that holds the current one is not a driver's alone.
    folders_[folder] =
        role == FileRole::kFree && IsAtOrBelow(here, folder) ? FileRole::kCache : role;
  };
  const std::string home = Variable("HOME");
  for (const std::string& caches :
       {home.empty() ? "" : home + "/.cache", Variable("XDG_CACHE_HOME")}) {
    add(caches, "", FileRole::kCache);
    for (const char* driver : {"/pocl", "/mesa_shader_cache", "/neo_compiler_cache", "/comgr"})
      add(caches, driver, FileRole::kFree);
  }
  add(home, "/.nv", FileRole::kFree);
  for (const std::string& folder :
       {ChoosePoclCache(), Variable("CUDA_CACHE_PATH"), std::string("/proc"), std::string("/sys")})
    add(folder, "", FileRole::kFree);
  // A build system may run the program inside its own cache.
  for (const std::string& folder :
       {std::string("."), std::string("/tmp"), home, Variable("TMPDIR"), Variable("TEST_TMPDIR")})
    add(folder, "", FileRole::kResult);
}

bool FileRoles::IsNamed(const std::string& real_path) const {
  return std::ranges::any_of(
      named_, [&](const std::string& named) { return IsAtOrBelow(real_path, named); });
}

FileRole FileRoles::Of(const std::string& real_path) const {
  return IsNamed(real_path) ? FileRole::kResult : IfNotNamed(real_path);
}

FileRole FileRoles::IfNotNamed(const std::string& real_path) const {
  const std::string_view name = std::string_view(real_path).substr(real_path.rfind('/') + 1);
  // Counts of coverage add up over the runs, which is how a sweep shows its error paths.
  if (name.ends_with(".gcda") || name.ends_with(".profraw") || name.starts_with(".coverage.") ||
      (real_path + '/').find("/__pycache__/") != std::string::npos)
    return FileRole::kFree;
  if (name == ".coverage" || name == "gmon.out" ||
      (real_path + '/').find("/.pytest_cache/") != std::string::npos)
    return FileRole::kCache;
  FileRole role = FileRole::kResult;
  for (const auto& [folder, its_role] : folders_) {
    if (IsAtOrBelow(real_path, folder)) role = its_role;
  }
  return role;
}

}  // namespace clrig::internal::cli
