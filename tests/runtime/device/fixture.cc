#include "clrig/tests/runtime/device/fixture.h"

#include "clrig/runtime/internal/text.h"

namespace clrig::test {

DeviceTest::DeviceTest()
    : device(FindDevices(api, backend.config).front()), context(device), queue(context, device) {}

DeviceTest::~DeviceTest() { EXPECT_EQ(api.clFinish(queue.get()), CL_SUCCESS); }

bool DeviceTest::HasSvm() const {
  return internal::ParseVersion(device.Info<CL_DEVICE_VERSION>()).first >= 2 &&
         device.Info<CL_DEVICE_SVM_CAPABILITIES>() != 0;
}

}  // namespace clrig::test
