#include "clrig/tests/support/pocl.h"

#include <cstdlib>
#include <string>

#include "clrig/runtime/platform.h"

namespace clrig::test {

void PreparePocl() {
  if (const char* const folder = std::getenv("TEST_TMPDIR")) {
    setenv("POCL_CACHE_DIR", (std::string(folder) + "/pocl").c_str(), /*replace=*/0);
  }
  setenv("PATH", "/usr/local/bin:/usr/bin:/bin", /*replace=*/0);
  // Otherwise each new local size compiles the kernel again.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", /*replace=*/0);
}

SystemApi& PoclApi() {
  static auto* const api = [] {
    PreparePocl();
    return new SystemApi;
  }();
  return *api;
}

Device PoclDevice() {
  return FindDevices(PoclApi(), {.platform = "Portable Computing Language"}).front();
}

}  // namespace clrig::test
