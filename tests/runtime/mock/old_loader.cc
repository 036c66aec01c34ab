// A loader from before OpenCL 2.0, with two platforms of one device each. Both hand out an address
// for cl_ext_device_fission's clRetainDeviceEXT, but only the first advertises the extension.

#define CL_TARGET_OPENCL_VERSION 120

#include <array>
#include <cstring>
#include <string_view>

#include <CL/cl.h>

struct _cl_platform_id {
  const char* extensions;
};

struct _cl_device_id {
  cl_platform_id platform;
};

namespace {

std::array<_cl_platform_id, 2> all_platforms = {
    {{"cl_ext_device_fission"}, {"cl_ext_device_fission_v2"}}};
std::array<_cl_device_id, 2> all_devices = {{{all_platforms.data()}, {&all_platforms[1]}}};

cl_int Give(const void* answer, size_t size, void* value, size_t* size_ret) {
  if (value != nullptr) std::memcpy(value, answer, size);
  if (size_ret != nullptr) *size_ret = size;
  return CL_SUCCESS;
}

// Its odd result shows the test that the call came here.
cl_int RetainDevice(cl_device_id /*device*/) { return -7777; }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* out, cl_uint* count) {
  for (cl_uint i = 0; i < capacity; ++i) out[i] = &all_platforms.at(i);
  if (count != nullptr) *count = all_platforms.size();
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t /*capacity*/,
                         void* value, size_t* size) {
  const char* text = name == CL_PLATFORM_EXTENSIONS ? platform->extensions : "OpenCL 1.2 old";
  return Give(text, std::strlen(text) + 1, value, size);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type /*type*/, cl_uint /*capacity*/,
                      cl_device_id* out, cl_uint* count) {
  if (out != nullptr) *out = &all_devices.at(platform - all_platforms.data());
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t /*capacity*/, void* value,
                       size_t* size) {
  if (device == nullptr) return CL_INVALID_DEVICE;
  if (name != CL_DEVICE_PLATFORM) return Give("", 1, value, size);
  return Give(static_cast<const void*>(&device->platform), sizeof(cl_platform_id), value, size);
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id /*platform*/, const char* name) {
  return std::string_view(name) == "clRetainDeviceEXT" ? reinterpret_cast<void*>(&RetainDevice)
                                                       : nullptr;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
