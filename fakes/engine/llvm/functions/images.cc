#include "clrig/fakes/engine/llvm/functions/images.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "clrig/fakes/model/pixel_codec.h"

namespace clrig::internal::helper {
namespace {

using Misuse = ImageAccess::Misuse;
using Position = std::array<int64_t, 3>;

// The first `axes` coordinates find a pixel. In an array, the next one finds the image.
struct Shape {
  size_t axes;
  bool is_array;
};

Shape ShapeOf(cl_mem_object_type type) {
  switch (type) {
    case CL_MEM_OBJECT_IMAGE2D:
      return {2, false};
    case CL_MEM_OBJECT_IMAGE3D:
      return {3, false};
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      return {1, true};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
      return {2, true};
    default:
      return {1, false};
  }
}

ImageFunction::Color ColorOf(cl_image_format format) {
  if (HasSignedIntegers(format)) return ImageFunction::Color::kInt;
  return HasUnsignedIntegers(format) ? ImageFunction::Color::kUint : ImageFunction::Color::kFloat;
}

bool Repeats(const SamplerState& sampler) {
  return sampler.addressing == CL_ADDRESS_REPEAT ||
         sampler.addressing == CL_ADDRESS_MIRRORED_REPEAT;
}

// What is wrong whatever the coordinates are.
Misuse MisuseOf(const Image& image, ImageFunction function, const SamplerState* sampler) {
  const bool has_depths = image.layout.format.image_channel_order == CL_DEPTH;
  const bool wants_depths = function.color == ImageFunction::Color::kDepth;
  if (function.image_type != image.type || (wants_depths && !has_depths)) return Misuse::kImageType;
  if (wants_depths) function.color = ImageFunction::Color::kFloat;
  if (function.color != ColorOf(image.layout.format)) return Misuse::kChannelType;
  if (has_depths && !wants_depths) return Misuse::kDepthAsColor;
  if (sampler == nullptr) return Misuse::kNone;
  const bool filters = sampler->filter == CL_FILTER_LINEAR;
  if (filters && function.color != ImageFunction::Color::kFloat) return Misuse::kFilteredIntegers;
  if (!function.has_float_coordinates) {
    const bool is_plain = !filters && !sampler->normalized_coordinates && !Repeats(*sampler);
    return is_plain ? Misuse::kNone : Misuse::kIntegerCoordinates;
  }
  if (Repeats(*sampler) && !sampler->normalized_coordinates) return Misuse::kUnnormalizedRepeat;
  return Misuse::kNone;
}

// A misuse of the function or the sampler comes first, since it may be what led outside.
void NoteOutside(const Position& pixel, ImageAccess& access) {
  if (access.misuse != Misuse::kNone && access.misuse != Misuse::kDepthAsColor) return;
  access.misuse = Misuse::kOutside;
  access.pixel = pixel;
}

// Brings a coordinate into an int's range, so that it converts safely. NaN goes to the low end.
float Bounded(float value) { return value > -0x1p31F ? std::min(value, 0x1p31F) : -0x1p31F; }

// Of a bounded value. std::floor is slower without SSE4.1.
int64_t Floor(float value) {
  const auto whole = static_cast<int64_t>(value);
  return whole - (static_cast<float>(whole) > value ? 1 : 0);
}

// The specification's u for its s: in pixels, and bounded.
float Unnormalize(float s, int64_t size, const SamplerState& sampler) {
  if (!sampler.normalized_coordinates) return Bounded(s);
  if (sampler.addressing == CL_ADDRESS_REPEAT) {
    s -= std::floor(s);
  } else if (sampler.addressing == CL_ADDRESS_MIRRORED_REPEAT) {
    s = std::fabs(s - 2 * std::rint(0.5F * s));
  }
  return Bounded(s * static_cast<float>(size));
}

bool IsInside(int64_t index, int64_t size) { return index >= 0 && index < size; }

int64_t Modulo(int64_t index, int64_t size) { return (index % size + size) % size; }

// The result is still outside for CL_ADDRESS_CLAMP and CL_ADDRESS_NONE.
int64_t Address(int64_t index, int64_t size, cl_addressing_mode mode) {
  if (IsInside(index, size)) return index;
  switch (mode) {
    case CL_ADDRESS_CLAMP_TO_EDGE:
      return index < 0 ? 0 : size - 1;
    case CL_ADDRESS_REPEAT:
      return Modulo(index, size);
    case CL_ADDRESS_MIRRORED_REPEAT:
      return std::min(Modulo(index, 2 * size), Modulo(-1 - index, 2 * size));
    default:
      return index;
  }
}

int64_t SizeAlong(const ImageLayout& layout, size_t axis) {
  return static_cast<int64_t>(layout.extent[axis]);
}

// Notes the pixel in `access` and returns its bytes, or returns null if it is outside.
std::byte* Touch(const Image& image, const Position& pixel, ImageAccess& access) {
  const ImageLayout& layout = image.layout;
  // A negative index becomes a huge one.
  const auto x = static_cast<size_t>(pixel[0]);
  const auto y = static_cast<size_t>(pixel[1]);
  const auto z = static_cast<size_t>(pixel[2]);
  if (x >= layout.extent[0] || y >= layout.extent[1] || z >= layout.extent[2]) return nullptr;
  const size_t offset = x * layout.pixel_size + y * layout.row_step + z * layout.slice_step;
  access.offsets[access.count++] = offset;
  return image.pixels + offset;
}

// For the functions without a sampler, which clamp nothing, not even an array's index.
Position ExactPixel(Shape shape, const Lanes& coordinates) {
  const size_t count = shape.axes + (shape.is_array ? 1 : 0);
  const auto along = [&](size_t axis) -> int64_t {
    return axis < count ? static_cast<int32_t>(coordinates[axis]) : 0;
  };
  return {along(0), along(1), along(2)};
}

// A read with a sampler.
struct Sampling {
  float Coordinate(size_t axis) const {
    return Unnormalize(std::bit_cast<float>(coordinates[axis]), SizeAlong(image.layout, axis),
                       sampler);
  }

