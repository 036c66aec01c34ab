// OpenCL C's functions that read and write images.

#ifndef CLRIG_FAKES_ENGINE_LLVM_FUNCTIONS_IMAGES_H_
#define CLRIG_FAKES_ENGINE_LLVM_FUNCTIONS_IMAGES_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "clrig/fakes/model/image_layout.h"

namespace clrig::internal::helper {

struct Image {
  ImageLayout layout;
  cl_mem_object_type type = 0;
  std::byte* pixels = nullptr;
};

// Four floats, ints or uints. Lanes that a function does not have are zero.
using Lanes = std::array<uint32_t, 4>;

// What the name of a function and the types of its parameters say.
struct ImageFunction {
  // For read_imagef or read_imageh, read_imagei, read_imageui, and read_imagef on a depth image,
  // which has only the first lane.
  enum class Color : uint8_t { kFloat, kInt, kUint, kDepth };

  uint16_t image_type = 0;  // a cl_mem_object_type
  Color color = Color::kFloat;
  bool has_float_coordinates = false;
};

struct ImageAccess {
  // A use that the specification leaves undefined.
  enum class Misuse : uint8_t {
    kNone,
    kImageType,           // the function is for another type of image, so nothing is touched
    kOutside,             // and no addressing mode brings it back, so it touches nothing there
    kChannelType,         // as read_imageui on CL_UNORM_INT8
    kFilteredIntegers,    // read_imagei or read_imageui with CLK_FILTER_LINEAR
    kIntegerCoordinates,  // with a sampler that is normalized, filters or repeats
    kUnnormalizedRepeat,  // a sampler that repeats or mirrors coordinates that are not normalized
    kDepthAsColor,        // a CL_DEPTH image as an image2d_t, whose depth then counts as red
  };

  Misuse misuse = Misuse::kNone;
  std::array<int64_t, 3> pixel{};  // for kOutside

  // Of the pixels that it touched, in bytes. None is listed twice, or has no weight in a filter.
  size_t count = 0;
  std::array<size_t, 8> offsets;

  std::array<std::byte, sizeof(Lanes)> replaced;  // by a write
};

// `sampler` is null for the functions that take none. Whatever the arguments are, it stays inside
// the image and sets `color`. Where the specification gives no colour, channels convert as the
// format says, integers are not filtered, integer coordinates count pixels, and outside is border.
ImageAccess ReadImage(const Image& image, ImageFunction function, const SamplerState* sampler,
                      const Lanes& coordinates, Lanes& color);

// Stores nothing if there is a misuse, but for kDepthAsColor.
ImageAccess WriteImage(const Image& image, ImageFunction function, const Lanes& coordinates,
                       const Lanes& color);

// Between a set of a pixel's bytes, which are not zero, and a bit for each lane of its colour.
using PixelBytes = std::array<uint8_t, sizeof(Lanes)>;
uint32_t LanesWith(const Image& image, const PixelBytes& bytes);
PixelBytes BytesOf(const Image& image, uint32_t lanes);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_FUNCTIONS_IMAGES_H_
