#include "fakes/engine/llvm/helper/pocl.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "clrig/fakes/pocl/cache_folder.h"
#include "clrig/fakes/pocl/library.h"

namespace clrig::internal::helper {
namespace {

void* OpenLibrary() {
  // The engine needs no loader, so POCL need not be registered with one.
  const std::string name = FindPoclLibrary().value_or("libpocl.so.2");
  if (void* library = dlopen(name.c_str(), RTLD_LAZY)) return library;
  const std::string reason = dlerror();
  throw std::runtime_error("POCL is missing (" + reason + "); on Debian, install pocl-opencl-icd");
}

cl_platform_id OpenPlatform() {
  const auto find = reinterpret_cast<void* (*)(const char*)>(
      dlsym(OpenLibrary(), "clGetExtensionFunctionAddress"));
  const auto list = reinterpret_cast<decltype(&clIcdGetPlatformIDsKHR)>(
      find == nullptr ? nullptr : find("clIcdGetPlatformIDsKHR"));
  if (list == nullptr) throw std::runtime_error("POCL's library is not an OpenCL driver");
  cl_platform_id platform = nullptr;
  Check(list(1, &platform, nullptr), "to name its platform");
  return platform;
}

}  // namespace

std::string PrepareEnvironment(bool all_cores) {
  const std::string chosen = ChoosePoclCache();
  if (chosen.empty())
    throw std::runtime_error(
        "POCL needs a folder that it can write, on a disk that is not full; name one in "
        "POCL_CACHE_DIR");
  std::string cache = std::filesystem::absolute(chosen);
  setenv("POCL_CACHE_DIR", cache.c_str(), 1);
  setenv("POCL_DEVICES", all_cores ? "pthread" : "basic", 1);
  // These would change what a kernel means, or whether it runs.
  for (const char* name : {"POCL_EXTRA_BUILD_FLAGS", "POCL_OFFLINE_COMPILE", "POCL_SIGFPE_HANDLER",
                           "POCL_MAX_WORK_GROUP_SIZE", "POCL_MEMORY_LIMIT"}) {
    unsetenv(name);
  }
  // A test's cache starts empty, and otherwise each new local size compiles the kernel again.
  if (!Variable("TEST_TMPDIR").empty()) setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
  // POCL runs `ld`.
  const std::string path = Variable("PATH");
  setenv("PATH", (path + (path.empty() ? "" : ":") + "/usr/local/bin:/usr/bin:/bin").c_str(), 1);
  // hwloc's plug-ins are slow to load, and one of them opens the ICD loader.
  setenv("HWLOC_PLUGINS_PATH", "", 1);
  return cache;
}

Pocl::Pocl() {
  cl_platform_id platform = OpenPlatform();
  cl = *reinterpret_cast<const cl_icd_dispatch* const*>(platform);
  Check(cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr),
        "to open its CPU device");
  cl_int code = CL_SUCCESS;
  context = cl->clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code);
  Check(code, "a context");
  queue = cl->clCreateCommandQueue(context, device, 0, &code);
  Check(code, "a queue");
}

void Check(cl_int code, const char* what) {
  if (code == CL_SUCCESS) return;
  throw std::runtime_error(std::string("POCL refuses ") + what + " with error " +
                           std::to_string(code));
}

}  // namespace clrig::internal::helper
