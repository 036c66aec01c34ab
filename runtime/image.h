// Images and samplers.
//
//   const auto shape = clrig::ImageShape::Of2D(640, 480);
//   clrig::Image photo(context, {CL_RGBA, CL_UNORM_INT8}, shape, pixels);
//   clrig::Sampler sampler(context, {.filter = CL_FILTER_LINEAR});

#ifndef CLRIG_RUNTIME_IMAGE_H_
#define CLRIG_RUNTIME_IMAGE_H_

#include <span>

#include "clrig/runtime/buffer.h"
#include "clrig/runtime/geometry.h"

namespace clrig {

struct ImageShape {
  static ImageShape Of1D(size_t width) { return {CL_MEM_OBJECT_IMAGE1D, {width}}; }
  static ImageShape Of2D(size_t width, size_t height) {
    return {CL_MEM_OBJECT_IMAGE2D, {width, height}};
  }
  static ImageShape Of3D(size_t width, size_t height, size_t depth) {
    return {CL_MEM_OBJECT_IMAGE3D, {width, height, depth}};
  }
  static ImageShape ArrayOf1D(size_t width, size_t layers) {
    return {CL_MEM_OBJECT_IMAGE1D_ARRAY, {width, layers}};
  }
  static ImageShape ArrayOf2D(size_t width, size_t height, size_t layers) {
    return {CL_MEM_OBJECT_IMAGE2D_ARRAY, {width, height, layers}};
  }

  cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
  Region region{};
};

class Image : public Memory {
 public:
  Image() = default;

  // The contents are undefined until they are written.
  Image(const Context& context, cl_image_format format, ImageShape shape,
        cl_mem_flags flags = CL_MEM_READ_WRITE)
      : Image(context, format, shape, flags, Source{}) {}

  // Copies `pixels` before it returns.
  template <HostRange Range>
  Image(const Context& context, cl_image_format format, ImageShape shape, const Range& pixels,
        Pitches pitches = {}, cl_mem_flags flags = CL_MEM_READ_WRITE)
      : Image(context, format, shape, flags | CL_MEM_COPY_HOST_PTR,
              Source{.host = std::as_bytes(std::span(pixels)), .pitches = pitches}) {}

  // Asks the driver for the format and the shape.
  Image(Api& api, cl_mem raw, Ownership ownership);

  // CL_MEM_USE_HOST_PTR, on the terms of Buffer::Over.
  template <LastingRange Range>
  static Image Over(const Context& context, cl_image_format format, ImageShape shape,
                    Range&& pixels, Pitches pitches = {}, cl_mem_flags flags = CL_MEM_READ_WRITE) {
    return {context, format, shape, flags | CL_MEM_USE_HOST_PTR,
            Source{.host = std::as_writable_bytes(std::span(pixels)), .pitches = pitches}};
  }

  // A one-dimensional image whose pixels are a buffer's bytes. With no flags it inherits them.
  static Image OverBuffer(const Context& context, cl_image_format format, size_t width,
                          const Memory& buffer, cl_mem_flags flags = 0) {
    return {context,
            format,
            {CL_MEM_OBJECT_IMAGE1D_BUFFER, {width}},
            flags,
            Source{.buffer = buffer.get()}};
  }

  const cl_image_format& format() const { return format_; }
  const ImageShape& shape() const { return shape_; }
  size_t pixel_size() const { return pixel_size_; }
  Box whole() const { return {.region = shape_.region}; }

  // The bytes of host memory that `region` spans when laid out with `pitches`.
  size_t HostSize(const Region& region, const Pitches& pitches = {}) const;

  template <cl_image_info kParameter>
  internal::InfoType<internal::Query::kImage, kParameter> ImageInfo() const {
    return Ask<internal::Query::kImage, kParameter>("clGetImageInfo", &Api::clGetImageInfo);
  }

 private:
  struct Source {
    std::span<const std::byte> host{};
    Pitches pitches{};
    cl_mem buffer = nullptr;
  };

  Image(const Context& context, cl_image_format format, ImageShape shape, cl_mem_flags flags,
        const Source& source);

  cl_image_format format_{};
  ImageShape shape_;
  size_t pixel_size_ = 0;
};

struct SamplerOptions {
  bool normalized_coordinates = false;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP_TO_EDGE;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

class Sampler : public Handle<cl_sampler> {
 public:
  using Handle::Handle;
  explicit Sampler(const Context& context, const SamplerOptions& options = {});
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_IMAGE_H_
