#include "fakes/sim/profile/internal/profile_data.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/sim/profile/versions.h"
#include "clrig/runtime/internal/text.h"
#include "fakes/sim/profile/internal/parameters.h"

namespace clrig::internal {

namespace profile {

void SetExtension(Values& stated, std::string_view extension, bool present) {
  auto& text = std::get<std::string>(stated.try_emplace(CL_DEVICE_EXTENSIONS, "").first->second);
  std::vector<std::string> words = Split(text);
  std::erase(words, extension);
  if (present) words.emplace_back(extension);
  text = Join(words, " ");
}

void State(Values& stated, cl_uint id, const Value& value) {
  if (!Defaults().contains(id)) return;
  if (id == CL_DEVICE_VERSION && stated.contains(CL_PLATFORM_VERSION)) {
    auto& platform = std::get<std::string>(stated[CL_PLATFORM_VERSION]);
    const cl_version version = VersionIn(std::get<std::string>(value));
    if (version != 0) platform = Renumbered(platform, version);
  }
  stated[id] = value;
}

std::optional<std::string> ObjectionToBanks(const std::vector<std::string>& banks) {
  for (const std::string& bank : banks) {
    if (bank.empty() || std::ranges::any_of(bank, [](char c) { return c == ' ' || IsControl(c); }))
      return R"(a bank's name is one word, such as "DDR[0]", and not )" + Quote(bank);
    if (std::ranges::count(banks, bank) > 1) return "two banks are named " + Quote(bank);
  }
  return std::nullopt;
}

void RemoveVendor(Values& stated) {
  for (const cl_uint id : {CL_PLATFORM_VERSION, CL_DEVICE_VERSION}) {
    if (!stated.contains(id)) continue;
    const cl_version version = VersionIn(std::get<std::string>(stated[id]));
    stated[id] = Renumbered("", version == 0 ? kOpenCl30 : version);
  }
  for (const cl_uint id :
       std::initializer_list<cl_uint>{CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_DEVICE_NAME,
                                      CL_DEVICE_VENDOR, CL_DEVICE_VENDOR_ID, CL_DRIVER_VERSION}) {
    stated.erase(id);
  }
}

std::optional<std::string> TooNew(const Resolution& resolution, cl_uint id) {
  const Values& answers = resolution.answers;
  const auto version = static_cast<cl_version>(std::get<uint64_t>(
      answers.at(id < CL_DEVICE_TYPE ? CL_PLATFORM_NUMERIC_VERSION : CL_DEVICE_NUMERIC_VERSION)));
  const Addition* const added = FindAddedQuery(id);
  if (added == nullptr || added->since <= version ||
      HasWord(std::get<std::string>(answers.at(CL_DEVICE_EXTENSIONS)), added->extension))
    return std::nullopt;
  return NeedsVersion(added->name, added->since, version);
}

std::optional<std::string> ExtensionRefusal(const Resolution& resolution,
                                            std::string_view extension, bool present) {
  if (HasWord(std::get<std::string>(resolution.answers.at(CL_DEVICE_EXTENSIONS)), extension) ==
      present) {
    return std::nullopt;
  }
  if (!present) return "the specification requires it of this device";
  if (std::ranges::count(ServedExtensions(), extension) == 0) return "not served by clrig";
  if (extension.starts_with("cles_")) return "it is for an embedded device with that feature";
  if (extension == "cl_ext_device_fission") return "it needs CL_DEVICE_PARTITION_PROPERTIES";
  if (extension == "cl_khr_depth_images") return "it needs images and the full profile";
  if (extension == "cl_khr_srgb_image_writes")
    return "it needs images, the full profile and OpenCL 2.0";
  if (extension.find("image") != std::string_view::npos) return "it needs CL_DEVICE_IMAGE_SUPPORT";
  return "an embedded device needs cles_khr_int64 for it";
}

std::optional<std::string> Refusal(const Resolution& resolution, cl_uint id, const Value& value) {
  if (id == CL_DEVICE_EXTENSIONS) {
    for (const std::string& extension : Split(std::get<std::string>(value))) {
      if (auto refusal = ExtensionRefusal(resolution, extension, true)) {
        return Quote(extension) + " cannot be added: " + *refusal;
      }
    }
    return std::nullopt;
  }
  const auto answer = resolution.answers.find(id);
  if (answer == resolution.answers.end()) return "the simulator answers it";
  if (const auto reason = resolution.reasons.find(id);
      reason != resolution.reasons.end() && answer->second != value) {
    return std::string(reason->second);
  }
  if (Defaults().contains(id) || answer->second == value) return std::nullopt;
  return "it follows from the other values";
}

}  // namespace profile

ProfileData::ProfileData(profile::Source from)
    : source(std::move(from)), resolution(profile::Resolve(source.stated, source.sub_group_size)) {
  for (const auto& [id, value] : resolution.answers) {
    const size_t offset =
        (bytes.size() + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    bytes.resize(offset);
    profile::Encode(profile::GetParameter(id), value, bytes);
    extents.push_back({.id = id, .offset = offset, .size = bytes.size() - offset});
    if (id - CL_DEVICE_TYPE < core.size()) core[id - CL_DEVICE_TYPE] = extents.back();
  }
}

std::optional<std::span<const std::byte>> ProfileData::Find(cl_uint id) const {
  if (id - CL_DEVICE_TYPE < core.size()) {
    const std::optional<Extent>& extent = core[id - CL_DEVICE_TYPE];
    return extent ? std::optional(std::span(bytes).subspan(extent->offset, extent->size))
                  : std::nullopt;
  }
  const auto found = std::ranges::lower_bound(extents, id, {}, &Extent::id);
  if (found == extents.end() || found->id != id) return std::nullopt;
  return std::span(bytes).subspan(found->offset, found->size);
}

}  // namespace clrig::internal
