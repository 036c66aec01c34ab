#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "fakes/scripts/runtimes/runtimes.h"

namespace clrig::internal::scripts {
namespace {

// How the names of assemblies begin: the language's own, test runners, and OpenCL's bindings.
constexpr std::array<std::string_view, 15> kBindingAssemblies = {
    "mscorlib.", "System.", "Microsoft.",  "FSharp.",         "nunit.",
    "nunit-",    "xunit.",  "MSTest.",     "Cloo.",           "ILGPU.",
    "NOpenCL.",  "OpenTK.", "OpenCL.Net.", "OpenCL.NetCore.", "Silk.NET."};

}  // namespace

Finding::Frame FrameOf(ManagedCall call) {
  using enum Finding::Frame::Origin;
  // Enough for one unoptimised call and a check of its result.
  constexpr uint32_t kMostBytesOfAWrapper = 96;
  const std::string name = call.assembly.substr(call.assembly.rfind('/') + 1);
  const bool is_binding = std::ranges::any_of(
      kBindingAssemblies, [&name](std::string_view prefix) { return name.starts_with(prefix); });
  return {.function = std::move(call.method),
          .file = std::move(call.file),
          .line = call.line,
          .module = std::move(call.assembly),
          .address = call.offset,
          .is_wrapper = call.code_size <= kMostBytesOfAWrapper,
          .origin = is_binding ? kBinding : kScript};
}

}  // namespace clrig::internal::scripts
