// The fixture of the tests that need a working device. They rely on the specification alone, so
// any table can run them: link them with a definition of NewBackend.

#ifndef CLRIG_TESTS_RUNTIME_DEVICE_FIXTURE_H_
#define CLRIG_TESTS_RUNTIME_DEVICE_FIXTURE_H_

#include <memory>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/tests/runtime/errors.h"
#include "clrig/tests/runtime/ledger.h"

namespace clrig::test {

struct Backend {
  std::shared_ptr<Api> api;
  DeviceConfig config;  // tests that need two devices are skipped if it finds one
};

// Called once for each test.
Backend NewBackend();

class DeviceTest : public testing::Test {
 public:
  DeviceTest();
  ~DeviceTest() override;

  bool HasSvm() const;
  bool HasImages() const { return device.Info<CL_DEVICE_IMAGE_SUPPORT>() == CL_TRUE; }

  Backend backend = NewBackend();
  Ledger api{*backend.api};
  Device device;
  Context context;
  Queue queue;
};

using Ints = std::vector<cl_int>;

inline Ints Iota(size_t size) {
  Ints values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

}  // namespace clrig::test

#define CLRIG_EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

#endif  // CLRIG_TESTS_RUNTIME_DEVICE_FIXTURE_H_
