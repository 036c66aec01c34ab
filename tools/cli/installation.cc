#include "clrig/tools/cli/installation.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace clrig::internal::cli {
namespace {

namespace fs = std::filesystem;

void AddDrivers(const fs::path& folder, std::vector<std::string>& drivers) {
  std::error_code unreadable;
  std::vector<fs::path> files(fs::directory_iterator(folder, unreadable), {});
  std::ranges::sort(files);
  for (const fs::path& file : files) {
    std::string library;
    if (file.extension() != ".icd" || !std::getline(std::ifstream(file), library)) continue;
    library.erase(library.find_last_not_of(" \t\r") + 1);
    if (!library.empty() && std::ranges::count(drivers, library) == 0) drivers.push_back(library);
  }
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

std::vector<std::string> SystemDrivers() {
  std::vector<std::string> drivers;
  if (const char* const folder = std::getenv("OCL_ICD_VENDORS")) AddDrivers(folder, drivers);
  AddDrivers("/etc/OpenCL/vendors", drivers);
  return drivers;
}

std::optional<std::string> FindPoclDriver() {
  for (const std::string& driver : SystemDrivers()) {
    if (fs::path(driver).filename().string().starts_with("libpocl")) return driver;
  }
  return std::nullopt;
}

}  // namespace clrig::internal::cli
