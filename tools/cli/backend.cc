#include "clrig/tools/cli/backend.h"

#include <stdexcept>

#include <fmt/core.h>

#include "clrig/runtime/system_api.h"

namespace clrig::internal::cli {

std::vector<Option> BackendOptions::Declare() {
  return {{.name = "--backend",
           .help = "pocl: POCL's CPU device; system: the ICD loader's first device",
           .target = &backend_,
           .value_name = "NAME",
           .choices = {"pocl", "system"}}};
}

Backend BackendOptions::Open() const {
  const bool is_pocl = backend_ == "pocl";
  Backend backend;
  if (is_pocl)
    backend.device = {.platform = "Portable Computing Language", .type = CL_DEVICE_TYPE_CPU};
  try {
    backend.api = std::make_unique<SystemApi>();
    const Device device = FindDevices(*backend.api, backend.device).front();
    backend.description =
        fmt::format(R"(platform "{}", device "{}")", device.GetPlatform().Info<CL_PLATFORM_NAME>(),
                    device.Info<CL_DEVICE_NAME>());
  } catch (const Error& error) {
    const bool may_lack_cache = is_pocl && error.code() == CL_DEVICE_NOT_FOUND;
    throw std::runtime_error(fmt::format(
        "cannot use --backend {}: {}{}", backend_, error.what(),
        may_lack_cache ? "; POCL needs a folder that it can write, which POCL_CACHE_DIR names"
                       : ""));
  }
  return backend;
}

}  // namespace clrig::internal::cli
