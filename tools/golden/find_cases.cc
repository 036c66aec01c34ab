#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "clrig/tools/golden/golden.h"
#include "clrig/tools/golden/piglit/piglit.h"

namespace clrig {
namespace {

namespace fs = std::filesystem;

bool IsCaseFile(const fs::path& path) {
  const std::string name = path.filename();
  // macOS and Emacs leave files of their own beside a case.
  if (name.starts_with("._") || name.starts_with(".#")) return false;
  return name.ends_with(".golden.toml") || internal::golden::IsPiglitFile(path);
}

std::vector<std::string> ListFolder(const std::string& folder) {
  std::vector<std::string> cases;
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (IsCaseFile(entry.path()) && !entry.is_directory()) cases.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    throw std::runtime_error(folder +
                             ": cannot search all of the folder: " + error.code().message());
  }
  std::ranges::sort(cases);
  return cases;
}

}  // namespace

std::vector<std::string> FindGoldenCases(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw std::runtime_error(path + ": " + error.message());
  if (!is_directory(status)) return {path};
  std::vector<std::string> cases = ListFolder(path);
  if (cases.empty())
    throw std::runtime_error(path + ": no *.golden.toml file is in or below this folder");
  return cases;
}

}  // namespace clrig
