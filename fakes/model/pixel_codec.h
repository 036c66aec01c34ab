// OpenCL's rules for converting between a colour and the bytes of a pixel.

#ifndef CLRIG_FAKES_MODEL_PIXEL_CODEC_H_
#define CLRIG_FAKES_MODEL_PIXEL_CODEC_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "clrig/runtime/opencl.h"

namespace clrig::internal {

// Red, green, blue and alpha: the bits of ints or uints if the format's channels are integers that
// are not normalized, and of floats otherwise. A depth counts as red.
using Rgba = std::array<uint32_t, 4>;

Rgba DecodePixel(cl_image_format format, const std::byte* pixel);

// Leaves the padding channel of an order such as CL_RGBx as it is.
void EncodePixel(cl_image_format format, const Rgba& color, std::byte* pixel);

// What CL_ADDRESS_CLAMP finds outside an image.
Rgba BorderColor(cl_image_format format);

constexpr bool HasSignedIntegers(cl_image_format format) {
  const cl_channel_type type = format.image_channel_data_type;
  return type == CL_SIGNED_INT8 || type == CL_SIGNED_INT16 || type == CL_SIGNED_INT32;
}

constexpr bool HasUnsignedIntegers(cl_image_format format) {
  const cl_channel_type type = format.image_channel_data_type;
  return type == CL_UNSIGNED_INT8 || type == CL_UNSIGNED_INT16 || type == CL_UNSIGNED_INT32;
}

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_PIXEL_CODEC_H_
