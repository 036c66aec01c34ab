#include "clrig/fakes/pocl/pocl_api.h"

#include <cstdlib>
#include <string>
#include <utility>

#include "clrig/fakes/pocl/cache_folder.h"
#include "clrig/fakes/pocl/library.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/system_api.h"

namespace clrig {
namespace {

std::unique_ptr<Api> OpenSystem() {
  internal::PreparePoclForSandbox();
  internal::GivePoclACache();
  return std::make_unique<SystemApi>();
}

}  // namespace

void internal::PreparePoclForSandbox() {
  const char* const folder = std::getenv("TEST_TMPDIR");
  if (folder == nullptr) return;
  setenv("POCL_CACHE_DIR", (std::string(folder) + "/pocl").c_str(), /*replace=*/0);
  setenv("PATH", "/usr/local/bin:/usr/bin:/bin", /*replace=*/0);
  // The cache starts empty, and otherwise each new local size compiles the kernel again.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", /*replace=*/0);
}

PoclApi::PoclApi() : PoclApi(OpenSystem()) {}

PoclApi::PoclApi(std::unique_ptr<Api> system)
    : ForwardingApi(*system),
      system_(std::move(system)),
      platform_(FindDevices(*system_, {internal::kPoclPlatformName, CL_DEVICE_TYPE_CPU})
                    .front()
                    .Info<CL_DEVICE_PLATFORM>()) {}

PoclApi::~PoclApi() = default;

cl_int PoclApi::clGetPlatformIDs(cl_uint num_entries, cl_platform_id* platforms,
                                 cl_uint* num_platforms) {
  if (platforms == nullptr ? num_platforms == nullptr : num_entries == 0) return CL_INVALID_VALUE;
  if (platforms != nullptr) *platforms = platform_;
  if (num_platforms != nullptr) *num_platforms = 1;
  return CL_SUCCESS;
}

}  // namespace clrig
