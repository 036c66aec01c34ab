#include "clrig/runtime/device.h"

#include <algorithm>
#include <utility>

#include "clrig/runtime/internal/text.h"
#include "clrig/runtime/platform.h"

namespace clrig {
namespace {

constexpr internal::Counting<cl_device_id> kFissionCounting = {
    &Api::clRetainDeviceEXT, &Api::clReleaseDeviceEXT, "clRetainDeviceEXT"};

// Runs `partition(count, out, count_ret)` twice and wraps each new device with `adopt`.
template <class Partition, class Adopt>
std::vector<Device> CreateSubDevices(std::string_view call, const Partition& partition,
                                     const Adopt& adopt) {
  cl_uint count = 0;
  internal::Check(partition(0, nullptr, &count), call, "counting the sub-devices");
  std::vector<cl_device_id> raw(count);
  std::vector<Device> devices;
  devices.reserve(count);
  internal::Check(partition(count, raw.data(), nullptr), call,
                  internal::Count(count, "sub-device"));
  for (cl_device_id device : raw) devices.push_back(adopt(device));
  return devices;
}

}  // namespace

Device Device::FromExt(Api& api, cl_device_id raw, Ownership ownership) {
  return {api, raw, &kFissionCounting, ownership};
}

Platform Device::GetPlatform() const { return {api(), Info<CL_DEVICE_PLATFORM>()}; }

bool Device::HasExtension(std::string_view name) const {
  return internal::HasWord(Info<CL_DEVICE_EXTENSIONS>(), name);
}

std::vector<Device> Device::PartitionEqually(cl_uint compute_units) const {
  return Partition({CL_DEVICE_PARTITION_EQUALLY, compute_units});
}

std::vector<Device> Device::PartitionByCounts(const std::vector<cl_uint>& compute_units) const {
  if (std::ranges::count(compute_units, 0U) != 0) {
    throw Error("clCreateSubDevices", CL_INVALID_DEVICE_PARTITION_COUNT,
                "a sub-device needs at least one compute unit");
  }
  std::vector<cl_device_partition_property> properties = {CL_DEVICE_PARTITION_BY_COUNTS};
  for (const cl_uint count : compute_units) properties.push_back(count);
  properties.push_back(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
  return Partition(std::move(properties));
}

std::vector<Device> Device::PartitionByAffinity(cl_device_affinity_domain domain) const {
  return Partition(
      {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, static_cast<cl_device_partition_property>(domain)});
}

std::vector<Device> Device::Partition(std::vector<cl_device_partition_property> properties) const {
  properties.push_back(0);
  return CreateSubDevices(
      "clCreateSubDevices",
      [&](cl_uint count, cl_device_id* out, cl_uint* count_ret) {
        return api().clCreateSubDevices(get(), properties.data(), count, out, count_ret);
      },
      [&](cl_device_id raw) { return Device(api(), raw, Ownership::kAdopt); });
}

std::vector<Device> Device::PartitionExt(
    std::vector<cl_device_partition_property_ext> properties) const {
  internal::RequireExtension(*this, "cl_ext_device_fission", "clCreateSubDevicesEXT");
  properties.push_back(CL_PROPERTIES_LIST_END_EXT);
  return CreateSubDevices(
      "clCreateSubDevicesEXT",
      [&](cl_uint count, cl_device_id* out, cl_uint* count_ret) {
        return api().clCreateSubDevicesEXT(get(), properties.data(), count, out, count_ret);
      },
      [&](cl_device_id raw) { return FromExt(api(), raw, Ownership::kAdopt); });
}

namespace internal {

std::vector<cl_device_id> RawDevices(std::span<const Device> devices) {
  std::vector<cl_device_id> raw(devices.size());
  std::ranges::transform(devices, raw.begin(), &Device::get);
  return raw;
}

std::vector<Device> BorrowDevices(Api& api, const std::vector<cl_device_id>& raw) {
  std::vector<Device> devices;
  devices.reserve(raw.size());
  for (cl_device_id device : raw) devices.emplace_back(api, device);
  return devices;
}

void RequireExtension(const Device& device, std::string_view extension, std::string_view call) {
  if (device.HasExtension(extension) ||
      HasWord(device.GetPlatform().Info<CL_PLATFORM_EXTENSIONS>(), extension))
    return;
  throw MissingExtensionError(call, extension);
}

void RequireVersion(const Device& device, int major, int minor, std::string_view call) {
  const std::string version = device.GetPlatform().Info<CL_PLATFORM_VERSION>();
  if (ParseVersion(version) >= std::pair(major, minor)) return;
  throw Error(call, CL_INVALID_OPERATION,
              "it needs OpenCL " + std::to_string(major) + "." + std::to_string(minor) +
                  ", and the platform is " + Quoted(version));
}

}  // namespace internal
}  // namespace clrig