  int64_t Layer() const {
    const uint32_t lane = coordinates[shape.axes];
    const int64_t layer = has_floats
                              ? static_cast<int64_t>(std::rint(Bounded(std::bit_cast<float>(lane))))
                              : static_cast<int32_t>(lane);
    return Address(layer, SizeAlong(image.layout, shape.axes), CL_ADDRESS_CLAMP_TO_EDGE);
  }

  int64_t Nearest(size_t axis) const {
    if (axis >= shape.axes) return axis == shape.axes && shape.is_array ? Layer() : 0;
    const int64_t index =
        has_floats ? Floor(Coordinate(axis)) : static_cast<int32_t>(coordinates[axis]);
    return Address(index, SizeAlong(image.layout, axis), sampler.addressing);
  }

  Position NearestPixel() const { return {Nearest(0), Nearest(1), Nearest(2)}; }

  const Image& image;
  Shape shape;
  const SamplerState& sampler;
  const Lanes& coordinates;
  bool has_floats;
};

// The indices along one axis that a linear filter gives any weight.
struct Taps {
  size_t count;
  std::array<int64_t, 2> index;
  std::array<float, 2> weight;
  // Whether the coordinate itself is off the image. Within half a pixel of an edge, a tap is
  // outside though the coordinate is not, and the specification gives that tap the border's colour.
  bool is_outside;
};

Taps TapsAlong(const Sampling& read, size_t axis) {
  if (axis >= read.shape.axes) return {1, {read.Nearest(axis)}, {1}, false};
  const int64_t size = SizeAlong(read.image.layout, axis);
  const float u = read.Coordinate(axis);
  const bool is_outside = u < 0 || u > static_cast<float>(size);
  const int64_t low = Floor(u - 0.5F);
  const float fraction = u - 0.5F - static_cast<float>(low);
  const int64_t first = Address(low, size, read.sampler.addressing);
  const int64_t second = Address(low + 1, size, read.sampler.addressing);
  if (fraction == 0 || first == second) return {1, {first}, {1}, is_outside};
  if (fraction == 1) return {1, {second}, {1}, is_outside};  // by rounding
  return {2, {first, second}, {1 - fraction, fraction}, is_outside};
}

// Out of line, to keep the nearest filter's path short.
[[gnu::noinline, gnu::flatten]] Lanes ReadLinear(Sampling read, ImageAccess& access) {
  const Taps x = TapsAlong(read, 0);
  const Taps y = TapsAlong(read, 1);
  const Taps z = TapsAlong(read, 2);
  if (read.sampler.addressing == CL_ADDRESS_NONE &&
      (x.is_outside || y.is_outside || z.is_outside)) {
    NoteOutside(read.NearestPixel(), access);
  }
  const cl_image_format format = read.image.layout.format;
  std::array<float, 4> sum{};
  for (size_t k = 0; k < z.count; ++k) {
    for (size_t j = 0; j < y.count; ++j) {
      for (size_t i = 0; i < x.count; ++i) {
        const std::byte* pixel = Touch(read.image, {x.index[i], y.index[j], z.index[k]}, access);
        const Rgba color = pixel != nullptr ? DecodePixel(format, pixel) : BorderColor(format);
        const float weight = x.weight[i] * y.weight[j] * z.weight[k];
        for (size_t lane = 0; lane < sum.size(); ++lane) {
          sum[lane] += weight * std::bit_cast<float>(color[lane]);
        }
      }
    }
  }
  return std::bit_cast<Lanes>(sum);
}

}  // namespace

[[gnu::flatten]] ImageAccess ReadImage(const Image& image, ImageFunction function,
                                       const SamplerState* sampler, const Lanes& coordinates,
                                       Lanes& color) {
  ImageAccess access;
  access.misuse = MisuseOf(image, function, sampler);
  if (access.misuse == Misuse::kImageType) {
    color = {};
    return access;
  }
  const cl_image_format format = image.layout.format;
  const Shape shape = ShapeOf(image.type);
  Position position;
  if (sampler == nullptr) {
    position = ExactPixel(shape, coordinates);
  } else {
    const Sampling read = {image, shape, *sampler, coordinates, function.has_float_coordinates};
    // As a texture unit does, this goes by the format, whichever function asks.
    if (sampler->filter == CL_FILTER_LINEAR && read.has_floats &&
        ColorOf(format) == ImageFunction::Color::kFloat) {
      color = ReadLinear(read, access);
      return access;
    }
    position = read.NearestPixel();
  }
  if (const std::byte* pixel = Touch(image, position, access)) {
    color = DecodePixel(format, pixel);
  } else {
    if (sampler == nullptr || sampler->addressing != CL_ADDRESS_CLAMP) {
      NoteOutside(position, access);
    }
    color = BorderColor(format);
  }
  return access;
}

[[gnu::flatten]] ImageAccess WriteImage(const Image& image, ImageFunction function,
                                        const Lanes& coordinates, const Lanes& color) {
  ImageAccess access;
  access.misuse = MisuseOf(image, function, nullptr);
  if (access.misuse != Misuse::kNone && access.misuse != Misuse::kDepthAsColor) return access;
  const Position position = ExactPixel(ShapeOf(image.type), coordinates);
  if (std::byte* pixel = Touch(image, position, access)) {
    std::copy_n(pixel, image.layout.pixel_size, access.replaced.begin());
    EncodePixel(image.layout.format, color, pixel);
  } else {
    NoteOutside(position, access);
  }
  return access;
}

uint32_t LanesWith(const Image& image, const PixelBytes& bytes) {
  const auto color_of = [&](const PixelBytes& pixel) {
    return DecodePixel(image.layout.format, reinterpret_cast<const std::byte*>(pixel.data()));
  };
  const Rgba with = color_of(bytes);
  const Rgba without = color_of({});
  uint32_t lanes = 0;
  for (size_t i = 0; i < with.size(); ++i) lanes |= (with[i] != without[i] ? 1U : 0U) << i;
  return lanes;
}

PixelBytes BytesOf(const Image& image, uint32_t lanes) {
  Rgba color{};
  for (size_t i = 0; i < color.size(); ++i)
    color[i] = (lanes >> i & 1) * std::bit_cast<uint32_t>(1.0F);
  PixelBytes bytes{};
  EncodePixel(image.layout.format, color, reinterpret_cast<std::byte*>(bytes.data()));
  for (uint8_t& byte : bytes) byte = byte == 0 ? 0 : 0xFF;
  return bytes;
}

}  // namespace clrig::internal::helper
