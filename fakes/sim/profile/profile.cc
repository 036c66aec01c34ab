#include "clrig/fakes/sim/profile/profile.h"

#include <algorithm>
#include <utility>

#include "clrig/fakes/base/words.h"
#include "fakes/sim/profile/internal/parameters.h"
#include "fakes/sim/profile/internal/profile_data.h"

namespace clrig {
namespace {

namespace profile = internal::profile;
using internal::ProfileData;

// The embedded profile's minimum comes first. The whole is the full profile's, with the formats
// that it asks of read-write images.
constexpr size_t kEmbeddedFormats = 10;
constexpr cl_image_format kFormats[] = {
    {CL_RGBA, CL_UNORM_INT8},
    {CL_RGBA, CL_UNORM_INT16},
    {CL_RGBA, CL_SIGNED_INT8},
    {CL_RGBA, CL_SIGNED_INT16},
    {CL_RGBA, CL_SIGNED_INT32},
    {CL_RGBA, CL_UNSIGNED_INT8},
    {CL_RGBA, CL_UNSIGNED_INT16},
    {CL_RGBA, CL_UNSIGNED_INT32},
    {CL_RGBA, CL_HALF_FLOAT},
    {CL_RGBA, CL_FLOAT},
    {CL_RGBA, CL_SNORM_INT8},
    {CL_RGBA, CL_SNORM_INT16},
    {CL_BGRA, CL_UNORM_INT8},
    {CL_R, CL_UNORM_INT8},
    {CL_R, CL_UNORM_INT16},
    {CL_R, CL_SIGNED_INT8},
    {CL_R, CL_SIGNED_INT16},
    {CL_R, CL_SIGNED_INT32},
    {CL_R, CL_UNSIGNED_INT8},
    {CL_R, CL_UNSIGNED_INT16},
    {CL_R, CL_UNSIGNED_INT32},
    {CL_R, CL_HALF_FLOAT},
    {CL_R, CL_FLOAT},
    {CL_R, CL_SNORM_INT8},
    {CL_R, CL_SNORM_INT16},
};

}  // namespace

Profile::Profile() : data_(profile::BuiltInData("strict")) {}

Profile::Profile(std::shared_ptr<const ProfileData> data) : data_(std::move(data)) {}

Profile Profile::BuiltIn(std::string_view name) { return Profile(profile::BuiltInData(name)); }

const std::string& Profile::name() const { return data_->source.name; }

const std::vector<std::string>& Profile::notes() const { return data_->source.notes; }

std::optional<std::span<const std::byte>> Profile::DeviceInfo(cl_device_info parameter) const {
  if (internal::ProfileQuery(parameter) != internal::Query::kDevice) return std::nullopt;
  return data_->Find(parameter);
}

std::optional<std::span<const std::byte>> Profile::PlatformInfo(cl_platform_info parameter) const {
  if (internal::ProfileQuery(parameter) != internal::Query::kPlatform) return std::nullopt;
  return data_->Find(parameter);
}

bool Profile::HasExtension(std::string_view extension) const {
  const auto& names = std::get<profile::VersionedNames>(
      data_->resolution.answers.at(CL_DEVICE_EXTENSIONS_WITH_VERSION));
  return std::ranges::count(names, extension, &profile::VersionedName::name) != 0;
}

Profile Profile::WithExtension(std::string_view extension) const {
  return ChangeExtension(extension, true);
}

Profile Profile::WithoutExtension(std::string_view extension) const {
  return ChangeExtension(extension, false);
}

bool Profile::zero_copy() const { return data_->source.zero_copy; }

Profile Profile::WithZeroCopy(bool zero_copy) const {
  profile::Source source = data_->source;
  source.zero_copy = zero_copy;
  return Profile(std::make_shared<const ProfileData>(std::move(source)));
}

cl_uint Profile::lockstep_width() const { return data_->source.lockstep_width; }

Profile Profile::WithLockstepWidth(cl_uint width) const {
  if (!profile::IsLockstepWidth(width))
    throw ProfileError(std::string("the lockstep width must be ") + profile::kLockstepWidths);
  profile::Source source = data_->source;
  source.lockstep_width = width;
  return Profile(std::make_shared<const ProfileData>(std::move(source)));
}

const FpgaTraits& Profile::fpga() const { return data_->source.fpga; }

Profile Profile::WithFpga(FpgaTraits traits) const {
  if (const auto objection = profile::ObjectionToBanks(traits.banks))
    throw ProfileError(*objection);
  profile::Source source = data_->source;
  source.fpga = std::move(traits);
  return Profile(std::make_shared<const ProfileData>(std::move(source)));
}

Profile Profile::WithoutVendor() const {
  profile::Source source = data_->source;
  profile::RemoveVendor(source.stated);
  return Profile(std::make_shared<const ProfileData>(std::move(source)));
}

std::span<const cl_image_format> Profile::ImageFormats() const {
  if (Get<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) return {};
  return {kFormats,
          Get<CL_DEVICE_PROFILE>() == "FULL_PROFILE" ? std::size(kFormats) : kEmbeddedFormats};
}

std::string Profile::Describe() const {
  constexpr size_t kValueColumn = 52;
  std::string text;
  const auto row = [&](std::string_view label, const std::string& value) {
    text += label;
    if (!value.empty()) text.append(kValueColumn - label.size(), ' ').append(value);
    text += '\n';
  };
  std::string shown = name();
  std::ranges::replace_if(shown, internal::IsControl, '?');
  row("profile", shown);
  row("zero copy", zero_copy() ? "yes" : "no");
  row("lockstep width", std::to_string(lockstep_width()));
  if (fpga() != FpgaTraits()) {
    for (const auto& [key, member] : profile::kFpgaSwitches)
      row("fpga." + std::string(key), fpga().*member ? "yes" : "no");
    row("fpga.banks", internal::Join(fpga().banks, " "));
  }
  for (const profile::Parameter& parameter : profile::Parameters()) {
    const auto answer = data_->resolution.answers.find(parameter.id);
    if (answer == data_->resolution.answers.end() ||
        profile::TooNew(data_->resolution, parameter.id))
      continue;
    row(parameter.name, profile::ToText(parameter, answer->second));
  }
  for (const std::string& note : notes()) text += "note: " + note + "\n";
  return text;
}

Profile Profile::ChangeExtension(std::string_view extension, bool present) const {
  profile::Source source = data_->source;
  profile::SetExtension(source.stated, extension, present);
  auto data = std::make_shared<const ProfileData>(std::move(source));
  if (const auto refusal = profile::ExtensionRefusal(data->resolution, extension, present)) {
    throw ProfileError(internal::Quote(extension) + " cannot be " +
                       (present ? "added: " : "removed: ") + *refusal);
  }
  return Profile(std::move(data));
}

std::span<const std::byte> Profile::Bytes(cl_uint parameter) const {
  if (const auto bytes = data_->Find(parameter)) return *bytes;
  throw ProfileError(std::string(profile::GetParameter(parameter).name) +
                     " is not in a profile: the simulator answers it");
}

Profile Profile::WithBytes(cl_uint parameter, std::span<const std::byte> bytes) const {
  const profile::Parameter& about = profile::GetParameter(parameter);
  const profile::Value value = profile::Decode(about, bytes);
  const auto refuse = [&](const std::string& reason) {
    return ProfileError(std::string(about.name) + " cannot be " +
                        internal::Quote(profile::ToText(about, value)) + ": " + reason);
  };
  if (about.kind == profile::Kind::kVersionedNames) {
    throw ProfileError(std::string(about.name) +
                       " cannot be set: it follows from the other values");
  }
  if (const auto objection = profile::Objection(about, value)) throw refuse(*objection);
  profile::Source source = data_->source;
  profile::State(source.stated, parameter, value);
  auto data = std::make_shared<const ProfileData>(std::move(source));
  if (const auto refusal = profile::Refusal(data->resolution, parameter, value))
    throw refuse(*refusal);
  return Profile(std::move(data));
}

}  // namespace clrig
