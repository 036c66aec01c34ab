#include "clrig/fakes/report/script_places.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include "clrig/fakes/report/places.h"

namespace clrig::internal::report {
namespace {

using Origin = Finding::Frame::Origin;

// By how the name of its executable or library begins.
constexpr std::array<std::string_view, 6> kRuntimeModules = {
    "python3", "libpython3", "_ctypes.", "_cffi_backend.", "mono-sgen", "libmonosgen"};

bool IsInRuntime(const Finding::Frame& frame) {
  // A program may have the interpreter linked in.
  return frame.function.starts_with("_PyEval_") || BaseName(frame.module) == "python" ||
         std::ranges::any_of(kRuntimeModules, [&frame](std::string_view prefix) {
           return BaseName(frame.module).starts_with(prefix);
         });
}

}  // namespace

void PreferScriptLines(Finding::Call& call) {
  const auto has = [&call](Origin origin) {
    return std::ranges::count(call.stack, origin, &Finding::Frame::origin) > 0;
  };
  const bool has_script = has(Origin::kScript);
  if (!has_script && !has(Origin::kBinding)) return;
  bool is_beyond_runtime = false;
  for (Finding::Frame& frame : std::exchange(call.stack, {})) {
    bool is_hidden = frame.origin == Origin::kBinding;
    if (frame.origin == Origin::kNative) {
      is_beyond_runtime |= IsInRuntime(frame);
      is_hidden =
          is_beyond_runtime || (has_script && frame.module.find("/pyopencl/") != std::string::npos);
    }
    (is_hidden ? call.hidden : call.stack).push_back(std::move(frame));
  }
  if (!has_script) return;
  // The line of the script matters, however large the native function is.
  const auto first = std::ranges::find(call.stack, Origin::kScript, &Finding::Frame::origin);
  if (first != call.stack.begin()) std::prev(first)->is_wrapper = true;
}

}  // namespace clrig::internal::report
