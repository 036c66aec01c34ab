#include "clrig/runtime/platform.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "clrig/runtime/internal/text.h"

namespace clrig {
namespace {

// Runs `list(count, out, count_ret)` twice. The list may have shrunk by the second call.
template <class Raw, class Function>
std::vector<Raw> ListHandles(std::string_view call, std::string_view subject, cl_int none_found,
                             const Function& list) {
  cl_uint count = 0;
  cl_int code = list(0, nullptr, &count);
  std::vector<Raw> handles(code == CL_SUCCESS ? count : 0);
  if (!handles.empty()) code = list(count, handles.data(), &count);
  if (code == none_found) return {};
  internal::Check(code, call, subject);
  handles.resize(std::min<size_t>(count, handles.size()));
  return handles;
}

std::string DescribeType(cl_device_type type) {
  switch (type) {
    case CL_DEVICE_TYPE_ALL:
      return "device";
    case CL_DEVICE_TYPE_CPU:
      return "CPU device";
    case CL_DEVICE_TYPE_GPU:
      return "GPU device";
    case CL_DEVICE_TYPE_ACCELERATOR:
      return "accelerator";
    default:
      return "device of type " + std::to_string(type);
  }
}

}  // namespace

std::vector<Platform> Platform::All(Api& api) {
  const auto raw = ListHandles<cl_platform_id>(
      "clGetPlatformIDs", "the list of platforms", CL_PLATFORM_NOT_FOUND_KHR,
      [&](cl_uint count, cl_platform_id* out, cl_uint* count_ret) {
        return api.clGetPlatformIDs(count, out, count_ret);
      });
  if (raw.empty()) {
    throw Error("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR,
                "no OpenCL platform is installed; install a driver, such as pocl-opencl-icd");
  }
  std::vector<Platform> platforms;
  platforms.reserve(raw.size());
  for (cl_platform_id platform : raw) platforms.emplace_back(api, platform);
  return platforms;
}

std::vector<Device> Platform::Devices(cl_device_type type) const {
  return internal::BorrowDevices(
      api(), ListHandles<cl_device_id>(
                 "clGetDeviceIDs", "looking for any " + DescribeType(type), CL_DEVICE_NOT_FOUND,
                 [&](cl_uint count, cl_device_id* out, cl_uint* count_ret) {
                   return api().clGetDeviceIDs(get(), type, count, out, count_ret);
                 }));
}

std::vector<Device> Platform::AvailableDevices(cl_device_type type) const {
  std::vector<Device> devices = Devices(type);
  std::erase_if(
      devices, [](const Device& device) { return device.Info<CL_DEVICE_AVAILABLE>() == CL_FALSE; });
  return devices;
}

bool Platform::HasExtension(std::string_view name) const {
  return internal::HasWord(Info<CL_PLATFORM_EXTENSIONS>(), name) ||
         std::ranges::any_of(Devices(),
                             [&](const Device& device) { return device.HasExtension(name); });
}

std::vector<Device> Platform::GlDevices(std::vector<cl_context_properties> gl_properties) const {
  return AskGlContext(std::move(gl_properties), CL_DEVICES_FOR_GL_CONTEXT_KHR,
                      "CL_DEVICES_FOR_GL_CONTEXT_KHR");
}

std::optional<Device> Platform::CurrentGlDevice(
    std::vector<cl_context_properties> gl_properties) const {
  const std::vector<Device> devices =
      AskGlContext(std::move(gl_properties), CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR,
                   "CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR");
  if (devices.empty()) return std::nullopt;
  return devices.front();
}

std::vector<Device> Platform::AskGlContext(std::vector<cl_context_properties> properties,
                                           cl_gl_context_info parameter,
                                           std::string_view name) const {
  constexpr std::string_view kCall = "clGetGLContextInfoKHR";
  if (!HasExtension("cl_khr_gl_sharing")) throw MissingExtensionError(kCall, "cl_khr_gl_sharing");
  if (properties.size() % 2 != 0)
    throw Error(kCall, CL_INVALID_VALUE, "properties come in pairs, without a terminator");
  properties.insert(properties.end(),
                    {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(get()), 0});
  return internal::BorrowDevices(api(),
                                 internal::Fetch<std::vector<cl_device_id>>(
                                     kCall, name, [&](size_t size, void* value, size_t* size_ret) {
                                       return api().clGetGLContextInfoKHR(
                                           properties.data(), parameter, size, value, size_ret);
                                     }));
}

void Platform::UnloadCompiler() const {
  internal::Check(api().clUnloadPlatformCompiler(get()), "clUnloadPlatformCompiler",
                  "the platform's compiler");
}

void UnloadCompiler(Api& api) {
  internal::Check(api.clUnloadCompiler(), "clUnloadCompiler", "the compiler");
}

std::vector<Device> FindDevices(Api& api, const DeviceConfig& config) {
  std::string seen;
  bool matched = false;
  std::exception_ptr first_failure;
  for (const Platform& platform : Platform::All(api)) {
    try {
      const std::string name = platform.Info<CL_PLATFORM_NAME>();
      const std::string vendor = platform.Info<CL_PLATFORM_VENDOR>();
      seen.append(seen.empty() ? "" : ", ")
          .append(internal::Quoted(name) + " by " + internal::Quoted(vendor));
      if (!internal::ContainsIgnoringCase(name, config.platform) &&
          !internal::ContainsIgnoringCase(vendor, config.platform))
        continue;
      matched = true;
      std::vector<Device> devices = platform.AvailableDevices(config.type);
      if (!devices.empty()) return devices;
    } catch (const Error&) {
      // One vendor's broken driver must not hide the next one's devices.
      if (!first_failure) first_failure = std::current_exception();
    }
  }
  if (first_failure) std::rethrow_exception(first_failure);
  const std::string named =
      config.platform.empty() ? "" : " matching " + internal::Quoted(config.platform);
  throw Error(
      "clrig::FindDevices", matched ? CL_DEVICE_NOT_FOUND : CL_INVALID_PLATFORM,
      (matched ? "no available " + DescribeType(config.type) + " on any platform" : "no platform") +
          named + "; the platforms are " + seen);
}

}  // namespace clrig
