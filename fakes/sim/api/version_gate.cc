#include "fakes/sim/api/version_gate.h"

#include <algorithm>

namespace clrig::internal::sim {
namespace {

bool IsUsed(const Addition& addition, const CallArguments& call) {
  const auto given = call.Get<uint64_t>(static_cast<Position>(addition.argument));
  if (addition.kind == Addition::Kind::kValue) return given == addition.value;
  if (addition.kind == Addition::Kind::kFlag) return (given & addition.value) != 0;
  for (const auto* list = reinterpret_cast<const uintptr_t*>(given); list != nullptr && *list != 0;
       list += 2) {
    if (*list == addition.value) return true;
  }
  return false;
}

}  // namespace

const Profile& PlatformProfile(std::span<const Profile> devices) {
  return *std::ranges::max_element(devices, {}, &Profile::Get<CL_PLATFORM_NUMERIC_VERSION>);
}

VersionGate::VersionGate(std::span<const Profile> devices, const Registry& objects)
    : objects_(objects), platform_(PlatformProfile(devices).Get<CL_PLATFORM_NUMERIC_VERSION>()) {
  cl_version oldest = platform_;
  for (const Profile& device : devices)
    oldest = std::min(oldest, device.Get<CL_DEVICE_NUMERIC_VERSION>());
  for (const Addition& addition : Additions()) {
    if (addition.since <= oldest) continue;
    for (const std::optional<Function> call : addition.calls) {
      if (call) missing_.at(static_cast<size_t>(*call)).push_back(&addition);
    }
  }
}

void VersionGate::Admit(const CallArguments& call) const {
  // The specification gives no code for a function that is missing. This is the loaders' own.
  if (platform_ < call.info().since)
    Refuse(CL_INVALID_OPERATION, NeedsVersion("it", call.info().since, platform_));
  for (const Addition* addition : missing_[static_cast<size_t>(call.function())]) {
    if (!IsUsed(*addition, call)) continue;
    cl_version present = platform_;
    if (call.function() == Function::clGetDeviceInfo) {
      const auto device = objects_.Get<Device>(call.Get<cl_device_id>(0));
      if (device->profile.HasExtension(addition->extension)) continue;
      present = device->profile.Get<CL_DEVICE_NUMERIC_VERSION>();
    }
    if (present < addition->since)
      Refuse(addition->code, NeedsVersion(addition->name, addition->since, present));
  }
}

}  // namespace clrig::internal::sim
