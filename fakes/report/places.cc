#include "clrig/fakes/report/places.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <sstream>
#include <utility>
#include <vector>

#include "clrig/fakes/model/call_table.h"
#include "clrig/fakes/report/dependencies.h"
#include "clrig/fakes/report/latest_call.h"
#include "clrig/fakes/report/modules.h"
#include "clrig/fakes/report/script_places.h"
#include "clrig/fakes/report/symbolizer.h"

namespace clrig::internal::report {
namespace {

using Words = std::initializer_list<std::string_view>;

bool StartsWithAny(std::string_view text, Words prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
}

bool ContainsAny(std::string_view text, Words parts) {
  return std::ranges::any_of(parts,
                             [&](auto part) { return text.find(part) != std::string_view::npos; });
}

// Loaders and compilers add endings to the names, as in clFinish_hid and clFinish.cold.
bool IsEntryPoint(std::string_view name) {
  return std::ranges::any_of(AllCalls(),
                             [&](const CallInfo& call) { return name.starts_with(call.name); });
}

bool IsLibrarySymbol(std::string_view mangled) {
  if (!mangled.starts_with("_Z"))
    return mangled == "_start" || mangled == kClangsTerminate || IsEntryPoint(mangled);
  if (ContainsAny(mangled, {"_Test8TestBodyEv"})) return false;
  if (mangled.starts_with("_ZL") && ContainsAny(mangled, {"__gthread_"})) return true;
  // The outermost namespace follows the marks of local, nested and qualified names.
  mangled.remove_prefix(std::min(mangled.find_first_not_of("_ZNKRO"), mangled.size()));
  return StartsWithAny(mangled,
                       {"5clrig", "2cl", "5boost7compute", "7testing", "St", "9__gnu_cxx"});
}

// The folder of clrig's sources as the compiler saw it, which is empty in its own workspace.
constexpr std::string_view kSourceRoot =
    std::string_view(__FILE__).substr(0, std::string_view(__FILE__).rfind("fakes/report/"));

// Of C++, of C or of the compiler. Some lie in a folder for the target, as in
// /usr/include/x86_64-linux-gnu/c++/12/bits/gthr-default.h.
bool IsStandardHeader(const std::string& file) {
  if (ContainsAny(file, {"/include/c++/", "/lib/gcc/", "/lib64/gcc/", "/lib/clang/"})) return true;
  const size_t folder = file.rfind("/include/");
  if (folder == std::string::npos) return false;
  const std::string_view name = std::string_view(file).substr(folder + sizeof("/include"));
  if (ContainsAny(name, {"/c++/"}) && ContainsAny(name, {"/bits/", "/ext/", "/v1/"})) return true;
  return file.substr(0, folder).ends_with("/usr") &&
         (ContainsAny('/' + std::string(name), {"/bits/"}) ||
          StartsWithAny(name, {"pthread.h", "stdio.h", "stdlib.h", "string.h", "wchar.h"}));
}

bool IsLibraryFile(const std::string& file, std::string_view mangled) {
  if (IsStandardHeader('/' + file) ||
      ContainsAny('/' + file, {"/clrig/runtime/", "/clrig/fakes/", "/clrig/tools/", "/opencl.hpp",
                               "/cl2.hpp", "/cl.hpp", "/boost/compute/", "/include/gtest/",
                               "/include/gmock/", "/googletest/src/"})) {
    return true;
  }
  // A user's workspace may have folders of these names too.
  return file.starts_with(kSourceRoot) &&
         StartsWithAny(file.substr(kSourceRoot.size()), {"runtime/", "fakes/", "tools/"}) &&
         (ContainsAny(mangled, {"5clrig"}) || IsLibrarySymbol(mangled) ||
          file.ends_with("tools/cli/main.cc"));
}

bool IsUsers(const Finding::Frame& frame, const Symbol& symbol) {
  return frame.file.empty() ? !IsLibrarySymbol(symbol.mangled_name)
                            : !IsLibraryFile(frame.file, symbol.mangled_name);
}

bool IsThin(const Finding::Frame& frame, const Symbol& symbol) {
  // Enough for one unoptimised call and a check of its result.
  constexpr uint64_t kMostBytes = 256;
  const bool inlined = &frame != &symbol.frames.back();
  const bool in_header = frame.file.ends_with(".h") || frame.file.ends_with(".hpp");
  return inlined || in_header || (symbol.size > 0 && symbol.size <= kMostBytes);
}

std::vector<Finding::Frame> UsersFrames(const std::vector<Finding::Frame>& stack) {
  std::vector<Finding::Frame> frames;
  bool callee_is_thin = false;
  for (const Finding::Frame& raw : stack) {
    if (!raw.file.empty() || !raw.function.empty()) {
      frames.push_back(raw);
      continue;
    }
    if (raw.module.empty() || IsSystemModule(raw.module)) {
      callee_is_thin = false;
      continue;
    }
    const Symbol& symbol = Symbolize(raw.module, raw.address);
    for (const Finding::Frame& frame : symbol.frames) {
      const bool is_users = IsUsers(frame, symbol);
      if (is_users && callee_is_thin) frames.back().is_wrapper = true;
      if (is_users) frames.push_back(frame);
      callee_is_thin = is_users && IsThin(frame, symbol);
    }
  }
  return frames;
}

}  // namespace

bool IsSystemModule(std::string_view path) {
  return StartsWithAny(BaseName(path),
                       {"libclrig_icd.so", "libOpenCL.so", "libpocl", "libc.so", "libpthread.so",
                        "libstdc++.so", "libc++.so", "libgcc_s.so", "ld-linux", "libasan.so",
                        "libtsan.so", "libgtest", "libgmock", "libffi.so"});
}

void Resolve(Finding& finding) {
  FindModules(finding);
  for (Finding::Call& call : finding.calls) {
    call.stack = UsersFrames(call.stack);
    PreferScriptLines(call);
  }
  AttributeToDependencies(finding);
}

// A script has more layers, such as decorators, between a call and the line that means it.
size_t MostFramesShown(const Finding::Call& call) {
  return !call.stack.empty() && call.stack.back().origin == Finding::Frame::Origin::kScript ? 8 : 3;
}

std::span<const Finding::Frame> ShownFrames(const Finding::Call& call) {
  const size_t most = std::min(call.stack.size(), MostFramesShown(call));
  size_t shown = std::min<size_t>(most, 1);
  while (shown < most && call.stack[shown - 1].is_wrapper) ++shown;
  return std::span(call.stack).first(shown);
}

const Finding::Frame* MainPlace(const Finding& finding) {
  const Finding::Call* const latest = LatestCall(finding);
  if (latest == nullptr) return nullptr;
  const auto own = std::ranges::find_if_not(latest->stack, IsDependency);
  return own == latest->stack.end() ? &latest->stack.front() : &*own;
}

std::string PlaceOf(const Finding::Frame& frame) {
  if (!frame.file.empty())
    return frame.line > 0 ? frame.file + ':' + std::to_string(frame.line) : frame.file;
  std::ostringstream offset;
  offset.imbue(std::locale::classic());
  offset << BaseName(frame.module) << "+0x" << std::hex << frame.address;
  return frame.function.empty() ? offset.str() : frame.function + " (" + offset.str() + ')';
}

Finding::Frame FrameOf(const Finding::Site& site) {
  return {.function = site.kernel,
          .file = site.file.empty() ? kStringSource : site.file,
          .line = site.line};
}

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace clrig::internal::report
