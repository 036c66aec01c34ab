#include <cstdlib>

#include "clrig/tests/runtime/device/fixture.h"
#include "clrig/tests/support/pocl.h"

namespace clrig::test {

Backend NewBackend() {
  // Read at POCL's first call.
  [[maybe_unused]] static const int kTwoDevices =
      setenv("POCL_DEVICES", "pthread pthread", /*replace=*/1);
  return {.api = std::shared_ptr<Api>(&PoclApi(), [](Api*) {}),
          .config = {.platform = "Portable Computing Language"}};
}

}  // namespace clrig::test
