#include "clrig/fakes/pocl/library.h"

#include <filesystem>
#include <fstream>
#include <system_error>

#include "clrig/fakes/pocl/cache_folder.h"

namespace clrig::internal {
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

std::optional<std::string> FindPoclLibrary() {
  if (std::string chosen = Variable(kPoclLibraryVariable); !chosen.empty()) return chosen;
  if (auto library = FindPoclIn(Variable("OCL_ICD_VENDORS"))) return library;
  return FindPoclIn("/etc/OpenCL/vendors");
}

}  // namespace clrig::internal
