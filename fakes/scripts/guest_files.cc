#include "clrig/fakes/scripts/guest_files.h"

#include <filesystem>
#include <stdexcept>
#include <string_view>

#include "clrig/fakes/base/file.h"
#include "fakes/scripts/guests/embedded.h"

namespace clrig::internal::scripts {
namespace {

void WriteGuest(const std::filesystem::path& path, std::string_view bytes) {
  std::filesystem::create_directories(path.parent_path());
  if (!WriteWholeFile(path, bytes)) throw std::runtime_error("cannot write " + path.string());
}

void Extend(std::string& list, char separator, const std::string& item) {
  list += list.empty() ? item : separator + item;
}

}  // namespace

void PrepareForRuntimes(const std::string& folder,
                        std::map<std::string, std::string>& environment) {
  if (!kFramesAssemblyBytes.empty()) WriteGuest(folder + kFramesAssembly, kFramesAssemblyBytes);

  // As an installed package, since pytest would fail if PYTEST_PLUGINS named a module that a
  // script has taken off the path.
  const std::string python = folder + "/python";
  WriteGuest(python + "/clrig_pytest.py", kPytestPlugin);
  WriteGuest(python + "/clrig-0.dist-info/METADATA",
             "Metadata-Version: 2.1\nName: clrig\nVersion: 0\n");
  WriteGuest(python + "/clrig-0.dist-info/entry_points.txt", "[pytest11]\nclrig = clrig_pytest\n");
  Extend(environment["PYTHONPATH"], ':', python);

  Extend(environment["MONO_ENV_OPTIONS"], ' ', "--debug");
  // Else a method loses its frame at whatever moment .NET finds time to optimise its caller.
  environment.try_emplace("DOTNET_JitNoInline", "1");
}

}  // namespace clrig::internal::scripts
