// A test program that uses the system's OpenCL, as any existing one does.

#include <vector>

#include <gtest/gtest.h>

#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/runtime/system_api.h"

namespace {

std::vector<int> RoundTrip(const std::vector<int>& values) {
  clrig::SystemApi api;
  const clrig::Device device = clrig::FindDevices(api).front();
  const clrig::Context context(device);
  const clrig::Buffer buffer(context, values);
  return clrig::Queue(context, device).Read(buffer);
}

TEST(Host, KeepsOneValue) { EXPECT_EQ(RoundTrip({7}), std::vector{7}); }

TEST(Host, KeepsTheOrder) { EXPECT_EQ(RoundTrip({1, 2, 3}), (std::vector{1, 2, 3})); }

}  // namespace
