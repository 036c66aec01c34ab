// Finding platforms and their devices.
//
//   clrig::SystemApi api;
//   clrig::Device gpu = clrig::FindDevices(api, {.platform = "nvidia"}).front();

#ifndef CLRIG_RUNTIME_PLATFORM_H_
#define CLRIG_RUNTIME_PLATFORM_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/runtime/device.h"

namespace clrig {

class Platform : public Handle<cl_platform_id> {
 public:
  Platform() = default;
  Platform(Api& api, cl_platform_id raw) : Handle(api, raw, nullptr, Ownership::kAdopt) {}

  // Never empty: with no platform, it throws an Error that says how to get one.
  static std::vector<Platform> All(Api& api);

  // Both ask the driver anew on every call, as a host must after a device has become unavailable.
  // They are empty if no device has that type.
  std::vector<Device> Devices(cl_device_type type = CL_DEVICE_TYPE_ALL) const;
  std::vector<Device> AvailableDevices(cl_device_type type = CL_DEVICE_TYPE_ALL) const;

  // Whether the platform, or any one of its devices, advertises the extension.
  bool HasExtension(std::string_view name) const;

  // cl_khr_gl_sharing: the devices that can share with an OpenGL context, and the one that does.
  // `gl_properties` holds pairs such as CL_GL_CONTEXT_KHR and its value; the platform and the
  // terminator are added. Both throw MissingExtensionError.
  std::vector<Device> GlDevices(std::vector<cl_context_properties> gl_properties) const;
  std::optional<Device> CurrentGlDevice(std::vector<cl_context_properties> gl_properties) const;

  void UnloadCompiler() const;

 private:
  std::vector<Device> AskGlContext(std::vector<cl_context_properties> properties,
                                   cl_gl_context_info parameter, std::string_view name) const;
};

// OpenCL 1.0's form of Platform::UnloadCompiler, which names no platform.
void UnloadCompiler(Api& api);

struct DeviceConfig {
  // Part of the platform's name or vendor, in any case. Empty matches every platform.
  std::string platform{};
  cl_device_type type = CL_DEVICE_TYPE_ALL;
};

// The available devices of the first matching platform that has any. Never empty: it throws an
// Error that lists the platforms instead.
std::vector<Device> FindDevices(Api& api, const DeviceConfig& config = {});

}  // namespace clrig

#endif  // CLRIG_RUNTIME_PLATFORM_H_
