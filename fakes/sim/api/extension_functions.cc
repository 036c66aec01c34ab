// Plain C functions for the extensions' entry points. Such a function has no table to go by, so it
// asks the simulators that have handed it out which of them knows its first argument.

#include <algorithm>
#include <string_view>

#include "clrig/fakes/base/fork_aware.h"
#include "clrig/fakes/base/mutex.h"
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
Api* TableOf(typename T::Raw handle) {
  Issuers& issuers = TheIssuers();
  const Lock lock(issuers.mutex);
  for (Driver* driver : issuers.drivers) {
    const Lock driver_lock(driver->mutex);
    if (driver->objects.Find<T>(handle) != nullptr) return &driver->table;
  }
  return nullptr;
}

template <class T, auto kMember, class... Rest>
cl_int CL_API_CALL Forward(typename T::Raw first, Rest... rest) {
  Api* const table = TableOf<T>(first);
  return table == nullptr ? T::kInvalid : (table->*kMember)(first, rest...);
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
