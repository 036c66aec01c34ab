#include "tools/cli/process/run_environment.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string_view>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/icd/run_directory.h"
#include "clrig/fakes/icd/test_channel.h"
#include "clrig/fakes/pocl/library.h"
#include "clrig/fakes/scripts/guest_files.h"
#include "tools/cli/process/installation.h"

namespace clrig::internal::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLibraryLink = "/libclrig_icd.so";

// Loaders end a layer's path at a colon, and a driver's at a line break.
std::string MakeFolder() {
  for (const char* const parent : {static_cast<const char*>(std::getenv("TMPDIR")), "/tmp"}) {
    if (parent == nullptr || *parent == '\0') continue;
    std::string path = fs::absolute(parent) / "clrig-run-XXXXXX";
    if (path.find_first_of(":\r\n") == std::string::npos && mkdtemp(path.data()) != nullptr)
      return path;
  }
  throw std::runtime_error(
      "cannot make a temporary folder; set TMPDIR to a writable one with no colon in its path");
}

Environment OwnEnvironment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    if (equals != std::string_view::npos)
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

std::string RequirePocl() {
  if (std::optional<std::string> driver = FindPoclLibrary()) return *std::move(driver);
  throw std::runtime_error("cannot use --backend pocl: no .icd file names POCL; see clrig doctor");
}

}  // namespace

RunEnvironment::RunEnvironment(const std::string& backend)
    : path_(MakeFolder()), environment_(OwnEnvironment()) {
  try {
    LeaveOuterRun();
    // Through a link, the library's own path may hold any character.
    const std::string library = path_ + kLibraryLink;
    fs::create_symlink(FindIcdLibrary(), library);
    if (backend != "system") ShowOnly(backend == "sim" ? library : RequirePocl());
    // The engine can no longer see the user's OCL_ICD_VENDORS.
    if (const auto pocl = FindPoclLibrary()) environment_[kPoclLibraryVariable] = *pocl;
    AddLayer(library);
    environment_[icd::kRunDirectoryVariable] = path_;
    environment_.erase(icd::kTestsVariable);
    scripts::PrepareForRuntimes(path_, environment_);
  } catch (...) {
    Remove();
    throw;
  }
}

RunEnvironment::~RunEnvironment() { Remove(); }

void RunEnvironment::Remove() const {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void RunEnvironment::LeaveOuterRun() {
  const char* const outer = std::getenv(icd::kRunDirectoryVariable);
  if (outer == nullptr) return;
  const auto vendors = environment_.find("OCL_ICD_VENDORS");
  if (vendors != environment_.end() && vendors->second == outer) environment_.erase(vendors);
  std::string& layers = environment_["OPENCL_LAYERS"];
  const std::string layer = std::string(outer) + kLibraryLink;
  if (layers.starts_with(layer)) layers.erase(0, layer.size() + 1);
}

// Of the ways to choose drivers, only a folder of .icd files works in every loader.
void RunEnvironment::ShowOnly(const std::string& driver) {
  const std::string file = path_ + "/driver.icd";
  if (!WriteWholeFile(file, driver + '\n')) throw std::runtime_error("cannot write " + file);
  environment_["OCL_ICD_VENDORS"] = path_;
  // The first would add a platform, and the second may name one that is gone.
  environment_.erase("OCL_ICD_FILENAMES");
  environment_.erase("OCL_ICD_DEFAULT_PLATFORM");
}

// First in the list is nearest to the driver. It is also all that ocl-icd leaves to child
// processes.
void RunEnvironment::AddLayer(const std::string& library) {
  std::string& layers = environment_["OPENCL_LAYERS"];
  layers = layers.empty() ? library : library + ':' + layers;
}

}  // namespace clrig::internal::cli
