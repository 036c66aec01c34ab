#include "fakes/sim/api/version_gate.h"

#include <algorithm>

#include "clrig/runtime/entry_points.h"
#include "clrig/runtime/internal/text.h"

namespace clrig::internal::sim {
namespace {

#define CLRIG_NAME(Result, name, parameters, arguments) #name,
constexpr std::string_view kFunctions[] = {CLRIG_ENTRY_POINTS(CLRIG_NAME)};
#undef CLRIG_NAME

bool IsUsed(const Addition& addition, std::span<const uint64_t> arguments) {
  if (addition.kind == Addition::Kind::kCall) return true;
  const uint64_t given = arguments[addition.argument];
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
    for (const std::string_view function : kFunctions) {
      if (HasWord(addition.calls, function)) missing_[function].push_back(&addition);
    }
  }
}

void VersionGate::AdmitWords(std::string_view function, std::span<const uint64_t> arguments) const {
  const auto found = missing_.find(function);
  if (found == missing_.end()) return;
  for (const Addition* addition : found->second) {
    if (!IsUsed(*addition, arguments)) continue;
    cl_version present = platform_;
    if (function == "clGetDeviceInfo") {
      const auto device = objects_.Get<Device>(reinterpret_cast<cl_device_id>(arguments[0]));
      if (device->profile.HasExtension(addition->extension)) continue;
      present = device->profile.Get<CL_DEVICE_NUMERIC_VERSION>();
    }
    if (present < addition->since)
      Refuse(addition->code, NeedsVersion(addition->name, addition->since, present));
  }
}

}  // namespace clrig::internal::sim
