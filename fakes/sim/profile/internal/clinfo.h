// Reading clinfo's output: first into each device's fields, then one device into a profile.

#ifndef CLRIG_FAKES_SIM_PROFILE_INTERNAL_CLINFO_H_
#define CLRIG_FAKES_SIM_PROFILE_INTERNAL_CLINFO_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/sim/profile/internal/parameters.h"
#include "fakes/sim/profile/internal/profile_data.h"

namespace clrig::internal::profile {

struct Field {
  std::string text;  // As any form prints it: "4096 bits (512 bytes)", "CL_FP_FMA | CL_FP_DENORM".
  size_t line = 0;   // 0 in JSON, which clinfo prints on one line.
};

// A device's fields together with its platform's.
using Fields = std::map<cl_uint, Field>;

// The one field that is no parameter of a profile. It also holds AMD's wavefront width.
inline constexpr cl_uint kWarpSize = 0x4003;  // CL_DEVICE_WARP_SIZE_NV

inline constexpr size_t kLongestLine = 16 * kKiB;
inline constexpr size_t kMostDevices = 256;
inline constexpr const char* kTooManyDevices = "the file is over the limit of 256 devices";

// The plain and --raw forms, and the output of AMD's program of the same name.
std::vector<Fields> ReadClinfoText(const std::string& path, std::string_view text);

// Nothing if the text is not the --json form.
std::optional<std::vector<Fields>> ReadClinfoJson(const std::string& path, std::string_view text);

// The field that a key of the --raw and --json forms stands for, or 0.
cl_uint FieldOfKey(std::string_view key);

// clinfo prints "<printDeviceInfo:105: get ... : error -30>" for a query that failed.
bool IsFailure(std::string_view text);

// Keeps the first usable field of each parameter, since clinfo lists the best source first.
void AddField(Fields& fields, cl_uint id, Field field);

// Takes "1980MHz" and "49152 (48KiB)", but no "48 KiB" or "49,152", which it would misread.
std::optional<uint64_t> ParseNumber(std::string_view field);

// Nothing if the text has no such form. Named values that clrig does not know go to `unknown`.
std::optional<Value> ParseField(const Parameter& parameter, std::string_view text,
                                std::vector<std::string>& unknown);

// Throws ProfileError if the fields lack a limit that no default could stand in for.
Source ImportDevice(const std::string& path, const Fields& fields);

}  // namespace clrig::internal::profile

#endif  // CLRIG_FAKES_SIM_PROFILE_INTERNAL_CLINFO_H_
