// The image formats that a profile lists.

#include <span>
#include <vector>

#include "clrig/fakes/sim/profile/profile.h"
#include "clrig/fakes/sim/profile/versions.h"

namespace clrig {
namespace {

using internal::kOpenCl10;
using internal::kOpenCl20;
using internal::kOpenCl21;

// The first ten are the embedded profile's minimum, for CL_RGBA.
constexpr size_t kEmbeddedTypes = 10;
constexpr cl_channel_type kUnpacked[] = {CL_UNORM_INT8,     CL_UNORM_INT16,    CL_SIGNED_INT8,
                                         CL_SIGNED_INT16,   CL_SIGNED_INT32,   CL_UNSIGNED_INT8,
                                         CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_HALF_FLOAT,
                                         CL_FLOAT,          CL_SNORM_INT8,     CL_SNORM_INT16};
constexpr cl_channel_type kBytes[] = {CL_UNORM_INT8, CL_SNORM_INT8, CL_SIGNED_INT8,
                                      CL_UNSIGNED_INT8};
constexpr cl_channel_type kReal[] = {CL_UNORM_INT8,  CL_UNORM_INT16, CL_SNORM_INT8,
                                     CL_SNORM_INT16, CL_HALF_FLOAT,  CL_FLOAT};
constexpr cl_channel_type kOpaque[] = {CL_UNORM_SHORT_565, CL_UNORM_SHORT_555, CL_UNORM_INT_101010,
                                       CL_UNORM_INT8};
constexpr cl_channel_type kPackedAlpha[] = {CL_UNORM_INT_101010_2};
constexpr cl_channel_type kDepths[] = {CL_UNORM_INT16, CL_FLOAT};
constexpr cl_channel_type kSrgb[] = {CL_UNORM_INT8};

struct FormatFamily {
  cl_channel_order order;
  std::span<const cl_channel_type> types;
  cl_version since = kOpenCl10;
};

constexpr FormatFamily kFormatFamilies[] = {
    {CL_RGBA, kUnpacked},
    {CL_BGRA, kBytes},
    {CL_ARGB, kBytes},
    {CL_R, kUnpacked},
    {CL_A, kUnpacked},
    {CL_RG, kUnpacked},
    {CL_RA, kUnpacked},
    {CL_RGB, kOpaque},
    {CL_INTENSITY, kReal},
    {CL_LUMINANCE, kReal},
    {CL_DEPTH, kDepths},
    {CL_ABGR, kBytes, kOpenCl20},
    {CL_sRGBA, kSrgb, kOpenCl20},
    {CL_sBGRA, kSrgb, kOpenCl20},
    {CL_sRGB, kSrgb, kOpenCl20},
    {CL_RGBA, kPackedAlpha, kOpenCl21},
};

// Whatever the format is.
bool KernelsCanAccess(const Profile& profile, cl_mem_object_type type, cl_mem_flags flags) {
  const bool at_once = (flags & CL_MEM_KERNEL_READ_AND_WRITE) != 0;
  if (profile.Get<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE ||
      (at_once && profile.Get<CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS>() == 0))
    return false;
  return flags == CL_MEM_READ_ONLY || type != CL_MEM_OBJECT_IMAGE3D ||
         profile.HasExtension("cl_khr_3d_image_writes");
}

bool HasOrder(const Profile& profile, cl_channel_order order, cl_mem_object_type type,
              cl_mem_flags flags) {
  switch (order) {
    case CL_DEPTH:
      return (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY) &&
             profile.HasExtension("cl_khr_depth_images");
    case CL_sRGB:
    case CL_sRGBA:
    case CL_sBGRA:
      return flags == CL_MEM_READ_ONLY || profile.HasExtension("cl_khr_srgb_image_writes");
    default:
      return true;
  }
}

}  // namespace

std::vector<cl_image_format> Profile::ImageFormats(cl_mem_object_type type,
                                                   cl_mem_flags flags) const {
  flags &= CL_MEM_READ_ONLY | CL_MEM_KERNEL_READ_AND_WRITE;
  if (!KernelsCanAccess(*this, type, flags)) return {};
  const cl_version version = Get<CL_DEVICE_NUMERIC_VERSION>();
  std::vector<cl_image_format> formats;
  for (const FormatFamily& family : kFormatFamilies) {
    if (family.since > version || !HasOrder(*this, family.order, type, flags)) continue;
    for (const cl_channel_type channels : family.types) formats.push_back({family.order, channels});
  }
  if (Get<CL_DEVICE_PROFILE>() != "FULL_PROFILE") formats.resize(kEmbeddedTypes);
  return formats;
}

}  // namespace clrig
