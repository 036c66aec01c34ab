// What a Profile points to, and the changes that every way of making one shares.

#ifndef CLRIG_FAKES_SIM_PROFILE_INTERNAL_PROFILE_DATA_H_
#define CLRIG_FAKES_SIM_PROFILE_INTERNAL_PROFILE_DATA_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clrig/fakes/sim/profile/fpga_traits.h"
#include "fakes/sim/profile/internal/resolve.h"
#include "fakes/sim/profile/internal/value.h"

namespace clrig::internal {

struct ProfileData;

namespace profile {

// All that a profile's author says. The answers follow from it.
struct Source {
  std::string name;
  Values stated;
  bool zero_copy = false;
  cl_uint lockstep_width = 0;
  cl_uint sub_group_size = 0;  // 0 leaves it open
  bool refuses_unlisted = false;
  cl_uint kernel_work_group_size = 0;  // 0 for the device's
  FpgaTraits fpga = {};
  std::vector<std::string> notes = {};
};

// By their keys in an override's [fpga].
inline constexpr std::pair<std::string_view, bool FpgaTraits::*> kFpgaSwitches[] = {
    {"builds_at_creation", &FpgaTraits::builds_at_creation},
    {"one_binary_at_a_time", &FpgaTraits::one_binary_at_a_time},
    {"refuses_sources", &FpgaTraits::refuses_sources},
    {"compute_units", &FpgaTraits::compute_units},
    {"lasting_maps", &FpgaTraits::lasting_maps},
    {"explicit_migration", &FpgaTraits::explicit_migration},
};

std::optional<std::string> ObjectionToBanks(const std::vector<std::string>& banks);

// For the lockstep width and the sub-group size.
inline constexpr const char* kWidths = "0, or a power of two up to 128";
inline bool IsWidth(uint64_t width) { return width <= 128 && (width & (width - 1)) == 0; }

// Throws ProfileError for an unknown name.
const std::shared_ptr<const ProfileData>& BuiltInData(std::string_view name);

// A device's version takes the platform's with it. What follows from other values is not kept.
void State(Values& stated, cl_uint id, const Value& value);

void SetExtension(Values& stated, std::string_view extension, bool present);
void RemoveVendor(Values& stated);

// Why a host cannot ask this, if the query is newer than the device.
std::optional<std::string> TooNew(const Resolution& resolution, cl_uint id);

// Why the device does not answer `value`, or has not that extension, although it was stated.
std::optional<std::string> Refusal(const Resolution& resolution, cl_uint id, const Value& value);
std::optional<std::string> ExtensionRefusal(const Resolution& resolution,
                                            std::string_view extension, bool present);

}  // namespace profile

struct ProfileData {
  explicit ProfileData(profile::Source from);

  std::optional<std::span<const std::byte>> Find(cl_uint id) const;

  struct Extent {
    cl_uint id;
    size_t offset;
    size_t size;
  };

  profile::Source source;
  profile::Resolution resolution;
  std::vector<std::byte> bytes;  // Every answer in its C type, each aligned for any of them.
  std::vector<Extent> extents;   // In order of id.

  // The same for the core queries of a device, by their distance from the first. Each launch asks
  // ten.
  std::array<std::optional<Extent>, 128> core{};
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_SIM_PROFILE_INTERNAL_PROFILE_DATA_H_
