#include "clrig/fakes/report/dependencies.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/places.h"

namespace clrig::internal::report {
namespace {

struct Dependency {
  std::string name{};
  std::string place{};  // fits all of it in a suppression
};

// Each entry of these folders is one package.
constexpr std::array<std::string_view, 6> kPackageFolders = {
    "/site-packages/", "/dist-packages/", "/.nuget/packages/",
    "/_deps/",         "/usr/include/",   "/usr/local/include/"};

constexpr std::array<std::string_view, 7> kLibraryFolders = {
    "/usr/lib/", "/usr/lib64/", "/usr/local/lib/", "/usr/local/lib64/",
    "/lib/",     "/lib64/",     "/nix/store/"};

Dependency PackageIn(std::string_view rest) {
  const std::string entry(rest.substr(0, rest.find('/')));
  if (entry.size() == rest.size()) return {entry.substr(0, entry.find('.')), entry};
  // CMake's FetchContent has NAME-src and NAME-build.
  return {Replaced(Replaced(entry, "-src", ""), "-build", ""), entry + "/*"};
}

Dependency PackageAt(std::string_view path) {
  constexpr std::string_view kOfBazel = "external/";
  if (path.starts_with(kOfBazel)) return PackageIn(path.substr(kOfBazel.size()));
  for (const std::string_view folder : kPackageFolders) {
    if (const size_t at = path.rfind(folder); at != std::string_view::npos)
      return PackageIn(path.substr(at + folder.size()));
  }
  return {};
}

bool IsInstalledLibrary(const std::string& path) {
  const char* const conda = std::getenv("CONDA_PREFIX");
  return std::ranges::any_of(kLibraryFolders, [&](auto each) { return path.starts_with(each); }) ||
         (conda != nullptr && path.starts_with(conda + std::string("/lib/"))) ||
         path.find("/vcpkg_installed/") != std::string::npos ||
         path.find("/.conan2/") != std::string::npos;
}

Dependency DependencyAt(const Finding::Frame& frame) {
  if (frame.origin != Finding::Frame::Origin::kScript) {
    if (Dependency package = PackageAt(frame.module); !package.name.empty()) return package;
    const std::string_view file = BaseName(frame.module);
    const size_t ending = file.find(".so");
    if (ending != std::string_view::npos && IsInstalledLibrary(frame.module)) {
      const std::string name(file.substr(0, ending));
      return {name, name + ".so*"};
    }
  }
  return PackageAt(frame.file);
}

Dependency MakerOf(const Finding& finding) {
  if (finding.rule != "leak" || finding.calls.empty() || finding.calls.back().stack.empty())
    return {};
  const Finding::Call& call = finding.calls.back();
  // A binding that is an extension module releases for the script. It makes all of the script's
  // objects, so those that are merely kept are not its fault.
  if (finding.severity == Severity::kError && !call.hidden.empty() &&
      call.stack.front().origin == Finding::Frame::Origin::kScript) {
    Dependency binding = PackageAt(call.hidden.front().module);
    if (!binding.name.empty() && binding.name != "_cffi_backend") return binding;
  }
  return DependencyAt(call.stack.front());
}

// Under a script, code without lines is passed over too, such as a NuGet package's.
void ShowCaller(Finding::Call& call) {
  std::vector<Finding::Frame>& stack = call.stack;
  const bool has_script =
      std::ranges::count(stack, Finding::Frame::Origin::kScript, &Finding::Frame::origin) > 0;
  const auto own = std::ranges::find_if(stack, [has_script](const Finding::Frame& frame) {
    return !IsDependency(frame) && !(has_script && frame.file.empty());
  });
  if (own == stack.begin() || own == stack.end()) return;
  stack.front().is_wrapper = true;
  call.hidden.insert(call.hidden.end(), stack.begin() + 1, own);
  stack.erase(stack.begin() + 1, own);
}

}  // namespace

std::string DependencyOf(const Finding::Frame& frame) { return DependencyAt(frame).name; }

std::string MakerOfLeak(const Finding& finding) { return MakerOf(finding).name; }

void AttributeToDependencies(Finding& finding) {
  std::ranges::for_each(finding.calls, ShowCaller);
  const Dependency maker = MakerOf(finding);
  if (maker.name.empty()) return;
  finding.message = Replaced(finding.message, " made here ", " made by " + maker.name + ' ');
  // It may have handed the object over, as CLBlast does with events.
  finding.fix = "release it if " + maker.name +
                " gave it to you; otherwise have it clear its caches, or tell its makers and "
                "suppress \"leak " +
                maker.place + '"';
}

}  // namespace clrig::internal::report
