// The system table on machines that lack something.

#include "clrig/runtime/system_api.h"

#include <cstdlib>

#include <gtest/gtest.h>

#include "clrig/runtime/forwarding_api.h"
#include "clrig/runtime/platform.h"
#include "clrig/tests/runtime/errors.h"

namespace clrig::test {
namespace {

constexpr const char* kOldLoader = "tests/runtime/libold_loader.so";

TEST(SystemApi, NoLoaderIsAClearError) {
  const std::string message = ErrorOf([] { const SystemApi api("libNoSuchOpenCL.so.1"); });
  EXPECT_PRED_FORMAT2(testing::IsSubstring,
                      R"(cannot open the OpenCL loader "libNoSuchOpenCL.so.1")", message);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "install one", message);
}

// The loader reads its variables once, and nothing else in this program opens it.
TEST(SystemApi, NoPlatformIsAClearError) {
  setenv("OCL_ICD_VENDORS", testing::TempDir().c_str(), /*replace=*/1);
  unsetenv("OCL_ICD_FILENAMES");
  SystemApi api;
  EXPECT_EQ(ErrorOf([&] { FindDevices(api); }),
            "clGetPlatformIDs failed with CL_PLATFORM_NOT_FOUND_KHR: no OpenCL platform is "
            "installed; install a driver, such as pocl-opencl-icd");
}

TEST(SystemApi, AnOlderLoaderServesWhatItHasAndNamesWhatItLacks) {
  SystemApi api(kOldLoader);
  EXPECT_EQ(Platform::All(api).size(), 2U);
  EXPECT_EQ(
      ErrorOf([&] { api.clCreateCommandQueueWithProperties(nullptr, nullptr, nullptr, nullptr); }),
      "clCreateCommandQueueWithProperties failed with CL_INVALID_OPERATION: the OpenCL loader "
      "\"tests/runtime/libold_loader.so\" lacks this function; install a newer one");
  EXPECT_EQ(Caught([&] { api.clSVMFree(nullptr, nullptr); }).call(), "clSVMFree");
}

TEST(SystemApi, ResolvesAnExtensionOnlyOnAPlatformThatAdvertisesIt) {
  SystemApi api(kOldLoader);
  const std::vector<Platform> platforms = Platform::All(api);
  cl_device_id with = platforms.at(0).Devices().at(0).get();
  cl_device_id without = platforms.at(1).Devices().at(0).get();
  EXPECT_EQ(api.clRetainDeviceEXT(with), -7777);
  EXPECT_EQ(Caught<MissingExtensionError>([&] { api.clRetainDeviceEXT(without); }).extension(),
            "cl_ext_device_fission");
  EXPECT_THROW(api.clReleaseDeviceEXT(with), MissingExtensionError);  // advertised, but no address
  EXPECT_EQ(api.clRetainDeviceEXT(nullptr), CL_INVALID_DEVICE);
}

TEST(ForwardingApi, PassesOnWhatItDoesNotOverride) {
  struct NoDevices : ForwardingApi {
    using ForwardingApi::ForwardingApi;
    cl_int clGetDeviceIDs(cl_platform_id /*platform*/, cl_device_type /*type*/,
                          cl_uint /*capacity*/, cl_device_id* /*out*/,
                          cl_uint* /*count*/) override {
      return CL_DEVICE_NOT_FOUND;
    }
  };
  SystemApi system(kOldLoader);
  NoDevices api(system);
  const Platform platform = Platform::All(api).at(0);
  EXPECT_EQ(platform.Info<CL_PLATFORM_VERSION>(), "OpenCL 1.2 old");
  EXPECT_TRUE(platform.Devices().empty());
}

TEST(ErrorCodes, GoToNamesAndBack) {
  EXPECT_EQ(ErrorName(-30), "CL_INVALID_VALUE");
  EXPECT_EQ(ErrorName(-9999), "error -9999");
  EXPECT_EQ(ErrorFromName("CL_OUT_OF_RESOURCES"), -5);
  EXPECT_FALSE(ErrorFromName("CL_INVALID").has_value());
}

}  // namespace
}  // namespace clrig::test
