#include "tools/cli/process/installation.h"

#include <filesystem>
#include <stdexcept>

namespace clrig::internal::cli {

namespace fs = std::filesystem;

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

}  // namespace clrig::internal::cli
