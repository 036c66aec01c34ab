// A user's test, with clrig::fakes alone.

#include "clrig/fakes/mock/mock_api.h"
#include "clrig/runtime/error.h"
#include "clrig/runtime/platform.h"

namespace {

TEST(Installed, MockFailsTheRuntime) {
  testing::StrictMock<clrig::MockApi> api;
  EXPECT_CALL(api, clGetPlatformIDs).WillOnce(clrig::FailWith(CL_OUT_OF_HOST_MEMORY));
  EXPECT_THAT([&] { clrig::Platform::All(api); },
              testing::ThrowsMessage<clrig::Error>(testing::HasSubstr("CL_OUT_OF_HOST_MEMORY")));
}

}  // namespace
