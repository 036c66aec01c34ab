#include "clrig/tests/support/pocl.h"

#include "clrig/fakes/pocl/pocl_api.h"
#include "clrig/runtime/platform.h"

namespace clrig::test {

void PreparePocl() { internal::PreparePoclForSandbox(); }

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
