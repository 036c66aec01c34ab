#include <string>
#include <string_view>

#include <fmt/core.h>

#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/sim/profile/profile.h"
#include "clrig/fakes/sim/profile/versions.h"
#include "clrig/tools/cli/verbs.h"

namespace clrig::internal::cli {
namespace {

std::string Size(cl_ulong bytes) {
  auto count = static_cast<double>(bytes) / 1024;
  for (const std::string_view unit : {"KiB", "MiB"}) {
    if (count < 1024) return fmt::format("{:.4g} {}", count, unit);
    count /= 1024;
  }
  return fmt::format("{:.4g} GiB", count);
}

std::string_view TypeName(cl_device_type type) {
  if (type == CL_DEVICE_TYPE_GPU) return "GPU";
  return type == CL_DEVICE_TYPE_CPU ? "CPU" : "accelerator";
}

std::string Features(const Profile& profile) {
  std::string features;
  const auto add = [&](std::string_view feature, bool present) {
    if (present) features.append(features.empty() ? "" : ", ").append(feature);
  };
  add("compiler", profile.Get<CL_DEVICE_COMPILER_AVAILABLE>() != 0);
  add("images", profile.Get<CL_DEVICE_IMAGE_SUPPORT>() != 0);
  add("out-of-order", (profile.Get<CL_DEVICE_QUEUE_ON_HOST_PROPERTIES>() &
                       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0);
  add("SVM", profile.Get<CL_DEVICE_SVM_CAPABILITIES>() != 0);
  add("zero copy", profile.zero_copy());
  add("compute units", profile.fpga().compute_units);
  add("banks", !profile.fpga().banks.empty());
  return features;
}

void ListBuiltIns() {
  constexpr std::string_view kRow = "{:<13}{:<8}{:<13}{:>6}{:>9}{:>11}  {}\n";
  fmt::print(kRow, "NAME", "OPENCL", "TYPE", "GROUP", "LOCAL", "GLOBAL", "FEATURES");
  for (const std::string& name : Profile::BuiltInNames()) {
    const Profile profile = Profile::BuiltIn(name);
    fmt::print(kRow, name, VersionName(profile.Get<CL_DEVICE_NUMERIC_VERSION>()),
               TypeName(profile.Get<CL_DEVICE_TYPE>()),
               profile.Get<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
               Size(profile.Get<CL_DEVICE_LOCAL_MEM_SIZE>()),
               Size(profile.Get<CL_DEVICE_GLOBAL_MEM_SIZE>()), Features(profile));
  }
  fmt::print("\nThe default is {}. `clrig devices NAME|FILE` shows one in full.\n",
             Profile().name());
}

class DevicesVerb : public Verb {
 public:
  Usage Declare() override {
    return {.name = "devices",
            .summary = "List the simulator's built-in devices, or show one device",
            .example = "clinfo > mine.txt && clrig devices mine.txt",
            .options = {{.name = "DEVICE",
                         .help = "A built-in's name, clinfo's output (FILE#2 for its second "
                                 "device), or a TOML override",
                         .target = &device_,
                         .value_name = "NAME|FILE"}}};
  }

  int Run() override {
    if (device_.empty()) {
      ListBuiltIns();
      return kExitClean;
    }
    try {
      fmt::print("{}", PrintableLines(Profile::Load(device_).Describe()));
    } catch (const ProfileError& error) {
      throw UsageError(error.what());
    }
    return kExitClean;
  }

 private:
  std::string device_;
};

}  // namespace

std::unique_ptr<Verb> MakeDevicesVerb() { return std::make_unique<DevicesVerb>(); }

}  // namespace clrig::internal::cli
