#include "clrig/fakes/sim/internal/fill_color.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <CL/cl_half.h>

#include "clrig/runtime/internal/pixel_format.h"

namespace clrig::internal::sim {
namespace {

// The channels in memory's order; 'x' is padding.
std::string_view ChannelsOf(cl_channel_order order) {
  switch (order) {
    case CL_A:
      return "a";
    case CL_RG:
      return "rg";
    case CL_RA:
      return "ra";
    case CL_Rx:
      return "rx";
    case CL_RGx:
      return "rgx";
    case CL_RGB:
    case CL_sRGB:
      return "rgb";
    case CL_RGBx:
    case CL_sRGBx:
      return "rgbx";
    case CL_RGBA:
    case CL_sRGBA:
      return "rgba";
    case CL_BGRA:
    case CL_sBGRA:
      return "bgra";
    case CL_ARGB:
      return "argb";
    case CL_ABGR:
      return "abgr";
    default:
      return "r";
  }
}

float ToSrgb(float linear) {
  return linear < 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

uint32_t Normalized(uint32_t bits, float lowest, float scale) {
  const float value = std::bit_cast<float>(bits);
  if (std::isnan(value)) return 0;
  return static_cast<uint32_t>(std::lrint(std::clamp(value * scale, lowest, scale)));
}

uint32_t Saturated(uint32_t bits, int32_t highest) {
  return static_cast<uint32_t>(std::clamp(std::bit_cast<int32_t>(bits), -highest - 1, highest));
}

uint32_t Convert(cl_channel_type type, uint32_t bits) {
  switch (type) {
    case CL_UNORM_INT8:
      return Normalized(bits, 0, UINT8_MAX);
    case CL_UNORM_INT16:
      return Normalized(bits, 0, UINT16_MAX);
    case CL_SNORM_INT8:
      return Normalized(bits, INT8_MIN, INT8_MAX);
    case CL_SNORM_INT16:
      return Normalized(bits, INT16_MIN, INT16_MAX);
    case CL_SIGNED_INT8:
      return Saturated(bits, INT8_MAX);
    case CL_SIGNED_INT16:
      return Saturated(bits, INT16_MAX);
    case CL_UNSIGNED_INT8:
      return std::min<uint32_t>(bits, UINT8_MAX);
    case CL_UNSIGNED_INT16:
      return std::min<uint32_t>(bits, UINT16_MAX);
    case CL_HALF_FLOAT:
      return cl_half_from_float(std::bit_cast<float>(bits), CL_HALF_RTE);
    default:
      return bits;
  }
}

// The widths of red, green, blue and alpha, from the highest bits down; zeros unless it is packed.
std::array<int, 4> PackedWidths(cl_channel_type type) {
  switch (type) {
    case CL_UNORM_SHORT_565:
      return {5, 6, 5, 0};
    case CL_UNORM_SHORT_555:
      return {5, 5, 5, 0};
    case CL_UNORM_INT_101010:
      return {10, 10, 10, 0};
    case CL_UNORM_INT_101010_2:
      return {10, 10, 10, 2};
    default:
      return {};
  }
}

}  // namespace

std::vector<std::byte> PixelOf(const cl_image_format& format, const void* color) {
  static_assert(std::endian::native == std::endian::little);
  const cl_channel_order order = format.image_channel_order;
  std::array<uint32_t, 4> rgba{};
  std::memcpy(rgba.data(), color, order == CL_DEPTH ? sizeof(float) : sizeof(rgba));
  if (order >= CL_sRGB && order <= CL_sBGRA) {
    for (size_t i = 0; i < 3; ++i)
      rgba[i] = std::bit_cast<uint32_t>(ToSrgb(std::bit_cast<float>(rgba[i])));
  }

  std::vector<std::byte> pixel(PixelSize(format));
  if (const std::array<int, 4> widths = PackedWidths(format.image_channel_data_type);
      widths[0] != 0) {
    uint32_t packed = 0;
    for (size_t i = 0; i < 4; ++i)
      packed =
          packed << widths[i] | Normalized(rgba[i], 0, static_cast<float>((1 << widths[i]) - 1));
    std::memcpy(pixel.data(), &packed, pixel.size());
    return pixel;
  }
  const std::string_view channels = ChannelsOf(order);
  const size_t channel_size = pixel.size() / channels.size();
  for (size_t i = 0; i < channels.size(); ++i) {
    if (channels[i] == 'x') continue;
    const uint32_t value = Convert(format.image_channel_data_type,
                                   rgba.at(std::string_view("rgba").find(channels[i])));
    std::memcpy(&pixel[i * channel_size], &value, channel_size);
  }
  return pixel;
}

}  // namespace clrig::internal::sim
