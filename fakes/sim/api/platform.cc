// The platform and its root devices.

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>
#include <tuple>

#include "fakes/sim/api/driver.h"

namespace clrig::internal::sim {
namespace {

template <class Raw>
cl_int ReturnHandles(const std::vector<Raw>& found, cl_uint capacity, Raw* handles,
                     cl_uint* count) {
  Require(handles == nullptr || capacity > 0, CL_INVALID_VALUE, "the list has room for no entry");
  Require(handles != nullptr || count != nullptr, CL_INVALID_VALUE, "both outputs are null");
  if (handles != nullptr)
    std::copy_n(found.begin(), std::min<size_t>(capacity, found.size()), handles);
  SetIfAsked(count, static_cast<cl_uint>(found.size()));
  return CL_SUCCESS;
}

cl_int ReplyIfKnown(const Reply& reply, cl_uint parameter,
                    std::optional<std::span<const std::byte>> answer) {
  if (!answer) RefuseQuery(parameter);
  return reply.Bytes(*answer);
}

// CL_DEVICE_PCIE_BDF and CL_DEVICE_NODMA, of XRT's cl_ext_xilinx.h.
constexpr cl_device_info kDevicePcieAddress = 0x1120;
constexpr cl_device_info kDeviceHasNoDma = 0x1122;

// Hosts tell cards of one model apart by it.
std::string PcieAddressOf(const Devices& all, Device& device) {
  const auto place =
      std::ranges::find_if(all, [&](const auto& each) { return each.get() == &device.Root(); });
  std::array<char, 32> text{};
  std::ignore = std::snprintf(text.data(), text.size(), "0000:%02x:00.1",
                              static_cast<unsigned>(place - all.begin() + 1));
  return text.data();
}

}  // namespace

cl_int Driver::clGetPlatformIDs(cl_uint num_entries, cl_platform_id* platforms,
                                cl_uint* num_platforms) {
  return ReturnHandles({platform->raw()}, num_entries, platforms, num_platforms);
}

cl_int Driver::clGetPlatformInfo(cl_platform_id raw, cl_platform_info parameter, size_t size,
                                 void* value, size_t* size_ret) {
  if (raw != nullptr) objects.Get<Platform>(raw);
  return ReplyIfKnown({size, value, size_ret}, parameter,
                      PlatformProfile(options.devices).PlatformInfo(parameter));
}

Devices Driver::DevicesOfType(cl_device_type type) const {
  constexpr cl_device_type kKnown = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU |
                                    CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR |
                                    CL_DEVICE_TYPE_CUSTOM;
  Require(type == CL_DEVICE_TYPE_ALL || (type != 0 && (type & ~kKnown) == 0),
          CL_INVALID_DEVICE_TYPE, "there is no such device type");
  Devices found;
  for (const auto& device : devices) {
    const cl_device_type as_default = device == devices.front() ? CL_DEVICE_TYPE_DEFAULT : 0;
    if (((device->profile.Get<CL_DEVICE_TYPE>() | as_default) & type) != 0) found.push_back(device);
  }
  Require(!found.empty(), CL_DEVICE_NOT_FOUND, "no simulated device has that type");
  return found;
}

cl_int Driver::clGetDeviceIDs(cl_platform_id raw, cl_device_type type, cl_uint num_entries,
                              cl_device_id* out, cl_uint* num_devices) {
  if (raw != nullptr) objects.Get<Platform>(raw);
  // Hosts read the count after CL_DEVICE_NOT_FOUND, and every driver sets it.
  SetIfAsked(num_devices, 0);
  const Devices found = DevicesOfType(type);
  ReturnHandles(LendAll(found), num_entries, out, num_devices);
  for (const auto& device : found) device->available = true;
  return CL_SUCCESS;
}

cl_int Driver::clGetDeviceInfo(cl_device_id raw, cl_device_info parameter, size_t size, void* value,
                               size_t* size_ret) {
  const auto device = objects.Get<Device>(raw);
  if (parameter == CL_DEVICE_MAX_NUM_SUB_GROUPS) journal.NoteOfRun(ChoiceKind::kSubGroupsAsked);
  const Reply reply{size, value, size_ret};
  const bool is_fission_query =
      parameter >= CL_DEVICE_PARENT_DEVICE_EXT && parameter <= CL_DEVICE_PARTITION_STYLE_EXT;
  if (is_fission_query && !device->profile.HasExtension("cl_ext_device_fission"))
    RefuseQuery(parameter);
  if (device->profile.fpga().compute_units) {
    if (parameter == kDevicePcieAddress) return reply.Text(PcieAddressOf(devices, *device));
    if (parameter == kDeviceHasNoDma) return reply.Value<cl_bool>(CL_FALSE);
  }
  switch (parameter) {
    case CL_DEVICE_PLATFORM:
      return reply.Value<cl_platform_id>(platform->raw());
    case CL_DEVICE_AVAILABLE:
      return reply.Value<cl_bool>(device->Root().available ? CL_TRUE : CL_FALSE);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return reply.Value<cl_uint>(device->compute_units);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
      return reply.Value<cl_uint>(device->MaxSubDevices());
    case CL_DEVICE_PARENT_DEVICE:
    case CL_DEVICE_PARENT_DEVICE_EXT:
      return reply.Value<cl_device_id>(device->parent ? device->parent->Lend() : nullptr);
    case CL_DEVICE_REFERENCE_COUNT:
    case CL_DEVICE_REFERENCE_COUNT_EXT:
      return reply.Value<cl_uint>(device->parent ? device->references() : 1);
    case CL_DEVICE_PARTITION_TYPE:
      return reply.Array(device->partition);
    case CL_DEVICE_PARTITION_STYLE_EXT:
      return reply.Array(device->partition_ext);
    default:
      return ReplyIfKnown(reply, parameter, device->profile.DeviceInfo(parameter));
  }
}

cl_int Driver::clGetHostTimer(cl_device_id device, cl_ulong* host_timestamp) {
  objects.Get<Device>(device);
  Require(PlatformProfile(options.devices).Get<CL_PLATFORM_HOST_TIMER_RESOLUTION>() != 0,
          CL_INVALID_OPERATION, "the platform has no host timer");
  Require(host_timestamp != nullptr, CL_INVALID_VALUE, "the host's timestamp is null");
  *host_timestamp = scheduler.Now();
  return CL_SUCCESS;
}

cl_int Driver::clGetDeviceAndHostTimer(cl_device_id device, cl_ulong* device_timestamp,
                                       cl_ulong* host_timestamp) {
  clGetHostTimer(device, host_timestamp);
  Require(device_timestamp != nullptr, CL_INVALID_VALUE, "the device's timestamp is null");
  *device_timestamp = *host_timestamp;
  return CL_SUCCESS;
}

}  // namespace clrig::internal::sim
