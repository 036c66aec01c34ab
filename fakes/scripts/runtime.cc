#include "clrig/fakes/scripts/runtime.h"

#include <array>
#include <string_view>
#include <utility>

#include "clrig/fakes/report/modules.h"
#include "fakes/scripts/runtimes/runtimes.h"

namespace clrig::internal::scripts {
namespace {

// By how the name of its executable or library begins.
constexpr std::array<std::pair<std::string_view, const char*>, 12> kOtherRuntimes = {{
    {"libjvm.so", "Java"},
    {"libjulia", "Julia"},
    {"liblua", "Lua"},
    {"lua5.", "Lua"},
    {"luajit", "Lua"},
    {"libnode.so", "Node.js"},
    {"liboctinterp", "Octave"},
    {"libperl.so", "Perl"},
    {"libpypy", "PyPy"},
    {"libR.so", "R"},
    {"libruby", "Ruby"},
    {"libtcl", "Tcl"},
}};

std::string OtherRuntimeIn(std::span<const uintptr_t> native) {
  bool is_foreign = IsCalledByGeneratedCode(native);
  for (const uintptr_t address : native) {
    const std::string_view path = report::ModuleOf(address).path;
    const std::string_view name = path.substr(path.rfind('/') + 1);
    for (const auto& [prefix, runtime] : kOtherRuntimes) {
      if (name.starts_with(prefix)) return runtime;
    }
    is_foreign |= name.starts_with("libffi.so") || name == "node" || name == "perl";
  }
  return is_foreign ? "this program's runtime" : "";
}

}  // namespace

bool IsCalledByGeneratedCode(std::span<const uintptr_t> native) {
  return !native.empty() && report::ModuleOf(native.back()).path.empty();
}

Runtimes FindRuntimes(std::span<const uintptr_t> native, const std::string& folder) {
  Runtimes runtimes;
  // If Python and .NET share a process, only the latter can tell whether it made a call.
  FindDotnet(folder, runtimes);
  FindMono(runtimes);
  FindCPython(runtimes);
  if (runtimes.known.empty() && runtimes.unknown.empty()) runtimes.unknown = OtherRuntimeIn(native);
  return runtimes;
}

}  // namespace clrig::internal::scripts
