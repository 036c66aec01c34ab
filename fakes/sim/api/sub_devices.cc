// Sub-devices, as core OpenCL and as cl_ext_device_fission make them.

#include "fakes/sim/api/sub_devices.h"

#include <algorithm>
#include <utility>

#include "fakes/sim/api/driver.h"

namespace clrig::internal::sim {
namespace {

// What the two forms call the same faults.
struct Codes {
  cl_int failed;
  cl_int bad_count;
};
constexpr Codes kCore = {CL_DEVICE_PARTITION_FAILED, CL_INVALID_DEVICE_PARTITION_COUNT};
constexpr Codes kExtension = {CL_DEVICE_PARTITION_FAILED_EXT, CL_INVALID_PARTITION_COUNT_EXT};

// The compute units of each sub-device.
using Shares = std::vector<cl_uint>;

template <class Property>
void RequireListed(const Device& device, cl_device_info list, Property property) {
  const auto bytes = device.profile.DeviceInfo(list).value_or(std::span<const std::byte>());
  bool listed = false;
  for (size_t i = 0; i < bytes.size(); i += sizeof(Property))
    listed |= std::memcmp(&bytes[i], &property, sizeof(Property)) == 0;
  Require(listed && property != 0, CL_INVALID_VALUE,
          "the device cannot be partitioned in that way");
}

Shares Equally(const Device& device, int64_t units, Codes codes) {
  Require(units > 0, CL_INVALID_VALUE, "a sub-device needs at least one compute unit");
  Require(std::cmp_less_equal(units, device.compute_units), codes.bad_count,
          "a sub-device would exceed CL_DEVICE_MAX_COMPUTE_UNITS");
  // The specification has this scheme make "smaller" devices.
  Require(std::cmp_less(units, device.compute_units), codes.failed,
          "a sub-device would be the whole device");
  return Shares(std::min<size_t>(device.compute_units / units, device.MaxSubDevices()),
                static_cast<cl_uint>(units));
}

template <class Property>
Shares ByCounts(const Device& device, const Property* counts, Codes codes) {
  Shares shares;
  int64_t left = device.compute_units;
  for (; *counts != 0; ++counts) {
    const auto units = static_cast<int64_t>(*counts);
    Require(units > 0 && units <= left, codes.bad_count,
            "the counts exceed CL_DEVICE_MAX_COMPUTE_UNITS, or one is negative");
    left -= units;
    shares.push_back(static_cast<cl_uint>(units));
  }
  Require(!shares.empty(), CL_INVALID_VALUE, "the list of counts is empty");
  Require(shares.size() <= device.MaxSubDevices(), codes.bad_count,
          "there are more counts than CL_DEVICE_PARTITION_MAX_SUB_DEVICES");
  return shares;
}

// Every domain splits a simulated device in two.
Shares Halves(const Device& device, Codes codes) {
  Require(device.MaxSubDevices() >= 2, codes.failed, "the device cannot be split further");
  return {device.compute_units - device.compute_units / 2, device.compute_units / 2};
}

cl_device_affinity_domain ResolveDomain(const Device& device, cl_device_affinity_domain domain) {
  const cl_device_affinity_domain supported =
      device.profile.Get<CL_DEVICE_PARTITION_AFFINITY_DOMAIN>();
  Require(std::has_single_bit(domain) && (supported & domain) != 0, CL_INVALID_VALUE,
          "the device has no such affinity domain");
  // The bits rise in the order in which the specification tries the domains.
  return domain == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE
             ? cl_device_affinity_domain{1} << std::countr_zero(supported)
             : domain;
}

// Returns no device if the host only asks how many there would be.
Devices Split(Registry& objects, const std::shared_ptr<Device>& parent, const Shares& shares,
              cl_uint capacity, cl_device_id* out, cl_uint* count) {
  Require(out == nullptr || capacity >= shares.size(), CL_INVALID_VALUE,
          "the list has too little room for the sub-devices");
  SetIfAsked(count, static_cast<cl_uint>(shares.size()));
  Devices made;
  for (size_t i = 0; out != nullptr && i < shares.size(); ++i) {
    const auto& device = made.emplace_back(std::make_shared<Device>());
    device->profile = parent->profile;
    device->compute_units = shares[i];
    device->parent = parent;
    out[i] = objects.Publish(device);
  }
  return made;
}

std::shared_ptr<Device> FissionDevice(const Registry& objects, cl_device_id raw) {
  auto device = objects.Get<Device>(raw);
  Require(device->profile.HasExtension("cl_ext_device_fission"), CL_INVALID_OPERATION,
          "the device lacks cl_ext_device_fission");
  return device;
}

}  // namespace

const Program::Build* BuildInEffect(Program& program, const Device& device) {
  for (const Device* owner = &device; owner != nullptr; owner = owner->parent.get()) {
    const Program::Build* const build = program.BuildFor(*owner);
    if (build != nullptr && (build->status != CL_BUILD_NONE || build->module)) return build;
  }
  return program.BuildFor(device);
}

cl_int Driver::clCreateSubDevices(cl_device_id raw, const cl_device_partition_property* properties,
                                  cl_uint capacity, cl_device_id* out, cl_uint* count) {
  const auto parent = objects.Get<Device>(raw);
  Require(properties != nullptr, CL_INVALID_VALUE, "the properties are null");
  RequireListed(*parent, CL_DEVICE_PARTITION_PROPERTIES, properties[0]);
  std::vector<cl_device_partition_property> partition = {properties[0], properties[1], 0};
  Shares shares;
  if (properties[0] == CL_DEVICE_PARTITION_BY_COUNTS) {
    shares = ByCounts(*parent, properties + 1, kCore);
    partition.assign(properties, properties + 1 + shares.size());
    partition.insert(partition.end(), {CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0});
  } else {
    if (properties[0] == CL_DEVICE_PARTITION_EQUALLY) {
      shares = Equally(*parent, properties[1], kCore);
    } else {
      partition[1] =
          static_cast<cl_device_partition_property>(ResolveDomain(*parent, properties[1]));
      shares = Halves(*parent, kCore);
    }
    Require(properties[2] == 0, CL_INVALID_VALUE,
            "the properties must name one scheme, and end with 0");
  }
  for (const auto& device : Split(objects, parent, shares, capacity, out, count))
    device->partition = partition;
  return CL_SUCCESS;
}

cl_int Driver::clCreateSubDevicesEXT(cl_device_id raw,
                                     const cl_device_partition_property_ext* properties,
                                     cl_uint capacity, cl_device_id* out, cl_uint* count) {
  const auto parent = FissionDevice(objects, raw);
  Require(properties != nullptr, CL_INVALID_VALUE, "the properties are null");
  RequireListed(*parent, CL_DEVICE_PARTITION_TYPES_EXT, properties[0]);
  Shares shares;
  size_t length = 2;
  if (properties[0] == CL_DEVICE_PARTITION_BY_COUNTS_EXT) {
    shares = ByCounts(*parent, properties + 1, kExtension);
    length += shares.size();
  } else {
    if (properties[0] == CL_DEVICE_PARTITION_EQUALLY_EXT) {
      shares = Equally(*parent, static_cast<int64_t>(properties[1]), kExtension);
    } else {
      RequireListed(*parent, CL_DEVICE_AFFINITY_DOMAINS_EXT, properties[1]);
      shares = Halves(*parent, kExtension);
    }
    Require(properties[2] == CL_PROPERTIES_LIST_END_EXT, CL_INVALID_VALUE,
            "the properties must name one scheme, and end with CL_PROPERTIES_LIST_END_EXT");
  }
  for (const auto& device : Split(objects, parent, shares, capacity, out, count)) {
    device->partition_ext.assign(properties, properties + length);
    device->partition_ext.push_back(CL_PROPERTIES_LIST_END_EXT);
  }
  return CL_SUCCESS;
}

cl_int Driver::clRetainDevice(cl_device_id device) {
  return objects.Get<Device>(device)->parent ? objects.Retain<Device>(device) : CL_SUCCESS;
}

cl_int Driver::clReleaseDevice(cl_device_id device) {
  return objects.Get<Device>(device)->parent ? objects.Release<Device>(device) : CL_SUCCESS;
}

cl_int Driver::clRetainDeviceEXT(cl_device_id device) {
  return clRetainDevice(FissionDevice(objects, device)->raw());
}

cl_int Driver::clReleaseDeviceEXT(cl_device_id device) {
  return clReleaseDevice(FissionDevice(objects, device)->raw());
}

}  // namespace clrig::internal::sim
