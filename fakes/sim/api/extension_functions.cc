// Plain C functions for the extensions' entry points. Such a function has no table to go by, so it
// asks the simulators that have handed it out which of them knows its first argument.

#include <algorithm>
#include <new>
#include <string_view>

#include "clrig/fakes/base/fork_aware.h"
#include "clrig/fakes/base/mutex.h"
#include "fakes/sim/api/compute_units.h"
#include "fakes/sim/api/driver.h"

namespace clrig::internal::sim {
namespace {

struct Issuers {
  Mutex mutex;  // taken before any driver's
  std::vector<Driver*> drivers CLRIG_GUARDED_BY(mutex);
};

// Never destroyed, since a Simulator may be a global.
Issuers& TheIssuers() {
  static Issuers* const issuers = [] {
    // This puts our lock before that one, as calls take them.
    AfterFork::mutex();
    HoldAcrossForks<[]() -> Mutex& { return TheIssuers().mutex; }>();
    return new Issuers;
  }();
  return *issuers;
}

template <class T>
Driver* DriverOf(typename T::Raw handle) {
  Issuers& issuers = TheIssuers();
  const Lock lock(issuers.mutex);
  for (Driver* driver : issuers.drivers) {
    const Lock driver_lock(driver->mutex);
    if (driver->objects.Find<T>(handle) != nullptr) return driver;
  }
  return nullptr;
}

template <class T, auto kMember, class... Rest>
cl_int CL_API_CALL Forward(typename T::Raw first, Rest... rest) {
  Driver* const driver = DriverOf<T>(first);
  return driver == nullptr ? T::kInvalid : (driver->table.*kMember)(first, rest...);
}

// It changes nothing, so no wrapper needs to see it.
cl_int CL_API_CALL GetComputeUnitInfo(cl_kernel raw, cl_uint index, cl_uint parameter, size_t size,
                                      void* value, size_t* size_ret) try {
  Driver* const driver = DriverOf<Kernel>(raw);
  if (driver == nullptr) return Kernel::kInvalid;
  const Lock lock(driver->mutex);
  return ReplyAboutUnit(*driver->objects.Get<Kernel>(raw), index, parameter,
                        {size, value, size_ret});
} catch (const Refusal& refusal) {
  return refusal.code;
} catch (const std::bad_alloc&) {
  return CL_OUT_OF_HOST_MEMORY;
}

template <class T, auto kMember, class... Rest>
void* AddressOf(cl_int (Api::* /*signature*/)(typename T::Raw, Rest...)) {
  return reinterpret_cast<void*>(&Forward<T, kMember, Rest...>);
}

template <class T, auto kMember>
void* AddressOf() {
  return AddressOf<T, kMember>(kMember);
}

void* FindFunction(const Profile& profile, std::string_view name) {
  if (profile.HasExtension("cl_ext_device_fission")) {
    if (name == "clCreateSubDevicesEXT") return AddressOf<Device, &Api::clCreateSubDevicesEXT>();
    if (name == "clRetainDeviceEXT") return AddressOf<Device, &Api::clRetainDeviceEXT>();
    if (name == "clReleaseDeviceEXT") return AddressOf<Device, &Api::clReleaseDeviceEXT>();
  }
  if (profile.HasExtension("cl_ext_migrate_memobject") && name == "clEnqueueMigrateMemObjectEXT") {
    return AddressOf<Queue, &Api::clEnqueueMigrateMemObjectEXT>();
  }
  if (profile.HasExtension("cl_khr_subgroups") && name == "clGetKernelSubGroupInfoKHR")
    return AddressOf<Kernel, &Api::clGetKernelSubGroupInfo>();
  if (profile.fpga().compute_units && name == "xclGetComputeUnitInfo")
    return reinterpret_cast<void*>(&GetComputeUnitInfo);
  return nullptr;
}

}  // namespace

void* Driver::clGetExtensionFunctionAddress(const char* name) {
  Require(name != nullptr, CL_INVALID_VALUE, "the name is null");
  for (const Profile& profile : options.devices) {
    void* const address = FindFunction(profile, name);
    if (address == nullptr) continue;
    const std::exception_ptr failure = RunUnlocked(mutex, [this] {
      Issuers& issuers = TheIssuers();
      const Lock lock(issuers.mutex);
      if (std::ranges::count(issuers.drivers, this) == 0) issuers.drivers.push_back(this);
    });
    return failure ? nullptr : address;
  }
  return nullptr;
}

void* Driver::clGetExtensionFunctionAddressForPlatform(cl_platform_id raw, const char* name) {
  objects.Get<Platform>(raw);
  return clGetExtensionFunctionAddress(name);
}

void ForgetExtensionFunctions(const Driver& driver) {
  Issuers& issuers = TheIssuers();
  const Lock lock(issuers.mutex);
  std::erase(issuers.drivers, &driver);
}

}  // namespace clrig::internal::sim
