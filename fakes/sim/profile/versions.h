// The versions of OpenCL, and what each added to the API.

#ifndef CLRIG_FAKES_SIM_PROFILE_VERSIONS_H_
#define CLRIG_FAKES_SIM_PROFILE_VERSIONS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "clrig/fakes/model/call_table.h"
#include "clrig/runtime/opencl.h"

namespace clrig::internal {

inline constexpr cl_version kOpenCl10 = CL_MAKE_VERSION(1, 0, 0);
inline constexpr cl_version kOpenCl11 = CL_MAKE_VERSION(1, 1, 0);
inline constexpr cl_version kOpenCl12 = CL_MAKE_VERSION(1, 2, 0);
inline constexpr cl_version kOpenCl20 = CL_MAKE_VERSION(2, 0, 0);
inline constexpr cl_version kOpenCl21 = CL_MAKE_VERSION(2, 1, 0);
inline constexpr cl_version kOpenCl22 = CL_MAKE_VERSION(2, 2, 0);
inline constexpr cl_version kOpenCl30 = CL_MAKE_VERSION(3, 0, 0);

// "1.2"
std::string VersionName(cl_version version);

// The version in "OpenCL 1.2 Acme". 0 if the text has none, or one that clrig does not know.
cl_version VersionIn(const std::string& text);

// "OpenCL 1.2 Acme" for "OpenCL 3.0 Acme".
std::string Renumbered(const std::string& text, cl_version version);

// "it needs OpenCL 2.0, and the device has 1.2"
std::string NeedsVersion(std::string_view what, cl_version needed, cl_version present);

// Something other than a call that the specification calls "missing before" a version.
struct Addition {
  enum class Kind { kValue, kFlag, kProperty, kOption };
  using Calls = std::array<std::optional<Function>, 5>;

  cl_version since;
  Kind kind;
  Calls calls;  // that take it
  std::string_view name;
  size_t argument = 0;  // that holds it
  uint64_t value = 0;
  cl_int code = CL_INVALID_VALUE;
  std::string_view extension = {};  // that gives it to an older device
};

std::span<const Addition> Additions();

// Null if every version has this query of a platform or a device.
const Addition* FindAddedQuery(cl_uint parameter);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_SIM_PROFILE_VERSIONS_H_
