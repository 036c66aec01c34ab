#include "fakes/sim/api/launch_range.h"

#include <algorithm>
#include <limits>

#include "clrig/fakes/model/refusal.h"
#include "clrig/fakes/sim/profile/versions.h"

namespace clrig::internal::sim {
namespace {

void RequireAddressable(const NDRange& range, const Profile& profile) {
  const size_t largest = profile.Get<CL_DEVICE_ADDRESS_BITS>() == 32
                             ? std::numeric_limits<uint32_t>::max()
                             : std::numeric_limits<size_t>::max();
  size_t items = 1;
  for (size_t i = 0; i < 3; ++i) {
    Require(range.global()[i] <= largest, CL_INVALID_GLOBAL_WORK_SIZE,
            "a global size exceeds the device's size_t");
    Require(range.offset()[i] <= largest - range.global()[i], CL_INVALID_GLOBAL_OFFSET,
            "an offset plus its global size exceeds the device's size_t");
    items = Product(items, range.global()[i], CL_INVALID_GLOBAL_WORK_SIZE);
  }
}

void RequireInVersion(const RangeParameters& given, const NDRange& range, cl_version version) {
  if (version < kOpenCl11 && given.offset != nullptr)
    Refuse(CL_INVALID_GLOBAL_OFFSET, NeedsVersion("a global offset", kOpenCl11, version));
  if (version < kOpenCl21 && range.size() == 0) {
    Refuse(CL_INVALID_GLOBAL_WORK_SIZE,
           NeedsVersion(given.global == nullptr ? "a null global size" : "a global size of 0",
                        kOpenCl21, version));
  }
}

void RequireValidGroups(const NDRange& range, const Profile& profile, bool uniform) {
  const std::vector<size_t> limits = profile.Get<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  const size_t limit = profile.kernel_work_group_size();
  size_t items = 1;
  for (const size_t size : range.local()) items = Product(items, size, CL_INVALID_WORK_GROUP_SIZE);
  Require(items > 0, CL_INVALID_WORK_GROUP_SIZE, "a work-group cannot be empty");
  if (items > limit) {
    Refuse(CL_INVALID_WORK_GROUP_SIZE,
           range.ToString() + " exceeds CL_KERNEL_WORK_GROUP_SIZE, " + std::to_string(limit));
  }
  for (size_t i = 0; i < range.dimensions(); ++i) {
    if (range.local()[i] > limits.at(i)) {
      Refuse(CL_INVALID_WORK_ITEM_SIZE, range.ToString() +
                                            " exceeds CL_DEVICE_MAX_WORK_ITEM_SIZES[" +
                                            std::to_string(i) + "], " + std::to_string(limits[i]));
    }
    if (uniform && range.global()[i] % range.local()[i] != 0) {
      Refuse(CL_INVALID_WORK_GROUP_SIZE, range.ToString() + " does not make whole work-groups");
    }
  }
}

}  // namespace

NDRange CheckedRange(const RangeParameters& given, const Profile& profile,
                     const engine::KernelCode& code, bool uniform_groups) {
  const size_t dimensions = given.dimensions;
  Require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION,
          "a range has 1 to 3 dimensions");
  constexpr Size3 kEmpty = {0, 0, 0};
  NDRange range(std::span(given.global == nullptr ? kEmpty.data() : given.global, dimensions));
  if (given.offset != nullptr) range = range.WithOffset(std::span(given.offset, dimensions));
  RequireAddressable(range, profile);
  RequireInVersion(given, range, profile.Get<CL_DEVICE_NUMERIC_VERSION>());

  const Size3& required = code.options.required_local;
  const size_t* const local =
      given.local == nullptr && required[0] != 0 ? required.data() : given.local;
  if (local == nullptr) return range;
  range = range.WithLocal(std::span(local, dimensions));
  Require(required[0] == 0 || range.local() == required, CL_INVALID_WORK_GROUP_SIZE,
          "the local size is not the kernel's reqd_work_group_size");
  RequireValidGroups(
      range, profile,
      uniform_groups || profile.Get<CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT>() == CL_FALSE);
  return range;
}

NDRange WithChosenGroups(const NDRange& range, const Profile& profile, size_t least_groups) {
  // More than GPUs have would gain nothing, and POCL has a limit too.
  constexpr size_t kLargest = 1024;
  const std::vector<size_t> limits = profile.Get<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  size_t room = std::clamp<size_t>(range.size() / least_groups, 1,
                                   std::min(kLargest, profile.kernel_work_group_size()));
  Size3 local = {1, 1, 1};
  for (size_t i = 0; i < range.dimensions(); ++i) {
    local[i] = std::min({room, limits.at(i), range.global()[i]});
    while (range.global()[i] % local[i] != 0) --local[i];
    room /= local[i];
  }
  return range.WithLocal(std::span(local).first(range.dimensions()));
}

}  // namespace clrig::internal::sim
