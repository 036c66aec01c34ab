#include "clrig/tools/cli/installation.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace clrig::internal::cli {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> FindPoclIn(const fs::path& folder) {
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    const fs::path& file = entry.path();
    std::string library;
    if (file.extension() != ".icd" || !std::getline(std::ifstream(file), library)) continue;
    library.erase(library.find_last_not_of(" \t\r") + 1);
    if (fs::path(library).filename().string().starts_with("libpocl")) return library;
  }
  return std::nullopt;
}

}  // namespace

std::string FindIcdLibrary() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path installed = folder.parent_path() / "lib/clrig/libclrig_icd.so";
  const fs::path built = folder.parent_path().parent_path() / "fakes/icd/libclrig_icd.so";
  for (const fs::path& library : {installed, built}) {
    std::error_code unreadable;
    if (fs::exists(library, unreadable)) return library;
  }
  throw std::runtime_error(installed.string() +
                           " is missing; install clrig again, and move the prefix only as a whole");
}

std::optional<std::string> FindPoclDriver() {
  if (const char* const folder = std::getenv("OCL_ICD_VENDORS")) {
    if (std::optional<std::string> library = FindPoclIn(folder)) return library;
  }
  return FindPoclIn("/etc/OpenCL/vendors");
}

}  // namespace clrig::internal::cli
