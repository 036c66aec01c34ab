// The answer to one query, apart from its C type.

#ifndef CLRIG_FAKES_SIM_PROFILE_INTERNAL_VALUE_H_
#define CLRIG_FAKES_SIM_PROFILE_INTERNAL_VALUE_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "clrig/runtime/opencl.h"

namespace clrig::internal::profile {

inline constexpr uint64_t kKiB = uint64_t{1} << 10;
inline constexpr uint64_t kMiB = uint64_t{1} << 20;
inline constexpr uint64_t kGiB = uint64_t{1} << 30;

struct VersionedName {
  std::string_view name;  // Of static storage.
  cl_version version = 0;

  bool operator==(const VersionedName&) const = default;
};

using Numbers = std::vector<uint64_t>;
using VersionedNames = std::vector<VersionedName>;
using Value = std::variant<uint64_t, std::string, Numbers, VersionedNames>;

// Platform and device parameters together: their numbers do not overlap.
using Values = std::map<cl_uint, Value>;

// OpenCL's constants are plain ints, which a Value does not take by itself.
inline Value Number(uint64_t number) { return number; }

}  // namespace clrig::internal::profile

#endif  // CLRIG_FAKES_SIM_PROFILE_INTERNAL_VALUE_H_
