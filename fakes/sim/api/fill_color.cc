#include "fakes/sim/api/fill_color.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include <CL/cl_half.h>

#include "clrig/runtime/internal/pixel_format.h"

namespace clrig::internal::sim {
namespace {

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

}  // namespace

std::vector<std::byte> PixelOf(const cl_image_format& format, const void* color) {
  static_assert(std::endian::native == std::endian::little);
  std::array<uint32_t, 4> channels{};
  std::memcpy(channels.data(), color, sizeof(channels));
  // Profiles have the orders CL_R, CL_RGBA and CL_BGRA.
  if (format.image_channel_order == CL_BGRA) std::swap(channels[0], channels[2]);
  const size_t channel_size = PixelSize({CL_R, format.image_channel_data_type});
  std::vector<std::byte> pixel(PixelSize(format));
  for (size_t i = 0; i * channel_size < pixel.size(); ++i) {
    const uint32_t value = Convert(format.image_channel_data_type, channels.at(i));
    std::memcpy(&pixel[i * channel_size], &value, channel_size);
  }
  return pixel;
}

}  // namespace clrig::internal::sim
