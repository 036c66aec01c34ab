// Devices and sub-devices.
//
//   size_t limit = device.Info<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
//   std::vector<clrig::Device> halves = device.PartitionByCounts({4, 4});

#ifndef CLRIG_RUNTIME_DEVICE_H_
#define CLRIG_RUNTIME_DEVICE_H_

#include <span>
#include <string_view>
#include <vector>

#include "clrig/runtime/handle.h"

namespace clrig {

class Platform;

class Device : public Handle<cl_device_id> {
 public:
  using Handle::Handle;

  // Borrows a device without counting it, which is all that a root device needs.
  Device(Api& api, cl_device_id raw) : Handle(api, raw, nullptr, Ownership::kAdopt) {}

  // A sub-device of cl_ext_device_fission, counted through that extension's own calls.
  static Device FromExt(Api& api, cl_device_id raw, Ownership ownership);

  Platform GetPlatform() const;
  bool HasExtension(std::string_view name) const;

  std::vector<Device> PartitionEqually(cl_uint compute_units) const;
  std::vector<Device> PartitionByCounts(const std::vector<cl_uint>& compute_units) const;
  std::vector<Device> PartitionByAffinity(cl_device_affinity_domain domain) const;

  // cl_ext_device_fission. `properties` is the extension's list without its final
  // CL_PROPERTIES_LIST_END_EXT. Throws MissingExtensionError.
  std::vector<Device> PartitionExt(std::vector<cl_device_partition_property_ext> properties) const;

 private:
  std::vector<Device> Partition(std::vector<cl_device_partition_property> properties) const;
};

namespace internal {

std::vector<cl_device_id> RawDevices(std::span<const Device> devices);
std::vector<Device> BorrowDevices(Api& api, const std::vector<cl_device_id>& raw);

// Throws MissingExtensionError for `call` unless `device` or its platform advertises the extension.
void RequireExtension(const Device& device, std::string_view extension, std::string_view call);

// An older platform has no dispatch entry for a newer call, so the loader would crash on it.
void RequireVersion(const Device& device, int major, int minor, std::string_view call);

}  // namespace internal
}  // namespace clrig

#endif  // CLRIG_RUNTIME_DEVICE_H_
